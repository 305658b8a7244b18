import type { Warning } from './errors.ts';
import type { BackendName } from './operations/shared-options.ts';

/** Where a level lies in the result's bytes. `byteLength` is as stored, so after any supercompression. */
export interface LevelInfo {
  width: number;
  height: number;
  /** Of a volume. */
  depth?: number;
  layers: number;
  offset: number;
  byteLength: number;
}

export interface BadTexel {
  /** In a volume, the slice. */
  layer: number;
  x: number;
  y: number;
  /** Codes for normalized and integer formats, values for float formats. NaN and Inf are strings. */
  expected: (number | string)[];
  actual: (number | string)[];
}

/** How many bad texels or blocks a level's verdict lists. */
export const LISTED_MISMATCHES = 8;

/** The channel that comes nearest to failing, or that fails by the most. */
export interface WorstTexel {
  layer: number;
  x: number;
  y: number;
  channel: number;
  /** Its distance from the exact value. Null where one of the two is NaN or Inf. */
  error: number | null;
  /** The distance that was allowed there. */
  allowed: number;
  /** Of both. `per cent` is of the exact value, and `depth` and `absolute` are differences of values. */
  unit: 'codes' | 'last places' | 'per cent' | 'depth' | 'absolute';
}

/** How many texels were judged by their definition, of how many. The others had only a quick check. */
export interface Sampled {
  texels: number;
  of: number;
}

export interface LevelVerdict {
  level: number;
  width: number;
  height: number;
  /** A step on the way to the level that failed. The fields below are then about its texels. */
  step?: string;
  /** Of a volume. */
  depth?: number;
  /** Texels checked, over all layers. */
  texels: number;
  mismatches: number;
  /** The largest distance from the exact value, in codes (for floats, units in the last place). */
  maxError: number;
  /** The distance that was allowed at that texel. Correct rounding alone is 0.5. */
  tolerance: number;
  /** Absent where every texel is exact. */
  worst?: WorstTexel;
  firstMismatches: BadTexel[];
  /** The steps of this level of which only a sample was judged. */
  sampled?: (Sampled & { step: string })[];
}

/** `counts` is about a whole layer: the errors and counts that the encoder reported. The others are about one block. */
export type BlockCheck = 'legal' | 'alpha' | 'threshold' | 'flat' | 'baseline' | 'counts';

export interface BlockFailure {
  layer: number;
  /** Of the block's top left texel. */
  x?: number;
  y?: number;
  check: BlockCheck;
  message: string;
}

export interface BlockVerdict {
  level: number;
  /** Blocks checked, over all layers. */
  blocks: number;
  /** Blocks that fail a check, and counts that are wrong. */
  failures: number;
  firstFailures: BlockFailure[];
}

export interface BadFigure {
  /** Its path in the figures, such as `layers[0].mean[2]`, or what a step counted. */
  name: string;
  expected: unknown;
  actual: unknown;
  /** The distance that was allowed, for a number. */
  allowed?: number;
}

export interface FigureVerdict {
  /** Numbers checked. */
  figures: number;
  mismatches: number;
  firstMismatches: BadFigure[];
}

export interface FileVerdict {
  /** Each way in which the file, read back, does not hold what was judged. At most 8 are listed. */
  failures: string[];
}

export interface VerifyReport {
  /** `not-independent`: the oracle made the result, so it cannot vouch for it. */
  status: 'pass' | 'fail' | 'not-independent';
  /** Of the texels, before any block compression. */
  levels: LevelVerdict[];
  /** Of each level's blocks. */
  blocks?: BlockVerdict[];
  /** Of the figures that come from texels, and of what the steps counted. */
  figures?: FigureVerdict;
  /** Of the texture's file. */
  file?: FileVerdict;
  /** Over the steps of which only a sample was judged. Absent where every texel was. */
  sampled?: Sampled;
}

export interface Report {
  op: string;
  /** The algorithm's versioned id. With the input and `options`, it determines the result. */
  recipe: string;
  /** Every option that shapes the result, with defaults filled in. */
  options: Record<string, unknown>;
  /** What the file holds, such as `uastc-4x4-unorm-srgb`. A JSON result has none. */
  format?: string;
  backend: BackendName;
  warnings: Warning[];
  /** Milliseconds in each stage that ran: plan, decode, compute, verify, encode. */
  timings: Record<string, number>;
  levels: LevelInfo[];
  /** What the operation measured. */
  figures: Record<string, unknown>;
  verify?: VerifyReport;
}

/** Other options under which a candidate passes. */
export interface Alternative {
  options: Record<string, string>;
  message: string;
}

/** Where one layer of one level differs from the oracle. */
export interface Difference {
  level: number;
  layer: number;
  /** Black: equal. Blue: different, but accepted. Red, and yellower with the error: a mismatch. */
  png: Uint8Array;
}

/** The answer of `verify`. */
export interface Verification extends VerifyReport, Pick<Report, 'op' | 'recipe' | 'options' | 'warnings'> {
  /** What made the texels that were judged. */
  backend: BackendName | 'candidate';
  /** SHA-256 over the texels and blocks that were judged, in hex. Absent when none were. */
  digest?: string;
  /** Of a compressed candidate against the oracle's levels, in dB. Null where nothing was lost. */
  psnrByLevel?: (number | null)[];
  /** For a candidate that fails: the smallest changes of options under which it passes. */
  alternatives: Alternative[];
  difference?: Difference;
}
