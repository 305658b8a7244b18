// What the kernels share that make each texel from all its taps. Floats must: the order of their sums decides their bits.

import { source, word } from '../shared/memory.as';
import { Format, ResampleParams } from '../structs.as.generated';
import { Tile } from './tile.as';

/** Where a source row of the tile is, once unpacked. A texel takes 16 bytes. */
export function unpackedRow(tile: Tile, index: u32): usize {
  return tile.unpacked + ((index * tile.columns.sourceSize) << 4);
}

/** Unpacks each source channel to 32 bits, then has `reduce` make each texel from the taps of its column and its row. */
export function resampleTile(
  options: ResampleParams,
  tile: Tile,
  unpack: (format: Format, options: ResampleParams, texel: usize, into: usize) => void,
  reduce: (options: ResampleParams, tile: Tile, columns: usize, rows: usize, out: usize) => void,
): void {
  let into = tile.unpacked;
  for (let y: u32 = 0; y < tile.rows.sourceSize; y++) {
    const row = source + word(tile.rows.offsets, y);
    for (let x: u32 = 0; x < tile.columns.sourceSize; x++, into += 16) {
      // Lanes without a channel are summed too, and what was left there could be denormal, which is slow.
      store<u64>(into, 0);
      store<u64>(into, 0, 8);
      unpack(options.format, options, row + word(tile.columns.offsets, x), into);
    }
  }
  for (let y: u32 = 0; y < tile.rows.size; y++) {
    let out = tile.out + y * tile.outPitch;
    for (let x: u32 = 0; x < tile.columns.size; x++, out += options.dest.bytes)
      reduce(options, tile, tile.columns.tapsOf(x), tile.rows.tapsOf(y), out);
  }
}
