// The answer of `compare`.

import type { Warning } from './errors.ts';
import type { Role } from './operations/shared-options.ts';
import type { Extent } from './texture.ts';

export interface ChannelFigures {
  /** In dB. JSON has no Inf, so it is null where nothing differs. */
  psnr: number | null;
  /** 1 where nothing differs. */
  ssim: number;
  /** In the report's `unit`. A channel of a normal map has it in codes, or in values if both inputs are floats. */
  maxError: number;
}

export interface CompareFigures extends ChannelFigures {
  /** Of normals, in degrees. The largest is also `maxError`. */
  meanAngleError?: number;
  maxAngleError?: number;
  /** Values that are NaN or Inf in one input, and something else in the other. */
  nonFinite: number;
  /** By `r`, `g`, `b` and `a`: those that both inputs have. Alpha is left out if both are opaque. */
  channels: Record<string, ChannelFigures>;
}

export interface LevelComparison extends CompareFigures, Extent {
  level: number;
}

export interface CompareFailure {
  level: number;
  check: 'minPsnr' | 'minSsim' | 'maxError' | 'nonFinite';
  message: string;
}

/** Its own figures are over all texels of all the levels. */
export interface CompareReport extends CompareFigures {
  /** With no threshold, it passes. */
  status: 'pass' | 'fail';
  role: Role;
  unit: 'codes' | 'stops' | 'values' | 'degrees';
  /** The range of a colour channel, which PSNR and SSIM are relative to. */
  peak: number;
  levels: LevelComparison[];
  failures: CompareFailure[];
  warnings: Warning[];
  /** The layer, face or slice of one level that has its largest error. It runs from black, through red and yellow, to white at `maxError`. */
  difference?: { level: number; layer: number; maxError: number; png: Uint8Array };
}
