// The exact weighted mean of normalized, sRGB and integer texels, one channel of a tile at a time.

import { unitsToSrgb } from '../shared/srgb-units.as';
import { fieldMask, lowestUnits, zeroUnits } from '../shared/texel.as';
import { Format, ResampleParams, SRGB, SRGB_FULL_SCALE } from '../structs.as.generated';
import {
  decodeSrgb,
  gatherWords,
  multiply,
  planeBytes,
  toCoverage,
  toFloats,
  toRangeKeys,
  unpackUnits,
} from './planes.as';
import { EXACT_BITS, leastInTile, sumTile } from './separable.as';
import { forEachTile, Tile, TILE_TEXELS } from './tile.as';

// What is known of each output texel, in `tile.results`. The first three are i64, and a range is two u16.
const SUMS: u32 = 0;
const SUMS_BY_ALPHA: u32 = 8 * TILE_TEXELS;
const ALPHA_TOTALS: u32 = 16 * TILE_TEXELS;
const FLOAT_SUMS: u32 = 24 * TILE_TEXELS;
const ALPHA_RANGES: u32 = 32 * TILE_TEXELS;
const RANGES: u32 = 36 * TILE_TEXELS;

// The planes in `tile.unpacked`. The last has room for float64.
const WORDS = 0;
const UNITS = 1;
const COVERAGE = 2;
const TERMS = 3;

function planeAt(tile: Tile, plane: u32): usize {
  return tile.unpacked + plane * planeBytes(tile);
}

/** Values of more than EXACT_BITS are summed in two parts. */
function sumPlane(tile: Tile, plane: u32, bits: u32, result: u32): void {
  const floats = tile.results + FLOAT_SUMS;
  const sums = tile.results + result;
  const bytes = (tile.columns.size * tile.rows.size) << 3;
  for (let shift: u32 = 0; shift < bits; shift += EXACT_BITS) {
    toFloats(tile, planeAt(tile, plane), shift, min(bits - shift, EXACT_BITS), planeAt(tile, TERMS));
    sumTile(tile, planeAt(tile, TERMS), floats);
    for (let at: u32 = 0; at < bytes; at += 8) {
      const part = <i64>load<f64>(floats + at);
      store<i64>(sums + at, shift === 0 ? part : load<i64>(sums + at) + (part << shift));
    }
  }
}

function fillSums(tile: Tile, sum: i64): void {
  const first = tile.results + SUMS;
  const end = first + ((tile.columns.size * tile.rows.size) << 3);
  for (let at = first; at < end; at += 8) store<i64>(at, sum);
}

function findRanges(tile: Tile, plane: u32, coverage: usize, result: u32): void {
  toRangeKeys(tile, planeAt(tile, plane), coverage, planeAt(tile, TERMS));
  leastInTile(tile, planeAt(tile, TERMS), tile.results + result);
}

function lowOf(range: usize): u32 {
  return load<u16>(range);
}

function highOf(range: usize): u32 {
  return <u32>load<u16>(range, 2) ^ 0xffff;
}

function storeField(at: usize, bits: u32, shift: u32, field: u32): void {
  if (bits === 8) store<u8>(at, field);
  else if (bits === 16) store<u16>(at, field);
  else if (bits === 32) store<u32>(at, field);
  else store<u32>(at, (load<u32>(at) & ~(((1 << bits) - 1) << shift)) | (field << shift));
}

/** Turns the channel's sums into its fields of the tile's texels. */
function storeMeans(options: ResampleParams, tile: Tile, channel: u32, encoded: bool, byAlpha: bool): void {
  const format = options.dest;
  const bits = format.bits[channel];
  const shift = format.offsets[channel] & 7;
  const texelBytes = format.bytes;
  const zero = zeroUnits(format, channel);
  const lowest = <i64>lowestUnits(format);
  const highest = <i64>(encoded ? SRGB_FULL_SCALE : fieldMask(format, channel));
  const plainTotal = <i64>options.levels[0].totalWeight;
  const results = tile.results;
  for (let y: u32 = 0, texel: u32 = 0; y < tile.rows.size; y++) {
    let out = tile.out + y * tile.outPitch + (format.offsets[channel] >> 3);
    for (const end = texel + tile.columns.size; texel < end; texel++, out += texelBytes) {
      const sums = results + (texel << 3);
      const ranges = results + (texel << 2);
      let sum = load<i64>(sums, SUMS);
      let total = plainTotal;
      const uneven = byAlpha && lowOf(ranges + ALPHA_RANGES) < highOf(ranges + ALPHA_RANGES);
      if (uneven && load<i64>(sums, ALPHA_TOTALS) > 0) {
        sum = load<i64>(sums, SUMS_BY_ALPHA);
        total = load<i64>(sums, ALPHA_TOTALS);
      }
      sum = max<i64>(sum, 0);
      let mean = (total & (total - 1)) === 0 ? sum >> ctz(total) : sum / total;
      // Ties go to even. sRGB colour is rounded down instead: its table does the rounding.
      if (!encoded) mean += <i64>(2 * (sum - mean * total) + (mean & 1) > total);
      let units = <u32>min(max(mean, lowest), highest);
      if (encoded) units = unitsToSrgb(units);
      if (uneven) units = min(max(units, lowOf(ranges + RANGES)), highOf(ranges + RANGES));
      inline.always(storeField(out, bits, shift, units ^ zero));
    }
  }
}

function makeTile(options: ResampleParams, tile: Tile): void {
  const format = options.format;
  const units = planeAt(tile, UNITS);
  const coverage = planeAt(tile, COVERAGE);
  let gathered = -1;
  let byAlpha = false;
  // Alpha comes first, since colour is weighted by it only in a tile where it varies.
  for (let channel = <i32>format.channels - 1; channel >= 0; channel--) {
    const offset = <i32>(format.offsets[channel] >> 5) << 2;
    if (offset !== gathered) gatherWords(tile, (gathered = offset), planeAt(tile, WORDS));
    const varies = unpackUnits(tile, format, channel, planeAt(tile, WORDS), units);
    // Colour is held to the range of the colours that show.
    if (byAlpha) findRanges(tile, UNITS, coverage, RANGES);

    const encoded = format.encoding === SRGB && channel < 3;
    const bits = encoded ? 32 - clz(SRGB_FULL_SCALE) : format.bits[channel];
    if (encoded) decodeSrgb(tile, units);
    if (varies) sumPlane(tile, UNITS, bits, SUMS);
    else fillSums(tile, <i64>load<u32>(units) * options.levels[0].totalWeight);
    if (byAlpha) {
      multiply(tile, units, coverage);
      sumPlane(tile, UNITS, bits + format.bits[3], SUMS_BY_ALPHA);
    }
    storeMeans(options, tile, channel, encoded, byAlpha);

    if (channel === 3 && varies && options.alphaWeighted) {
      byAlpha = true;
      toCoverage(tile, units, zeroUnits(format, 3), coverage);
      findRanges(tile, COVERAGE, 0, ALPHA_RANGES);
      sumPlane(tile, COVERAGE, format.bits[3], ALPHA_TOTALS);
    }
  }
}

export function resampleUnits(): void {
  forEachTile(makeTile);
}
