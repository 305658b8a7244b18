// The scale on which two textures are measured, and how each one's stored values get there.

import type { Role } from '../../core/operations/shared-options.ts';

/** Light is measured as log2(1 + light / this): in stops, down to the least normal half. */
export const DARKEST_LIGHT = 2 ** -14;
/** From there to the largest half. */
export const STOPS = 30;

export interface Reading {
  /** `srgb` encodes light, to meet the other's codes. `signed` moves a normal from −1 to 1 to between 0 and 1. */
  curve: 'none' | 'srgb' | 'log' | 'signed';
  /** Straight colour is multiplied by alpha, to meet the other's. `encoded`: it is sRGB codes, and light is multiplied. */
  multiply?: 'encoded' | 'linear';
  /** Its bottom row comes first. */
  bottomUp: boolean;
}

export interface Scale {
  role: Role;
  unit: 'codes' | 'stops' | 'values';
  /** What a value of 1 becomes. Without it, codes are taken as they are. */
  one?: number;
  /** The range of each channel that is compared. */
  peaks: number[];
  readings: Reading[];
}
