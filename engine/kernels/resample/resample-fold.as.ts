// Minimum and maximum of any format, as the minimum of unsigned keys. A channel that keeps its maximum has
// its keys inverted. NaN has the least key, so it wins.

import { loadFloat, setValue, storeFloats } from '../shared/floats.as';
import { word } from '../shared/memory.as';
import { loadUnits, setField, storeTexel, zeroUnits } from '../shared/texel.as';
import { isFloatFormat } from '../shared/values.as';
import { Format, ResampleParams } from '../structs.as.generated';
import { resampleTile, unpackedRow } from './resample.as';
import { forEachTile, tapAt, Tile } from './tile.as';

const SIGN: u32 = 0x80000000;

function inversion(options: ResampleParams, channel: u32): u32 {
  return 0 - ((options.maxChannels >> channel) & 1);
}

function keyOf(format: Format, options: ResampleParams, texel: usize, channel: u32): u32 {
  if (!isFloatFormat(format)) return loadUnits(format, texel, channel) ^ inversion(options, channel);
  const value = loadFloat(format, texel, channel);
  const bits = reinterpret<u32>(value);
  return isNaN(value) ? 0 : (bits >= SIGN ? ~bits : bits | SIGN) ^ inversion(options, channel);
}

function unpack(format: Format, options: ResampleParams, texel: usize, into: usize): void {
  for (let channel: u32 = 0; channel < format.channels; channel++) {
    store<u32>(into + (channel << 2), keyOf(format, options, texel, channel));
  }
}

function reduce(options: ResampleParams, tile: Tile, columns: usize, rows: usize, out: usize): void {
  const format = options.dest;
  for (let channel: u32 = 0; channel < format.channels; channel++) {
    let least: u32 = ~0;
    for (let j: u32 = 0; j < tile.rows.tapCount; j++) {
      const row = tapAt(rows, j);
      for (let i: u32 = 0; i < tile.columns.tapCount; i++) {
        const column = tapAt(columns, i);
        if (row.weight * column.weight !== 0)
          least = min(least, word(unpackedRow(tile, row.index) + (column.index << 4), channel));
      }
    }
    const ordered = least ^ inversion(options, channel);
    if (isFloatFormat(format))
      setValue(channel, reinterpret<f32>(ordered >= SIGN ? ordered ^ SIGN : ~ordered));
    else setField(channel, ordered ^ zeroUnits(format, channel));
  }
  if (isFloatFormat(format)) storeFloats(format, out, 0);
  else storeTexel(format, out);
}

export function resampleFold(): void {
  forEachTile((options, tile) => resampleTile(options, tile, unpack, reduce));
}
