import type { Rounding } from '../core/steps/convert.ts';
import { addCounts, emptyCounts, type Counts } from '../core/steps/counts.ts';

/** A number for each channel. */
export type Channels = ArrayLike<number>;

/** What one texel should be, in its format's numbers (codes or float values), before it is rounded. */
export interface Exact {
  value: Channels;
  /** How far each channel may lie from `value` before rounding. Without it, the result must be exact. */
  margin?: Channels;
  rounding?: Rounding[];
  /** Where the margin is costly to work out, it is only a part of it until this is called. */
  finishMargin?: () => void;
}

/** A step's definition, applied to its inputs. It may write each answer over the one before. */
export type Expectation = (x: number, y: number) => Exact;

export interface Answer extends Exact {
  value: Float64Array;
  margin: Float64Array;
}

/** Room for an expectation's answers, so that it allocates nothing for a texel. */
export function blankAnswer(channels: number): Answer {
  return { value: new Float64Array(channels), margin: new Float64Array(channels) };
}

/** What a step should have counted. */
export interface Tally {
  counts: Counts;
  /** How far a kernel's counts may be from those. */
  margins: Counts;
}

export function emptyTally(): Tally {
  return { counts: emptyCounts(), margins: emptyCounts() };
}

export function addTallies(a: Tally, b: Tally): Tally {
  return { counts: addCounts(a.counts, b.counts), margins: addCounts(a.margins, b.margins) };
}

/** A result in codes may round the other way only this near to a rounding boundary. */
export const NEAR_TIE = 1 / 32;

/** The relative error of one float32 operation. WGSL lets it round in either direction. */
export const FLOAT_ERROR = 2 ** -23;

/** What is lost when a device flushes one denormal to zero. */
export const FLUSH_ERROR = 2 ** -126;
