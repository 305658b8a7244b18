// What the resampling kernels share: their parameters, and the walk over a band's texels.

import { Format, FORMAT_BYTES } from '../shared/texel.as';
import { dest, params, scratch, source } from '../shared/window.as';

/** The options and the first level. The CPU makes one level a pass. */
@unmanaged
export class Resample {
  levelCount: u32;
  alphaWeighted: u32;
  flags: u32;
  rings: u32;
  width: u32;
  height: u32;
  sourceWidth: u32;
  sourceHeight: u32;
  columnTaps: u32;
  rowTaps: u32;
  firstColumnTap: u32;
  firstRowTap: u32;
  offset: u32;
  totalWeight: u32;
  inverseTotal: f32;
}

@unmanaged
class Tap {
  index: u32;
  weight: i32;
}

export function tapAt(taps: usize, number: u32): Tap {
  return changetype<Tap>(taps + (number << 3));
}

/** Where the unpacked texel of two taps is. */
export function unpackedAt(pass: Resample, column: Tap, row: Tap): usize {
  return scratch + ((row.index * pass.sourceWidth + column.index) << 4);
}

/** Unpacks each source channel once, to 32 bits, then has `reduce` make each texel from its taps. */
export function resample(
  unpack: (format: Format, pass: Resample, texel: usize, into: usize) => void,
  reduce: (format: Format, pass: Resample, columns: usize, rows: usize, out: usize) => void,
): void {
  const format = changetype<Format>(params);
  const destFormat = changetype<Format>(params + FORMAT_BYTES);
  const pass = changetype<Resample>(params + 2 * FORMAT_BYTES);
  const texels = pass.sourceWidth * pass.sourceHeight;
  for (let index: u32 = 0; index < texels; index++) {
    unpack(format, pass, source + index * format.bytes, scratch + (index << 4));
  }
  let out = dest + pass.offset;
  for (let y: u32 = 0; y < pass.height; y++) {
    const rows = params + ((pass.firstRowTap + y * pass.rowTaps) << 3);
    for (let x: u32 = 0; x < pass.width; x++, out += destFormat.bytes) {
      reduce(destFormat, pass, params + ((pass.firstColumnTap + x * pass.columnTaps) << 3), rows, out);
    }
  }
}
