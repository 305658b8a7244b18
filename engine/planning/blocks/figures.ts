// What compression cost, from the counts of the encode steps.

import { FORMATS, type Format } from '../../../core/formats.ts';
import type { BlockStep } from '../../../core/steps/blocks.ts';
import type { Counts } from '../../../core/steps/counts.ts';
import type { Findings } from '../plan.ts';

/** One level, over all its layers. */
export interface EncodedLevel {
  step: BlockStep;
  texels: number;
  counts: Counts;
}

type Figures = Findings['figures'];

/** The bits of 65504. */
const LARGEST_HALF = 0x7bff;

function sum(values: number[]): number {
  return values.reduce((a, b) => a + b, 0);
}

function hundredths(value: number): number {
  return Math.round(100 * value) / 100;
}

/** The span of a channel's codes. */
function peakOf({ encoding, bits: [bits] }: Format): number {
  if (encoding === 'float') return LARGEST_HALF;
  return 2 ** bits - (encoding === 'snorm' ? 2 : 1);
}

/** BC1 keeps no colour for a clear texel. */
function coloredTexels({ step, texels, counts }: EncodedLevel): number {
  return FORMATS[step.format].codec === 'bc1' ? (counts.covered ?? texels) : texels;
}

/** In dB. JSON has no Inf, so it is null where nothing was lost. */
function psnrOf(levels: EncodedLevel[], channels: number): number | null {
  const error = sum(levels.flatMap(({ counts }) => counts.squaredErrors!.slice(0, channels)));
  const samples = channels * sum(levels.map(coloredTexels));
  const peak = peakOf(FORMATS[levels[0].step.inputs[0].format]);
  return error === 0 ? null : hundredths(10 * Math.log10((peak ** 2 * samples) / error));
}

/** An opaque alpha channel would only flatter the figures, so it counts only if the result `hasAlpha`. */
export function psnrFigures(levels: EncodedLevel[], hasAlpha: boolean): Figures {
  const channels = Math.min(FORMATS[levels[0].step.format].channels, hasAlpha ? 4 : 3);
  return {
    psnr: psnrOf(levels, channels),
    psnrByLevel: levels.map((level) => psnrOf([level], channels)),
    psnrChannels: 'rgba'.slice(0, channels),
  };
}

/** By level of the whole chain, as `mips` gives it, and in place of its figure. Without a threshold every texel passes. */
export function coverageFigures(levels: EncodedLevel[], firstLevel: number, before: Figures): Figures {
  const chain = (before.coverage ?? []) as (number | null)[];
  if (chain.length === 0 && levels[0].step.alphaThreshold === undefined) return {};
  const decoded = levels.map(({ texels, counts }) => (counts.covered ?? texels) / texels);
  const length = Math.max(chain.length, firstLevel + levels.length);
  return { coverage: Array.from({ length }, (_, level) => decoded[level - firstLevel] ?? null) };
}

/** In degrees, over all levels. */
export function angleFigures(levels: EncodedLevel[]): Figures {
  if (!levels[0].step.normalChannels) return {};
  const angles = levels.map(({ counts }) => counts.angles!);
  const texels = sum(levels.map((level) => level.texels));
  return {
    meanAngleError: hundredths(sum(angles.map((found) => found.sum)) / texels),
    maxAngleError: hundredths(Math.max(...angles.map(({ max }) => max))),
  };
}
