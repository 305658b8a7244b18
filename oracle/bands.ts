// The oracle's work on a step, cut into bands of rows that threads can share.

import { FORMATS } from '../core/formats.ts';
import { tileOf } from '../core/steps/stats.ts';
import type { Step } from '../core/steps/step.ts';
import { imageBytes, rowBytes, type Image } from '../core/texture.ts';
import { isByteMean } from './byte-means.ts';
import { wrapped } from './convolve.ts';
import { rowsUnder } from './envmap/resize.ts';
import { rowFootprint } from './footprints.ts';
import { sampleSize } from './sampling/sample.ts';
import type { Rows } from './texels.ts';

/** The rows from `top` up to `bottom`, which is not one of them. */
export interface Span {
  top: number;
  bottom: number;
}

export interface Band extends Span {
  /** The rows that it reads of each input. Without this, it reads them all. */
  reads?: Span;
  /** In texels read, or what takes as long. */
  cost: number;
}

/** About a tenth of a second. */
export const BAND_COST = 2 ** 19;

/** Each band gets a copy of what it reads. Those that read whole images are so few that the copies stay within this. */
const COPIED_BYTES = 2 ** 28;

/** These start by working on their whole input, which each band would do again. */
function isIndivisible(step: Step): boolean {
  if (step.kind === 'envmap') return step.mode === 'patches' || step.mode === 'harmonics';
  return ['bleed', 'count', 'coverage', 'window', 'decode'].includes(step.kind);
}

/** The rows of its inputs that row `y` reads, or the first and last of them. Nothing, if that could be any. */
function rowsRead(step: Step, y: number): number[] | undefined {
  const { height } = step.inputs[0] ?? step;
  const block = (side: number): number[] => [y * side, Math.min((y + 1) * side, height) - 1];
  switch (step.kind) {
    case 'source':
    case 'convert':
    case 'color':
    case 'clamp':
    case 'merge':
    case 'roughness':
      return [y];
    case 'arrange':
      return step.transpose ? undefined : [step.mirrorY ? height - 1 - y : y];
    case 'resample':
      return rowFootprint(step, y).map(({ index }) => index);
    case 'stats':
      return block(tileOf(step).height);
    case 'tiles':
      return block(2 ** step.level);
    case 'convolve': {
      const { kernel, wrap, fft } = step;
      if (fft) return undefined;
      const rows = Array.from({ length: kernel.height }, (_, j) =>
        wrapped(y + j - (kernel.height >> 1), height, wrap),
      );
      return rows.filter((row) => row >= 0);
    }
    case 'envmap':
      return step.mode === 'resize' ? rowsUnder(step, y).map(({ index }) => index) : undefined;
    default:
      return undefined;
  }
}

function texelCost(step: Step): number {
  const [input = step] = step.inputs;
  const shrinking = Math.max(1, (input.width * input.height) / (step.width * step.height));
  if (step.kind === 'resample' && !['area', 'bilinear', 'spd'].includes(step.filter)) return 16 * shrinking;
  if (step.kind === 'convolve') return 2 + (step.kernel.weights.length * FORMATS[step.format].channels) / 16;
  if (step.kind === 'brdf') return 640;
  if (step.kind === 'envmap' && step.mode === 'filter') return 96 + 64 * step.detail;
  if (step.kind === 'envmap' && step.mode === 'project') return 512 * shrinking;
  return Math.max(shrinking, 3);
}

function rowCost(step: Step, whole: boolean): number {
  const size = whole ? undefined : sampleSize(step);
  const judged = size === undefined ? step.width : size / step.height;
  return judged * texelCost(step) + (size === undefined ? 0 : 8 * step.width);
}

/** Spans of `rows` rows, over `height` of them. */
export function spansOf(height: number, rows: number): Span[] {
  return Array.from({ length: Math.ceil(height / rows) }, (_, index) => ({
    top: index * rows,
    bottom: Math.min((index + 1) * rows, height),
  }));
}

function spanRead(step: Step, { top, bottom }: Span): Span {
  const read = { top: Infinity, bottom: 0 };
  for (let y = top; y < bottom; y++) {
    for (const row of rowsRead(step, y)!) {
      read.top = Math.min(read.top, row);
      read.bottom = Math.max(read.bottom, row + 1);
    }
  }
  return read;
}

/** They depend on the step alone, so a verdict does not depend on the number of threads. `whole`: nothing is sampled. */
export function bandsOf(step: Step, whole: boolean): Band[] {
  const cost = rowCost(step, whole);
  const local = rowsRead(step, 0) !== undefined;
  const inputBytes = step.inputs.reduce((sum: number, input: Step) => sum + imageBytes(input), 0);
  let rows = Math.ceil(BAND_COST / cost);
  // A band that is shorter than the kernel would mostly read its neighbours' rows.
  if (step.kind === 'convolve') rows = Math.max(rows, step.kernel.height >> 1);
  if (!local)
    rows = Math.max(rows, Math.ceil(step.height / Math.max(1, Math.floor(COPIED_BYTES / inputBytes))));
  const spans = spansOf(step.height, isIndivisible(step) ? step.height : rows);
  return spans.map((span) => ({
    ...span,
    reads: local && spans.length > 1 ? spanRead(step, span) : undefined,
    // These take a quarter of the time. Their bands are no larger for that, since the copies would be.
    cost: (cost * (span.bottom - span.top)) / (isByteMean(step) ? 4 : 1),
  }));
}

/** A view of some rows of an image of texels. */
export function rowsOf(image: Image, span?: Span): Rows {
  if (!span) return image;
  return {
    ...image,
    top: span.top,
    data: image.data.subarray(span.top * rowBytes(image), span.bottom * rowBytes(image)),
  };
}
