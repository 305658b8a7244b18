// Kernels never evaluate the sRGB curve: `pow` differs between devices, and tables do not.

import { SRGB_FULL_SCALE } from '../structs.generated.ts';
import { floatBits, once, remembered } from './pass.ts';

const BUCKET = 1024;

export function srgbLight(encoded: number): number {
  return encoded <= 0.04045 ? encoded / 12.92 : Math.pow((encoded + 0.055) / 1.055, 2.4);
}

/** The fewest units that round to `code + 1`. A tie goes to the even code. */
function threshold(code: number): number {
  if (code < 10) return 1270 * code + 635 + (code % 2 === 0 ? 1 : 0);
  return code < 255 ? Math.ceil(srgbLight((code + 0.5) / 255) * SRGB_FULL_SCALE) : Infinity;
}

/**
 * 256 words of units by code, a word for each of 4096 buckets of 1024 units, then each code's threshold. A bucket
 * holds at most one threshold, so the code of `u` is `(table[256 + (u >> 10)] + (u & 1023)) >> 10`. That suits a
 * CPU; a GPU is quicker to estimate the code and compare with one threshold.
 */
export const srgbUnitsTable = once((): Uint32Array => {
  const units = new Uint32Array(256 + 4096 + 256);
  for (let code = 0; code < 256; code++) units[code] = Math.round(srgbLight(code / 255) * SRGB_FULL_SCALE);
  for (let code = 0; code < 256; code++)
    units[256 + 4096 + code] = Math.min(threshold(code), SRGB_FULL_SCALE + 1);
  let code = 0;
  let next = threshold(0);
  for (let bucket = 0; bucket < 4096; bucket++) {
    if (next <= bucket * BUCKET) next = threshold(++code);
    units[256 + bucket] = code * BUCKET + Math.max(0, (bucket + 1) * BUCKET - next);
  }
  return units;
});

/**
 * Float32 bits: the least value that rounds to each 8-bit code (256 words), the value of each 8-bit code
 * (256 words), then the value of each code of `bits` bits.
 */
export const srgbFloatTable = remembered((bits: number): Uint32Array => {
  const table = new Uint32Array(512 + 2 ** bits);
  const values = new Float32Array(table.buffer);
  for (let code = 1; code < 256; code++) {
    const boundary = srgbLight((code - 0.5) / 255);
    table[code] = floatBits(boundary) + (Math.fround(boundary) < boundary ? 1 : 0);
    values[256 + code] = srgbLight(code / 255);
  }
  const last = 2 ** bits - 1;
  for (let code = 0; code <= last; code++) values[512 + code] = srgbLight(code / last);
  return table;
});
