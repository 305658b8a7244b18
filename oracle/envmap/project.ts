// Each input texel near an output texel is cut to that texel, and counts by the solid angle of what is left.

import type { Orientation, SkyProjectStep } from '../../core/steps/envmap.ts';
import type { Image } from '../../core/texture.ts';
import {
  across,
  dot,
  faceDirection,
  FACES,
  addPiece,
  meanOf,
  noPieces,
  oriented,
  polygonAngle,
  unit,
  type Vector,
} from './sphere.ts';
import { blankAnswer, FLOAT_ERROR, type Expectation } from '../expectation.ts';
import { floatsOf } from '../texels.ts';

type Point = [number, number];

interface Cell {
  corners: Vector[];
  /** Where its colour starts among the input's floats. */
  at: number;
}

/** The texels of an input that may lie within `radius` radians of a direction. */
type Cells = (centre: Vector, radius: number) => Cell[];

/** A face or an octahedral map. It draws the great circles of a cell as straight lines. */
interface Chart {
  draw(corners: Vector[]): Point[] | undefined;
  direction(point: Point): Vector;
  /** The most solid angle to a unit of area, and the largest second derivative of that, relative to itself. */
  density: number;
  curvature: number;
}

function faceChart(face: number): Chart {
  const [right, down, out] = FACES[face];
  return {
    draw: (corners) =>
      corners.every((corner) => dot(corner, out) > 0)
        ? corners.map((corner) => [
            dot(corner, right) / dot(corner, out),
            dot(corner, down) / dot(corner, out),
          ])
        : undefined,
    direction: ([s, t]) => faceDirection(face, s, t),
    density: 1,
    curvature: 3,
  };
}

const OCTAHEDRON: Chart = {
  draw(corners) {
    const signs = [0, 1, 2].map((axis) => Math.sign(corners.reduce((sum, corner) => sum + corner[axis], 0)));
    return corners.map((corner) => {
      const [x, y, z] = corner.map(Math.abs);
      const [s, t] = [x / (x + y + z), y / (x + y + z)];
      return signs[2] > 0 ? [signs[0] * s, signs[1] * t] : [signs[0] * (1 - t), signs[1] * (1 - s)];
    });
  },
  direction([s, t]) {
    const z = 1 - Math.abs(s) - Math.abs(t);
    return unit(z >= 0 ? [s, t, z] : [Math.sign(s) * (1 - Math.abs(t)), Math.sign(t) * (1 - Math.abs(s)), z]);
  },
  density: 3 ** 1.5,
  curvature: 27,
};

/** The angles about an axis that a cap spans, given its centre's two components across that axis. */
function span(sine: number, cosine: number, radius: number): Point {
  const distance = Math.hypot(sine, cosine);
  if (radius >= Math.asin(Math.min(distance, 1))) return [-Math.PI, Math.PI];
  const half = Math.asin(Math.sin(radius) / distance);
  return [Math.atan2(sine, cosine) - half, Math.atan2(sine, cosine) + half];
}

/** The texels from one position to another, where the side runs from −1 to 1. */
function indices([start, end]: number[], side: number): number[] {
  const first = Math.floor(((start + 1) * side) / 2);
  return Array.from(
    { length: Math.min(Math.ceil(((end + 1) * side) / 2) - first, side) },
    (_, at) => first + at,
  );
}

function cornersOf(x: number, y: number, corner: (x: number, y: number) => Vector): Vector[] {
  return [corner(x, y), corner(x + 1, y), corner(x + 1, y + 1), corner(x, y + 1)];
}

function panoramaCells(input: Image): Cells {
  const [width, height] = [input.width / 3, input.height];
  const corner = (x: number, y: number): Vector => {
    const [longitude, fromTop] = [Math.PI * across(x, width), (Math.PI * y) / height];
    return [
      Math.sin(fromTop) * Math.sin(longitude),
      Math.cos(fromTop),
      Math.sin(fromTop) * Math.cos(longitude),
    ];
  };
  return (centre, radius) => {
    // A great circle between two corners leaves their parallel by less than this.
    const reach = radius + (Math.PI / width) ** 2;
    const rows = [-reach, reach].map((offset) => across(Math.acos(centre[1]) + offset, Math.PI));
    const columns = span(centre[0], centre[2], radius).map((angle) => angle / Math.PI);
    return indices([Math.max(rows[0], -1), Math.min(rows[1], 1)], height).flatMap((y) =>
      indices(columns, width).map((x) => {
        const at = 3 * (y * width + ((x + width) % width));
        return { corners: cornersOf(x, y, corner), at };
      }),
    );
  };
}

