// The levels of a volume. Each is one tall image, with its slices one below the other.

import { refuse, TexkilnError } from '../../../core/errors.ts';
import type { JobOf } from '../../../core/job.ts';
import { isWide } from '../../../core/steps/resample.ts';
import type { Step } from '../../../core/steps/step.ts';
import { describeExtent, levelExtent, type Extent } from '../../../core/texture.ts';
import { tapTotal } from '../../kernels/resample/taps.ts';
import { resampled, type ResampleRule } from './chain.ts';
import { MAX_FILTER_RATIO } from './resize.ts';

/** The most that one step shrinks an axis, which bounds the taps that one GPU invocation reads. */
const MAX_BOX_RATIO = 16;

/** What the kernels' 64-bit sums leave for a texel's weights. */
const MAX_TOTAL_WEIGHT = 2 ** 30;

const FLAT_OPTIONS = ['bleed', 'alphaCutoff', 'roughness'] as const;

export function checkVolumeOptions(job: Omit<JobOf<'mips'>, 'op'>): void {
  const { filter = 'box', wrap = 'clamp' } = job;
  if (filter !== 'box' && /repeat|mirror/.test(wrap))
    refuse(
      `filter=${filter} cannot wrap across the slices of a volume; leave out wrap, or use filter=box, which keeps a tiling volume seamless`,
    );
  const flat = FLAT_OPTIONS.find((name) => job[name] !== undefined && job[name] !== false);
  if (flat)
    refuse(
      `${flat} cannot work across the slices of a volume; leave it out, or give volume=false to take the slices as layers`,
    );
}

function sidesOf({ width, height, depth = 1 }: Extent): number[] {
  return [width, height, depth];
}

function resampledAtOnce(input: Step, from: Extent, to: Extent, rule: ResampleRule): Step {
  const [before, after] = [sidesOf(from), sidesOf(to)];
  const total = before.reduce((product, side, axis) => product * tapTotal(rule.filter, side, after[axis]), 1);
  if (total > MAX_TOTAL_WEIGHT) {
    throw new TexkilnError(
      'over-limit',
      `${describeExtent(from)} cannot be averaged exactly into ${describeExtent(to)}; give the volume even sides, or use oddSizes=spd`,
    );
  }
  const step = resampled(input, { width: to.width, height: to.height * after[2] }, rule);
  return before[2] === 1 && after[2] === 1 ? step : { ...step, slices: { from: before[2], to: after[2] } };
}

/** A wide filter's weights along three axes would overflow the sums, so it works across the slices first, then in each. */
function resampledVolume(input: Step, from: Extent, to: Extent, rule: ResampleRule): Step {
  const keepsSlices = from.width === to.width && from.height === to.height;
  if (!isWide(rule.filter) || from.depth === to.depth || keepsSlices)
    return resampledAtOnce(input, from, to, rule);
  const between = { ...from, depth: to.depth };
  return resampledAtOnce(resampledAtOnce(input, from, between, rule), between, to, rule);
}

/** A larger ratio first shrinks by area to a whole multiple of the size, as `resized` does for an image. */
export function resizedVolume(input: Step, from: Extent, to: Extent, rule: ResampleRule): Step {
  if (describeExtent(from) === describeExtent(to)) return input;
  const limit = isWide(rule.filter) ? MAX_FILTER_RATIO : MAX_BOX_RATIO;
  const [width, height, depth] = sidesOf(from).map((side, axis) => Math.min(side, sidesOf(to)[axis] * limit));
  const between = { width, height, depth };
  return resampledVolume(resizedVolume(input, from, between, { ...rule, filter: 'area' }), between, to, rule);
}

/** Adds levels to `first` until there are `count`. `base` is the size of level 0. */
export function extendVolumeChain(first: Step[], base: Extent, count: number, rule: ResampleRule): Step[] {
  const chain = first.slice(0, count);
  for (let level = chain.length; level < count; level++)
    chain.push(
      resampledVolume(chain[level - 1], levelExtent(base, level - 1), levelExtent(base, level), rule),
    );
  return chain;
}
