// Three kinds of step can cost the oracle far more than they cost the job. Of those it judges a sample, and every texel
// that a quick look at all of them finds suspect. That look only chooses texels, so it can never fail a right one.

import { FORMATS } from '../../core/formats.ts';
import type { Step } from '../../core/steps/step.ts';
import type { Rows } from '../texels.ts';
import { unbalancedBlocks } from './block-sums.ts';
import { outliers, strays } from './sky-suspects.ts';

/** What is judged whole, which takes the oracle a few seconds: products of a convolution, and patches of a filter. */
const WHOLE = { products: 2 ** 30, patches: 2 ** 27, projectedTexels: 6 * 64 * 64 };
/** A convolution with no more taps costs the oracle about what the job's other steps do. */
const FEW_TAPS = 128;
const PATCHES_PER_DETAIL = 64;
const LEAST_SAMPLE = 64;

/** The most texels that are judged without sampling. */
function affordable(step: Step): number {
  if (step.kind === 'convolve' && step.finite && step.kernel.weights.length > FEW_TAPS)
    return WHOLE.products / (step.kernel.weights.length * FORMATS[step.format].channels);
  if (step.kind !== 'envmap') return Infinity;
  if (step.mode === 'filter') return WHOLE.patches / (PATCHES_PER_DETAIL * step.detail);
  return step.mode === 'project' ? WHOLE.projectedTexels : Infinity;
}

/** How many texels the step's sample has. Nothing, if all are judged. */
export function sampleSize(step: Step): number | undefined {
  const [most, texels] = [affordable(step), step.width * step.height];
  return texels <= Math.max(most, LEAST_SAMPLE) ? undefined : Math.max(Math.floor(most / 4), LEAST_SAMPLE);
}

function mixed(value: number): number {
  const spread = Math.imul(value ^ (value >>> 16), 0x9e3779b1);
  return Math.imul(spread ^ (spread >>> 15), 0x85ebca77) >>> 0;
}

function seedOf({ data }: Rows): number {
  const view = new DataView(data.buffer, data.byteOffset, data.length);
  let seed = 0;
  for (let at = 0; at + 4 <= data.length; at += 4)
    seed = Math.imul(seed ^ (seed >>> 15) ^ view.getInt32(at, true), 0x9e3779b1);
  return seed;
}

export const SAMPLED = 1;
const SUSPECT = 2;

/** A mark for each texel of the rows from `top` to `bottom`: `SAMPLED`, `SUSPECT` or 0. */
export function chooseTexels(
  step: Step,
  size: number,
  input: Rows,
  actual: Rows,
  top: number,
  bottom: number,
): Uint8Array {
  const marks = new Uint8Array(step.width * (bottom - top));
  const suspect = (x: number, y: number): void => void (marks[(y - top) * step.width + x] = SUSPECT);
  if (step.kind === 'convolve') unbalancedBlocks(step, input, actual, top, bottom, suspect);
  if (step.kind === 'envmap' && step.mode === 'project') strays(step, input, actual, top, bottom, suspect);
  if (step.kind === 'envmap' && step.mode === 'filter') outliers(actual, top, bottom, suspect);

  // One texel from each equal stretch, at a place that changes with the input.
  const count = Math.ceil((size * (bottom - top)) / step.height);
  const seed = mixed(seedOf(input) + top);
  for (let stretch = 0; stretch < count; stretch++) {
    const [start, end] = [stretch, stretch + 1].map((edge) => Math.floor((edge * marks.length) / count));
    marks[start + Math.floor((mixed(seed + stretch) / 2 ** 32) * (end - start))] = SAMPLED;
  }
  return marks;
}