function cubeCells(input: Image): Cells {
  const side = input.width;
  return (centre, radius) =>
    FACES.flatMap(([right, down, out], face) => {
      // A face's corners are 0.956 radians from its centre.
      if (Math.acos(dot(centre, out)) > radius + 0.96) return [];
      const [columns, rows] = [right, down].map((axis) => {
        const angles = radius > 0.5 ? [-1, 1] : span(dot(centre, axis), dot(centre, out), radius);
        return indices(
          angles.map((angle) => (Math.abs(angle) < Math.PI / 4 ? Math.tan(angle) : Math.sign(angle))),
          side,
        );
      });
      const corner = (x: number, y: number): Vector => faceDirection(face, across(x, side), across(y, side));
      return rows.flatMap((y) =>
        columns.map((x) => {
          const at = 4 * ((face * side + y) * side + x);
          return { corners: cornersOf(x, y, corner), at };
        }),
      );
    });
}

/** The part of a polygon where `inside` is not negative (Sutherland and Hodgman). */
function cut(polygon: Point[], inside: (point: Point) => number): Point[] {
  const kept: Point[] = [];
  for (const [at, a] of polygon.entries()) {
    const b = polygon[(at + 1) % polygon.length];
    if (inside(a) >= 0) kept.push(a);
    if (inside(a) >= 0 === inside(b) >= 0) continue;
    const share = inside(a) / (inside(a) - inside(b));
    kept.push([a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])]);
  }
  return kept;
}

/**
 * A kernel misplaces the outline by `slip`, and takes the density at the centroid, which is off by half the
 * curvature times the variance. That is at most a quarter of the diagonal squared; a sixth covers higher terms.
 */
function pieceOf(
  chart: Chart,
  drawn: Point[],
  [low, high]: Point[],
  slip: number,
): { weight: number; doubt: number } | undefined {
  const [wide, tall] = [0, 1].map((axis) => {
    const positions = drawn.map((point) => point[axis]);
    return (
      Math.min(high[axis], Math.max(...positions)) - Math.max(low[axis], Math.min(...positions)) + 2 * slip
    );
  });
  if (wide < 0 || tall < 0) return undefined;
  let polygon = drawn;
  for (const axis of [0, 1]) {
    polygon = cut(polygon, (point) => point[axis] - low[axis]);
    polygon = cut(polygon, (point) => high[axis] - point[axis]);
  }
  const weight = polygonAngle(polygon.map((point) => chart.direction(point)));
  const curved = (chart.curvature * (wide * wide + tall * tall)) / 6;
  return { weight, doubt: 2 * (wide + tall) * slip * chart.density + (curved + 32 * FLOAT_ERROR) * weight };
}

export function chartAt({ onto, width }: SkyProjectStep, y: number): Chart {
  return onto === 'cube' ? faceChart(Math.floor(y / width)) : OCTAHEDRON;
}

/** The orientation that takes the step's directions back to its input's. */
export function wayBack({ mirror, turn }: Orientation): Orientation {
  return { mirror, turn: mirror ? turn : -turn };
}

export function expectProject(step: SkyProjectStep, input: Image): Expectation {
  const side = step.width;
  const cellsNear = (step.from === 'panorama' ? panoramaCells : cubeCells)(input);
  const back = wayBack(step);
  const [floats, pieces, answer] = [floatsOf(input), noPieces(), blankAnswer(4)];

  return (x, y) => {
    const chart = chartAt(step, y);
    const at = (right: number, down: number): Point => [
      across(x + right, side),
      across((y % side) + down, side),
    ];
    const centre = chart.direction(at(0.5, 0.5));
    // An octahedral map folds at the corners of its texels, or at the middles of their edges.
    const outline = [0, 0.5, 1].flatMap((right) =>
      [0, 0.5, 1].map((down) => chart.direction(at(right, down))),
    );
    const nearest = Math.min(...outline.map((direction) => dot(direction, centre)));
    const radius = Math.acos(nearest) + 256 * FLOAT_ERROR;

    pieces.count = 0;
    for (const { corners, at: color } of cellsNear(oriented(centre, back), radius)) {
      const drawn = chart.draw(corners.map((corner) => oriented(corner, step)));
      if (!drawn) continue;
      // A panorama's corners are products and quotients, so their error is relative. A cube's are sums.
      const scale = step.from === 'cube' ? 2 : Math.max(...drawn.map(([s, t]) => Math.max(s, -s, t, -t)));
      const piece = pieceOf(chart, drawn, [at(0, 0), at(1, 1)], 32 * FLOAT_ERROR * scale);
      if (piece) addPiece(pieces, floats, color, piece.weight, piece.doubt);
    }
    return meanOf(pieces, answer);
  };
}
