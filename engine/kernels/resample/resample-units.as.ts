// The exact weighted mean of normalized, sRGB and integer texels.

import { word } from '../shared/memory.as';
import { srgbToUnits, unitsToSrgb } from '../shared/srgb-units.as';
import { fieldMask, loadUnits, lowestUnits, setField, storeTexel, zeroUnits } from '../shared/texel.as';
import { Format, ResampleParams, SRGB, SRGB_FULL_SCALE } from '../structs.as.generated';
import { resample, tapAt, unpackedAt } from './resample.as';

/** Four 64-bit sums, then the least and the most of each colour channel. */
const SUMS = memory.data(32, 16);
const LOW = memory.data(16, 16);
const HIGH = memory.data(16, 16);

function unpack(format: Format, _options: ResampleParams, texel: usize, into: usize): void {
  for (let channel: u32 = 0; channel < format.channels; channel++) {
    const units = loadUnits(format, texel, channel);
    store<u32>(into + (channel << 2), format.encoding === SRGB && channel < 3 ? srgbToUnits(units) : units);
  }
}

/** Fills SUMS, and says whether alpha differs between the texels. */
function sumPlain(options: ResampleParams, columns: usize, rows: usize): bool {
  let red: i64 = 0;
  let green: i64 = 0;
  let blue: i64 = 0;
  let alpha: i64 = 0;
  let anyAlphaBits: u32 = 0;
  let everyAlphaBits: u32 = ~0;
  for (let j: u32 = 0; j < options.levels[0].tapCounts.y; j++) {
    const row = tapAt(rows, j);
    for (let i: u32 = 0; i < options.levels[0].tapCounts.x; i++) {
      const column = tapAt(columns, i);
      const weight = <i64>(row.weight * column.weight);
      if (weight === 0) continue;
      const texel = unpackedAt(options, column, row);
      red += weight * load<u32>(texel);
      green += weight * load<u32>(texel, 4);
      blue += weight * load<u32>(texel, 8);
      alpha += weight * load<u32>(texel, 12);
      anyAlphaBits |= load<u32>(texel, 12);
      everyAlphaBits &= load<u32>(texel, 12);
    }
  }
  store<i64>(SUMS, red);
  store<i64>(SUMS, green, 8);
  store<i64>(SUMS, blue, 16);
  store<i64>(SUMS, alpha, 24);
  return anyAlphaBits !== everyAlphaBits;
}

/** Weights one colour channel by alpha, notes the range of what shows, and returns the weights' sum. */
function sumByAlpha(format: Format, options: ResampleParams, columns: usize, rows: usize, channel: u32): i64 {
  const zero = zeroUnits(format, 3);
  let sum: i64 = 0;
  let total: i64 = 0;
  let low: u32 = ~0;
  let high: u32 = 0;
  for (let j: u32 = 0; j < options.levels[0].tapCounts.y; j++) {
    const row = tapAt(rows, j);
    for (let i: u32 = 0; i < options.levels[0].tapCounts.x; i++) {
      const column = tapAt(columns, i);
      const texel = unpackedAt(options, column, row);
      const weight = <i64>(row.weight * column.weight) * (max(word(texel, 3), zero) - zero);
      if (weight === 0) continue;
      const units = word(texel, channel);
      sum += weight * units;
      total += weight;
      low = min(low, units);
      high = max(high, units);
    }
  }
  if (total > 0) store<i64>(SUMS + (channel << 3), sum);
  store<u32>(LOW + (channel << 2), low <= high ? low : 0);
  store<u32>(HIGH + (channel << 2), low <= high ? high : ~0);
  return total;
}

function reduce(format: Format, options: ResampleParams, columns: usize, rows: usize, out: usize): void {
  const uneven = sumPlain(options, columns, rows) && options.alphaWeighted !== 0;
  for (let channel: u32 = 0; channel < format.channels; channel++) {
    const byAlpha = uneven && channel < 3;
    let total: i64 = byAlpha ? sumByAlpha(format, options, columns, rows, channel) : 0;
    if (total <= 0) total = options.levels[0].totalWeight;
    const sum = max<i64>(load<i64>(SUMS + (channel << 3)), 0);
    let mean = sum / total;
    // Ties go to even. sRGB colour is rounded down instead: its table does the rounding.
    const encoded = format.encoding === SRGB && channel < 3;
    if (!encoded) mean += <i64>(2 * (sum - mean * total) + (mean & 1) > total);
    if (byAlpha) mean = min<i64>(max<i64>(mean, word(LOW, channel)), word(HIGH, channel));
    if (encoded) mean = unitsToSrgb(<u32>min<i64>(mean, SRGB_FULL_SCALE));
    const units = <u32>min<i64>(max<i64>(mean, lowestUnits(format)), fieldMask(format, channel));
    setField(channel, units ^ zeroUnits(format, channel));
  }
  storeTexel(format, out);
}

export function resampleUnits(): void {
  resample(unpack, reduce);
}
