// What the resampling kernels share: the loop over a band's texels. The CPU makes one level a pass.

import { dest, params, scratch, source } from '../shared/memory.as';
import { Format, ResampleParams, ResampleWithTaps } from '../structs.as.generated';

/** A pair of a `TapTable`. */
@unmanaged
class Tap {
  index: u32;
  weight: i32;
}

export function tapAt(taps: usize, number: u32): Tap {
  return changetype<Tap>(taps + (number << 3));
}

/** Where the unpacked texel of two taps is. */
export function unpackedAt(options: ResampleParams, column: Tap, row: Tap): usize {
  return scratch + ((row.index * options.levels[0].sourceSize.x + column.index) << 4);
}

/** Unpacks each source channel once, to 32 bits, then has `reduce` make each texel from its taps. */
export function resample(
  unpack: (format: Format, options: ResampleParams, texel: usize, into: usize) => void,
  reduce: (format: Format, options: ResampleParams, columns: usize, rows: usize, out: usize) => void,
): void {
  const taps = changetype<ResampleWithTaps>(params).taps;
  const options = changetype<ResampleWithTaps>(params).params;
  const format = options.format;
  const level = options.levels[0];
  const texels = level.sourceSize.x * level.sourceSize.y;
  for (let index: u32 = 0; index < texels; index++) {
    unpack(format, options, source + index * format.bytes, scratch + (index << 4));
  }
  let out = dest + level.offset;
  for (let y: u32 = 0; y < level.size.y; y++) {
    const rows = changetype<usize>(taps[level.firstTaps.y + y * level.tapCounts.y]);
    for (let x: u32 = 0; x < level.size.x; x++, out += options.dest.bytes) {
      const columns = changetype<usize>(taps[level.firstTaps.x + x * level.tapCounts.x]);
      reduce(options.dest, options, columns, rows, out);
    }
  }
}
