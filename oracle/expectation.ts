import type { Rounding } from '../core/steps/convert.ts';

/** What one texel should be, in its format's numbers (codes or float values), before it is rounded. */
export interface Exact {
  value: number[];
  /** How far each channel may lie from `value` before rounding. Without it, the result must be exact. */
  margin?: number[];
  rounding?: Rounding[];
}

/** A step's definition, applied to its inputs. */
export interface Expectation {
  (x: number, y: number): Exact;
  /** Where a full check would be too slow: how many texels to check, spread over the image. */
  samples?: number;
}

/** A result in codes may round the other way only this near to a rounding boundary. */
export const NEAR_TIE = 1 / 32;

/** The relative error of one float32 operation. WGSL lets it round in either direction. */
export const FLOAT_ERROR = 2 ** -23;

/** What is lost when a device flushes one denormal to zero. */
export const FLUSH_ERROR = 2 ** -126;
