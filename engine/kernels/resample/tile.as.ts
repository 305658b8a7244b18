// A band is made in tiles, so that what a tile unpacks and sums stays in a core's cache.

import { dest, params, scratch, source, word } from '../shared/memory.as';
import { ResampleParams, ResampleWithTaps } from '../structs.as.generated';

/** In output texels. `tileBytes` in resample-params.ts counts on these sizes, and on what `forEachTile` reserves. */
const TILE_WIDTH: u32 = 64;
const TILE_HEIGHT: u32 = 32;
export const TILE_TEXELS: u32 = TILE_WIDTH * TILE_HEIGHT;

/** Sums are made this many at a time. */
export const RUN: u32 = 8;

export function inWholeRuns(count: u32): u32 {
  return (count + RUN - 1) & ~(RUN - 1);
}

@unmanaged
class Tap {
  /** Among the tile's source columns or rows. */
  index: u32;
  weight: i32;
  floatWeight: f64;
}

export const TAP_BYTES: u32 = 16;

export function tapAt(taps: usize, number: u32): Tap {
  return changetype<Tap>(taps + number * TAP_BYTES);
}

/** The columns of a tile, or its rows. */
@unmanaged
export class Axis {
  size: u32;
  /** `tapCount` taps for each of the `size` outputs. */
  taps: usize;
  tapCount: u32;
  /** Where each column or row that the taps name is in the source, in bytes. The last fills its run. */
  offsets: usize;
  sourceSize: u32;

  tapsOf(output: u32): usize {
    return this.taps + output * this.tapCount * TAP_BYTES;
  }
}

@unmanaged
export class Tile {
  columns: Axis;
  rows: Axis;
  /** Its first texel in the destination, and the bytes from one row to the next. */
  out: usize;
  outPitch: u32;
  /** 20 bytes for each source texel. */
  unpacked: usize;
  /** 8 bytes for each source column of each output row. */
  between: usize;
  /** 40 bytes for each of TILE_TEXELS. */
  results: usize;
  /** Where the build without SIMD may keep vectors. */
  vectors: usize;
}

const TILE = memory.data(32, 16);
const COLUMNS = memory.data(32, 16);
const ROWS = memory.data(32, 16);

let free: usize = 0;

function reserve(bytes: u32): usize {
  const start = free;
  free += (bytes + 15) & ~15;
  return start;
}

/** Returns the most source columns or rows that a tile can have. */
function reserveAxis(axis: Axis, size: u32, tapCount: u32, sourceSize: u32): u32 {
  const most = inWholeRuns(min(size * tapCount, sourceSize));
  axis.tapCount = tapCount;
  axis.taps = reserve(size * tapCount * TAP_BYTES);
  axis.offsets = reserve(most << 2);
  return most;
}

/** Takes the taps of `size` outputs from a `TapTable`'s pairs, and numbers the source indices as they turn up. */
function cutAxis(axis: Axis, pairs: usize, size: u32, pitch: u32, numbers: usize): void {
  const offsets = axis.offsets;
  let count: u32 = 0;
  for (let at: u32 = 0; at < size * axis.tapCount; at++) {
    const index = word(pairs, 2 * at);
    // `numbers` is never cleared, so an entry counts only if `offsets` bears it out.
    let number = word(numbers, index);
    if (number >= count || word(offsets, number) !== index * pitch) {
      number = count++;
      store<u32>(numbers + (index << 2), number);
      store<u32>(offsets + (number << 2), index * pitch);
    }
    const tap = tapAt(axis.taps, at);
    tap.index = number;
    tap.weight = word(pairs, 2 * at + 1);
    tap.floatWeight = tap.weight;
  }
  for (let at = count; at < inWholeRuns(count); at++)
    store<u32>(offsets + (at << 2), word(offsets, count - 1));
  axis.size = size;
  axis.sourceSize = count;
}

/** The CPU makes one level a pass. */
export function forEachTile(make: (options: ResampleParams, tile: Tile) => void): void {
  const taps = changetype<ResampleWithTaps>(params).taps;
  const options = changetype<ResampleWithTaps>(params).params;
  const level = options.levels[0];
  const tile = changetype<Tile>(TILE);
  tile.columns = changetype<Axis>(COLUMNS);
  tile.rows = changetype<Axis>(ROWS);
  tile.outPitch = level.size.x * options.dest.bytes;

  free = scratch;
  const numbers = reserve(max(level.sourceSize.x, level.sourceSize.y) << 2);
  const mostColumns = reserveAxis(tile.columns, TILE_WIDTH, level.tapCounts.x, level.sourceSize.x);
  const mostRows = reserveAxis(tile.rows, TILE_HEIGHT, level.tapCounts.y, level.sourceSize.y);
  tile.results = reserve(40 * TILE_TEXELS);
  tile.between = reserve(8 * mostColumns * TILE_HEIGHT);
  tile.unpacked = reserve(20 * mostColumns * mostRows);

  const texelBytes = options.format.bytes;
  tile.vectors = source + level.sourceSize.x * level.sourceSize.y * texelBytes;
  for (let y: u32 = 0; y < level.size.y; y += TILE_HEIGHT) {
    const rows = changetype<usize>(taps[level.firstTaps.y + y * level.tapCounts.y]);
    cutAxis(tile.rows, rows, min(TILE_HEIGHT, level.size.y - y), level.sourceSize.x * texelBytes, numbers);
    for (let x: u32 = 0; x < level.size.x; x += TILE_WIDTH) {
      const columns = changetype<usize>(taps[level.firstTaps.x + x * level.tapCounts.x]);
      cutAxis(tile.columns, columns, min(TILE_WIDTH, level.size.x - x), texelBytes, numbers);
      tile.out = dest + level.offset + y * tile.outPitch + x * options.dest.bytes;
      make(options, tile);
    }
  }
}
