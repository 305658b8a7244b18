// From the sums of strips to figures, and from figures to a verdict.

import type {
  ChannelFigures,
  CompareFailure,
  CompareFigures,
  LevelComparison,
} from '../../core/compare-report.ts';
import { LEAST_JUDGED_TEXELS } from '../../core/min-psnr.ts';
import type { CompareOptions } from '../../core/operations/compare.ts';
import type { Sums } from '../../oracle/compare/measure.ts';

function total<Item>(items: Item[], valueOf: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + valueOf(item), 0);
}

function largest<Item>(items: Item[], valueOf: (item: Item) => number): number {
  return items.reduce((most, item) => Math.max(most, valueOf(item)), 0);
}

/** `levels` has the strips of each level. A level's SSIM counts by its texels, though a small one has few windows. */
function channelFigures(levels: Sums[][], channels: number[]): ChannelFigures {
  const strips = levels.flat();
  const texelsOf = (some: Sums[]): number => total(some, ({ texels }) => texels);
  const mean = (strip: Sums, name: 'squares' | 'ssim'): number =>
    total(channels, (channel) => strip.channels[channel][name]) / channels.length;
  const ssimOf = (level: Sums[]): number =>
    total(level, (strip) => mean(strip, 'ssim')) / total(level, ({ windows }) => windows);
  const meanSquare = total(strips, (strip) => mean(strip, 'squares')) / texelsOf(strips);
  return {
    psnr: meanSquare === 0 ? null : 10 * Math.log10(1 / meanSquare),
    ssim: total(levels, (level) => ssimOf(level) * texelsOf(level)) / texelsOf(strips),
    maxError: largest(strips, (strip) => largest(channels, (channel) => strip.channels[channel].maxError)),
  };
}

export function figuresOf(levels: Sums[][], channelCount: number, normals: boolean): CompareFigures {
  const strips = levels.flat();
  const channels = [0, 1, 2, 3].slice(0, channelCount);
  const maxAngleError = largest(strips, ({ maxAngle }) => maxAngle);
  const meanAngleError = total(strips, ({ angleSum }) => angleSum) / total(strips, ({ texels }) => texels);
  return {
    ...channelFigures(levels, channels),
    ...(normals && { maxError: maxAngleError, meanAngleError, maxAngleError }),
    nonFinite: total(strips, ({ nonFinite }) => nonFinite),
    channels: Object.fromEntries(
      channels.map((channel) => ['rgba'[channel], channelFigures(levels, [channel])]),
    ),
  };
}

/** Enough digits to show that a figure is not its limit. */
function beside(value: number, limit: number): number {
  const short = Number(value.toPrecision(4));
  return Math.sign(short - limit) === Math.sign(value - limit) ? short : value;
}

export function failuresOf(
  levels: LevelComparison[],
  options: CompareOptions,
  unit: string,
): CompareFailure[] {
  const { minPsnr, minSsim, maxError } = options;
  if ((minPsnr ?? minSsim ?? maxError) === undefined) return [];
  return levels.flatMap(({ level, width, height, depth = 1, ...found }, index) => {
    const failures: CompareFailure[] = [];
    const fail = (check: CompareFailure['check'], text: string): number =>
      failures.push({ level, check, message: `level ${level} has ${text}` });
    const judged = index === 0 || width * height * depth >= LEAST_JUDGED_TEXELS;
    if (judged && minPsnr !== undefined && found.psnr !== null && found.psnr < minPsnr)
      fail('minPsnr', `a PSNR of ${beside(found.psnr, minPsnr)} dB, below minPsnr=${minPsnr}`);
    if (judged && minSsim !== undefined && found.ssim < minSsim)
      fail('minSsim', `an SSIM of ${beside(found.ssim, minSsim)}, below minSsim=${minSsim}`);
    if (maxError !== undefined && found.maxError > maxError)
      fail('maxError', `an error of ${beside(found.maxError, maxError)} ${unit}, over maxError=${maxError}`);
    if (found.nonFinite > 0)
      fail('nonFinite', `NaN or Inf in only one input, at ${found.nonFinite} of its values`);
    return failures;
  });
}
