// Quick looks at every texel of a projected or a filtered sky.

import type { SkyProjectStep } from '../../core/steps/envmap.ts';
import { chartAt, wayBack } from '../envmap/project.ts';
import { across, dot, FACES, oriented, type Vector } from '../envmap/sphere.ts';
import { clamp } from '../rounding.ts';
import { floatsOf, type Rows } from '../texels.ts';

type Suspect = (x: number, y: number) => void;

/** How far outside of what is usual a texel must lie, relative to its own light. */
const SLACK = { projected: 1 / 16, filtered: 1 / 64 };

function texelAt(position: number, side: number): number {
  return clamp(Math.floor(((position + 1) * side) / 2), 0, side - 1);
}

/** Where the colour in a direction starts among the input's floats. */
function lookUp({ from }: SkyProjectStep, { width, height }: Rows, direction: Vector): number {
  if (from === 'panorama') {
    const x = texelAt(Math.atan2(direction[0], direction[2]) / Math.PI, width / 3);
    return width * texelAt(across(Math.acos(clamp(direction[1], -1, 1)), Math.PI), height) + 3 * x;
  }
  let face = 0;
  for (let next = 1; next < 6; next++)
    if (dot(direction, FACES[next][2]) > dot(direction, FACES[face][2])) face = next;
  const [right, down, out] = FACES[face];
  const x = texelAt(dot(direction, right) / dot(direction, out), width);
  const y = texelAt(dot(direction, down) / dot(direction, out), width);
  return 4 * ((face * width + y) * width + x);
}

/** A texel is a mean of the input under it. Names each that is not between the colours at its corners and its centre. */
export function strays(
  step: SkyProjectStep,
  input: Rows,
  actual: Rows,
  top: number,
  bottom: number,
  suspect: Suspect,
): void {
  const side = step.width;
  const [colors, stored] = [floatsOf(input), floatsOf(actual)];
  const axes = (
    [
      [1, 0, 0],
      [0, 0, 1],
    ] as Vector[]
  ).map((axis) => oriented(axis, wayBack(step)));
  const line = (y: number, right: number, down: number): Int32Array => {
    const chart = chartAt(step, y);
    return new Int32Array(side + 1 - 2 * right).map((_, x) => {
      const own = chart.direction([across(x + right, side), across((y % side) + down, side)]);
      const turned: Vector = [
        own[0] * axes[0][0] + own[2] * axes[1][0],
        own[1],
        own[0] * axes[0][2] + own[2] * axes[1][2],
      ];
      return lookUp(step, input, turned);
    });
  };
  let below: Int32Array | undefined;
  for (let y = top; y < bottom; y++) {
    const above = below && y % side > 0 ? below : line(y, 0, 0);
    const centres = line(y, 0.5, 0.5);
    below = line(y, 0, 1);
    for (let x = 0; x < side; x++) {
      const at = 4 * ((y - top) * side + x);
      let usual = stored[at + 3] === 1;
      for (let c = 0; c < 3; c++) {
        const low = Math.min(
          colors[above[x] + c],
          colors[above[x + 1] + c],
          colors[centres[x] + c],
          colors[below[x] + c],
          colors[below[x + 1] + c],
        );
        const high = Math.max(
          colors[above[x] + c],
          colors[above[x + 1] + c],
          colors[centres[x] + c],
          colors[below[x] + c],
          colors[below[x + 1] + c],
        );
        usual &&=
          stored[at + c] >= low * (1 - SLACK.projected) && stored[at + c] <= high * (1 + SLACK.projected);
      }
      if (!usual) suspect(x, y);
    }
  }
}

/** A filtered sky is smooth. Names each texel that is out of line with its two neighbours in a row or a column of its face. */
export function outliers(actual: Rows, top: number, bottom: number, suspect: Suspect): void {
  const side = actual.width;
  const stored = floatsOf(actual);
  const bent = (middle: number, stride: number): boolean => {
    for (let at = middle; at < middle + 4; at++) {
      const line = (stored[at - stride] + stored[at + stride]) / 2;
      if (!(Math.abs(stored[at] - line) <= SLACK.filtered * line)) return true;
    }
    return false;
  };
  for (let y = top; y < bottom; y++) {
    const face = y - (y % side);
    const [first, last] = [Math.max(top, face), Math.min(bottom, face + side) - 1];
    for (let x = 0; x < side; x++) {
      // A texel at an edge is one end of its neighbour's line.
      const inRow = bent(4 * ((y - top) * side + clamp(x, 1, side - 2)), 4);
      const inColumn =
        last - first > 1 && bent(4 * ((clamp(y, first + 1, last - 1) - top) * side + x), 4 * side);
      if (inRow || inColumn) suspect(x, y);
    }
  }
}
