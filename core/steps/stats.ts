// A stats step cuts its input into tiles and writes one record for each: a few texels side by side, called
// fields, with a value for each channel. Those of channels that the input lacks are 0.

import { FORMATS, isFloat } from '../formats.ts';
import type { Shape, Size } from '../texture.ts';
import type { Step } from './step.ts';

export const TILE: Size = { width: 128, height: 64 };

/** A histogram's record is long, so its tiles are wider, though not so wide that a large GPU has too few of them. */
const HISTOGRAM_TILE: Size = { width: 512, height: 64 };

/** Four channels of counters must fit in 16 KiB of workgroup memory. */
export const MAX_BINS = 512;

/** A tile's sum of float32 values cannot overflow once they are scaled by this. */
export const SHRINK = 2 ** -14;

/** Values under TINY are summed apart, times MAGNIFY, so that no denormal is lost. */
export const TINY = 2 ** -64;
export const MAGNIFY = 2 ** 96;

/** A sum of codes is exact as `sumHigh × SUM_RADIX + sumLow`. */
export const SUM_RADIX = 2 ** 22;

/** Luminance counts as at least this in a logarithm. It is the least normal half float. */
export const DARKEST = 2 ** -14;

export const FIELDS = {
  /**
   * Extremes are stored numbers: a float is all in `High`, and a code leaves its low 16 bits to `Low`. `At`
   * counts the tile's texels in row order. Without a finite texel, these six are 0.
   */
  range: ['minHigh', 'minLow', 'maxHigh', 'maxLow', 'minAt', 'maxAt', 'sumHigh', 'sumLow', 'nan', 'infinite'],
  /** Of the finite values, once the tile's minimum is mapped to 0 and its maximum to 1. 0 if they are equal. */
  spread: ['mean', 'variance'],
  /** `luminance` is its min, max, Σ Ω·Y (all times SHRINK) and Σ Ω·log₂ Y. `area` is Σ Ω, in the first channel. */
  weighted: ['sum', 'weight', 'luminance', 'area'],
} as const;

export type Projection = 'flat' | 'equirect' | 'cube';

export interface Weighting {
  mode: 'weighted';
  /** Gives each texel its Ω: a weight of at most 1, in proportion to its solid angle. */
  projection: Projection;
  /** Colour's weight is Ω times alpha, which `premultiplied` colour holds already. */
  alpha: 'independent' | 'straight' | 'premultiplied';
  /** Luminance from R, G and B. */
  coefficients: number[];
}

/** Fields count the values under the first edge, in each bin, over the last edge, and from `cutoff` up. */
export interface Binning {
  mode: 'histogram';
  /** Rising. A bin holds its lower edge, and the last one its upper edge too. */
  edges: number[];
  cutoff: number;
}

export type Measure = { mode: 'range' } | { mode: 'spread' } | Weighting | Binning;

export type StatsStep<Of extends Measure = Measure> = Shape &
  Of & {
    kind: 'stats';
    inputs: [Step];
    /** The input's colour codes are sRGB-encoded, and stand for linear light. */
    decodeSrgb: boolean;
  };

export function tileOf({ mode }: Measure): Size {
  return mode === 'histogram' ? HISTOGRAM_TILE : TILE;
}

export function fieldCount(measure: Measure): number {
  return measure.mode === 'histogram' ? measure.edges.length + 2 : FIELDS[measure.mode].length;
}

/** Whether sums are of codes, and so exact, or of float values. */
export function sumsCodes({ inputs: [input], decodeSrgb }: StatsStep): boolean {
  return !decodeSrgb && !isFloat(FORMATS[input.format]);
}

export function statsStep<Of extends Measure>(input: Step, decodeSrgb: boolean, measure: Of): StatsStep<Of> {
  const tile = tileOf(measure);
  const shape: Shape = {
    format: 'rgba32float',
    width: Math.ceil(input.width / tile.width) * fieldCount(measure),
    height: Math.ceil(input.height / tile.height),
  };
  return { ...shape, ...measure, kind: 'stats', inputs: [input], decodeSrgb };
}

declare module './step.ts' {
  interface StepKinds {
    stats: StatsStep;
  }
}
