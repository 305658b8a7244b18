// The endpoints of an earlier block, and how well they might serve another, judged from that block's moments alone.

import type { IndexLayout } from './index-layout.ts';
import type { Target } from './target.ts';

/** The search reads thousands of these for each block, so what it reads first is not behind an array. */
export interface Line {
  /** The byte at which the last block with these endpoints starts. */
  at: number;
  /** The first endpoint. */
  r: number;
  g: number;
  b: number;
  a: number;
  /** From there to the second, but 0 in the layout's lone channel. */
  dr: number;
  dg: number;
  db: number;
  da: number;
  layout: IndexLayout;
  palette: Int32Array;
}

/** Texels are taken to be spread evenly along a line, up to this many standard deviations from their mean. */
const REACH = 1.75;

export function lineOf(at: number, layout: IndexLayout, palette: Int32Array): Line {
  const rise = (channel: number): number =>
    channel === layout.loneChannel ? 0 : palette[4 * layout.farEnd + channel] - palette[channel];
  const [r, g, b, a] = [palette[0], palette[1], palette[2], palette[3]];
  return { at, r, g, b, a, dr: rise(0), dg: rise(1), db: rise(2), da: rise(3), layout, palette };
}

/** What clamping costs texels that reach `excess` beyond an endpoint. */
function clampingError(excess: number, reach: number): number {
  return excess > 0 ? (excess * excess * excess) / (excess + 6 * reach) : 0;
}

/** For texels with this mean and variance, measured along a line from its first endpoint. */
function errorAlong(mean: number, variance: number, length: number, levels: number): number {
  const reach = REACH * Math.sqrt(Math.max(variance, 0));
  const spacing = length / (levels - 1);
  return (
    clampingError(reach - mean, reach) +
    clampingError(mean + reach - length, reach) +
    (spacing * spacing) / 12
  );
}

/** The squared error of a texel once it has the best index, roughly. It may give up once that is over `most`. */
export function estimatedError(line: Line, target: Target, most: number): number {
  const { dr, dg, db, da, layout } = line;
  const { mean, covariance: c, codes } = target;
  const { loneChannel } = layout;
  const r = mean[0] - line.r;
  const g = mean[1] - line.g;
  const b = mean[2] - line.b;
  const a = mean[3] - line.a;
  const lone =
    loneChannel < 0 ? 0 : loneChannel === 0 ? r : loneChannel === 1 ? g : loneChannel === 2 ? b : a;
  const squaredLength = dr * dr + dg * dg + db * db + da * da || 1;
  const along = r * dr + g * dg + b * db + a * da;
  let error = r * r + g * g + b * b + a * a - lone * lone - (along * along) / squaredLength;
  if (error > most) return error;

  const own = c[0] * dr * dr + c[5] * dg * dg + c[10] * db * db + c[15] * da * da;
  const across = dr * (c[1] * dg + c[2] * db + c[3] * da) + dg * (c[6] * db + c[7] * da) + c[11] * db * da;
  const variance = (own + 2 * across) / squaredLength;
  const loneVariance = loneChannel < 0 ? 0 : c[5 * loneChannel];
  error += target.variance - variance - loneVariance;
  if (error > most) return error;

  const length = Math.sqrt(squaredLength);
  const levels = layout.levels[2];
  error += errorAlong(along / length, variance, length, levels);
  if (loneChannel >= 0) {
    const rise = line.palette[4 * layout.farEnd + loneChannel] - line.palette[loneChannel];
    error += errorAlong(rise < 0 ? -lone : lone, loneVariance, Math.abs(rise), levels);
  }
  if (!layout.anchored) return error;
  const first =
    (codes[0] - line.r) * dr + (codes[1] - line.g) * dg + (codes[2] - line.b) * db + (codes[3] - line.a) * da;
  const excess = Math.max(first / length - length / 2, 0);
  return error + (excess * excess) / target.area;
}
