// The exact weighted mean of normalized, sRGB and integer texels, one channel of a tile at a time.

import { source, word } from '../shared/memory.as';
import { fieldMask, loadUnits, lowestUnits, zeroUnits } from '../shared/texel.as';
import { Format, ResampleParams, SRGB, SRGB_FULL_SCALE } from '../structs.as.generated';
import {
  encodeSrgb,
  fillWords,
  floatMeans,
  holdToRanges,
  packField,
  Rounding,
  scatterWords,
  texelCount,
  wideMeans,
} from './means.as';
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

// The planes in `tile.unpacked`. The last has room for float64.
const WORDS = 0;
const UNITS = 1;
const COVERAGE = 2;
const TERMS = 3;

// The arrays in `tile.results`, by the bytes a texel that come before them.
const FLOAT_SUMS = 0;
const SUMS = 8;
const TOTALS = 16;
const MEANS = 24;
const PACKED = 28;
const RANGES = 32;
const ALPHA_RANGES = 36;

const ROUNDING = memory.data(16, 16);

function plane(tile: Tile, number: u32): usize {
  return tile.unpacked + number * planeBytes(tile);
}

function result(tile: Tile, start: u32): usize {
  return tile.results + start * TILE_TEXELS;
}

/** Fills FLOAT_SUMS, from EXACT_BITS of a plane. */
function sumPart(tile: Tile, number: u32, shift: u32): void {
  toFloats(tile, plane(tile, number), shift, plane(tile, TERMS));
  sumTile(tile, plane(tile, TERMS), result(tile, FLOAT_SUMS));
}

/** The sums of a plane as i64, whatever its bits. */
function sumWide(tile: Tile, number: u32, bits: u32, sums: usize): void {
  const parts = result(tile, FLOAT_SUMS);
  const bytes = texelCount(tile) << 3;
  for (let shift: u32 = 0; shift < bits; shift += EXACT_BITS) {
    sumPart(tile, number, shift);
    for (let at: u32 = 0; at < bytes; at += 8) {
      const part = <i64>load<f64>(parts + at);
      store<i64>(sums + at, shift === 0 ? part : load<i64>(sums + at) + (part << shift));
    }
  }
}

function findRanges(tile: Tile, number: u32, coverage: usize, ranges: usize): void {
  toRangeKeys(tile, plane(tile, number), coverage, plane(tile, TERMS));
  leastInTile(tile, plane(tile, TERMS), ranges);
}

/** Fills COVERAGE, ALPHA_RANGES and TOTALS from the units of alpha. Says whether every total is above 0. */
function weighAlpha(format: Format, tile: Tile): bool {
  const totals = result(tile, TOTALS);
  toCoverage(tile, plane(tile, UNITS), zeroUnits(format, 3), plane(tile, COVERAGE));
  findRanges(tile, COVERAGE, 0, result(tile, ALPHA_RANGES));
  sumWide(tile, COVERAGE, format.bits[3], totals);
  for (let at = texelCount(tile) << 3; at > 0; at -= 8) if (load<i64>(totals + at - 8) <= 0) return false;
  return true;
}

/** Fills MEANS from UNITS. */
function plainMeans(tile: Tile, bits: u32, total: u32, rounding: Rounding): void {
  if (bits <= EXACT_BITS) {
    sumPart(tile, UNITS, 0);
    floatMeans(tile, result(tile, FLOAT_SUMS), total, rounding, result(tile, MEANS));
  } else {
    // These are integers, which alpha never weights.
    const totals = result(tile, TOTALS);
    for (let at: u32 = 0; at < texelCount(tile); at++) store<i64>(totals + (at << 3), total);
    sumWide(tile, UNITS, bits, result(tile, SUMS));
    wideMeans(tile, result(tile, SUMS), totals, rounding, result(tile, MEANS));
  }
}

/** Fills MEANS with the channel's units, or its codes if it is encoded. `byAlpha` needs `weighAlpha` to have run. */
function channelMeans(options: ResampleParams, tile: Tile, channel: u32, byAlpha: bool, allShow: bool): void {
  const format = options.format;
  const units = plane(tile, UNITS);
  const means = result(tile, MEANS);
  const encoded = format.encoding === SRGB && channel < 3;
  const rounding = changetype<Rounding>(ROUNDING);
  rounding.down = encoded;
  rounding.lowest = lowestUnits(format);
  rounding.highest = encoded ? SRGB_FULL_SCALE : fieldMask(format, channel);
  const bits = 32 - clz(rounding.highest);

  if (byAlpha || !encoded) unpackUnits(tile, format, channel, plane(tile, WORDS), units);
  if (byAlpha) findRanges(tile, UNITS, plane(tile, COVERAGE), result(tile, RANGES));
  if (encoded) decodeSrgb(tile, plane(tile, WORDS) + (format.offsets[channel] >> 3), units);
  // The plain mean stands where alpha leaves no weight. Where alpha is even, the two are the same.
  if (!byAlpha || !allShow) plainMeans(tile, bits, options.levels[0].totalWeight, rounding);
  if (byAlpha) {
    multiply(tile, units, plane(tile, COVERAGE));
    sumWide(tile, UNITS, bits + format.bits[3], result(tile, SUMS));
    wideMeans(tile, result(tile, SUMS), result(tile, TOTALS), rounding, means);
  }
  if (encoded) encodeSrgb(tile, means);
  if (byAlpha) holdToRanges(tile, result(tile, RANGES), result(tile, ALPHA_RANGES), means);
}

/** A word of the texels at a time, from the last: colour is weighted only in a tile whose alpha has been seen to vary. */
function makeTile(options: ResampleParams, tile: Tile): void {
  const format = options.format;
  const firstTexel = source + word(tile.rows.offsets, 0) + word(tile.columns.offsets, 0);
  let byAlpha = false;
  let allShow = false;
  let channel = <i32>format.channels - 1;
  while (channel >= 0) {
    const number = format.offsets[channel] >> 5;
    const differences = gatherWords(tile, number << 2, plane(tile, WORDS));
    fillWords(tile, 0, result(tile, PACKED));
    for (; channel >= 0 && format.offsets[channel] >> 5 === number; channel--) {
      const shift = format.offsets[channel] & 31;
      const varies = ((differences >> shift) & fieldMask(format, channel)) !== 0;
      if (varies) channelMeans(options, tile, channel, byAlpha, allShow);
      else fillWords(tile, loadUnits(format, firstTexel, channel), result(tile, MEANS));
      packField(tile, result(tile, MEANS), zeroUnits(format, channel), shift, result(tile, PACKED));
      if (channel === 3 && varies && options.alphaWeighted) {
        byAlpha = true;
        allShow = weighAlpha(format, tile);
      }
    }
    scatterWords(tile, result(tile, PACKED), format.bytes, number << 2);
  }
}

export function resampleUnits(): void {
  forEachTile(makeTile);
}
