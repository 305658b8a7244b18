// The transfer function of IEC 61966-2-1.

import { powerTable, raised } from './powers.ts';

export function srgbToLinear(encoded: number): number {
  return encoded <= 0.04045 ? encoded / 12.92 : ((encoded + 0.055) / 1.055) ** 2.4;
}

const INVERSE = powerTable(1 / 2.4);

export function linearToSrgb(linear: number): number {
  return linear <= 0.0031308 ? linear * 12.92 : 1.055 * raised(INVERSE, linear) - 0.055;
}

const tables = new Map<number, Float64Array>();

/** The light of each code from 0 to `highest`. */
export function lightOfCodes(highest: number): Float64Array {
  if (!tables.has(highest))
    tables.set(
      highest,
      new Float64Array(highest + 1).map((_, code) => srgbToLinear(code / highest)),
    );
  return tables.get(highest)!;
}
