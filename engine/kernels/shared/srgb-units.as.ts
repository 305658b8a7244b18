// sRGB codes to linear light in 22-bit units and back, by the table that srgbUnitsTable describes.

import { lookUp, TABLE } from './memory.as';

export const BUCKETS: usize = TABLE + 4 * 256;

export function srgbToUnits(code: u32): u32 {
  return lookUp(code);
}

export function unitsToSrgb(units: u32): u32 {
  return (load<u32>((units >> 10) << 2, BUCKETS) + (units & 1023)) >> 10;
}
