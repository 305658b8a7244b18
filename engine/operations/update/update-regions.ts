// Which texels change: at level 0 as the job says, and at each later level by the taps that reach them.

import { refuse } from '../../../core/errors.ts';
import type { JobOf } from '../../../core/job.ts';
import type { ResampleStep } from '../../../core/steps/resample.ts';
import type { Box } from '../../../core/steps/update.ts';
import { tapTable, type TapTable } from '../../kernels/resample/taps.ts';
import type { Source } from '../../planning/plan.ts';
import { sameSize } from '../mips/resize.ts';

type Span = [first: number, count: number];

/** The box of level 0 that changes, and the box of the input that replaces it. */
export function changedBoxes(job: JobOf<'update'>, input: Source, chain: Source): [changed: Box, taken: Box] {
  const [x, y, width = input.width, height = input.height] = job.rect ?? [0, 0, chain.width, chain.height];
  const [firstLayer, layers = input.layers] = job.layers ?? [0, chain.layers];
  const level = `${chain.width}×${chain.height}`;
  if (x + width > chain.width || y + height > chain.height)
    refuse(`${width}×${height} texels at ${x},${y} reach past the chain's ${level}; give a rect inside it`);
  if (firstLayer + layers > chain.layers)
    refuse(
      `layers=${firstLayer},${layers} reaches past the chain's last layer; use 0 to ${chain.layers - 1}`,
    );

  const changed = { x, y, width, height, firstLayer, layers };
  const placed = sameSize(input, changed);
  if (!placed && !sameSize(input, chain) && width * height > 0) {
    refuse(
      job.rect
        ? `the input is ${input.width}×${input.height}; give the rect's ${width}×${height} texels, or the whole ${level}`
        : `the input is ${input.width}×${input.height}, and the chain is ${level}; say where it goes with rect=x,y`,
    );
  }
  if (input.layers !== layers && input.layers !== chain.layers && layers > 0) {
    refuse(
      `${layers} of the chain's ${chain.layers} layers would change, and the input has ${input.layers}; ` +
        'give one for each, or say where they go with layers=first',
    );
  }
  const taken = {
    ...changed,
    ...(placed && { x: 0, y: 0 }),
    ...(input.layers === layers && { firstLayer: 0 }),
  };
  return [changed, taken];
}

export function isEmpty({ width, height, layers }: Box): boolean {
  return width * height * layers === 0;
}

/** Along one axis: the texels that have a tap in a span, and all that those read. */
function reach({ count, pairs }: TapTable, [first, length]: Span): [made: Span, read: Span] {
  const made: number[] = [];
  let [low, high] = [Infinity, -Infinity];
  for (let texel = 0; 2 * count * texel < pairs.length; texel++) {
    const own = pairs.subarray(2 * count * texel, 2 * count * (texel + 1));
    const taps = own.filter((_, at) => at % 2 === 0 && own[at + 1] !== 0);
    if (!taps.some((index) => index >= first && index < first + length)) continue;
    made.push(texel);
    [low, high] = [Math.min(low, ...taps), Math.max(high, ...taps)];
  }
  return [
    [made[0], made.length],
    [low, high + 1 - low],
  ];
}

/** The box of a step that depends on a box of its input, and the box that it reads. spd can leave it empty. */
export function dependents(step: ResampleStep, changed: Box): { to: Box; from: Box } {
  const {
    filter,
    wrap,
    inputs: [input],
  } = step;
  const columns = reach(tapTable(filter, wrap[0], input.width, step.width), [changed.x, changed.width]);
  const rows = reach(tapTable(filter, wrap[1], input.height, step.height), [changed.y, changed.height]);
  const box = ([x, width]: Span, [y, height]: Span): Box => ({ ...changed, x, y, width, height });
  return { to: box(columns[0], rows[0]), from: box(columns[1], rows[1]) };
}
