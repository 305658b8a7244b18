// 2×2 steps of the 8-bit RGBA formats, several levels a band.

import { dest, params, source } from '../shared/memory.as';
import { HalveParams } from '../structs.as.generated';
import { srgb8Row } from './halve-srgb8.as';
import { unorm8Row } from './halve-unorm8.as';

/** Makes `width` texels from two rows. `next` is the distance to a texel's right neighbour: 4, or 0. */
type RowKernel = (upper: usize, lower: usize, out: usize, width: u32, next: usize) => void;

function halve(row: RowKernel): void {
  const options = changetype<HalveParams>(params);
  let from = source;
  let fromWidth = options.sourceSize.x;
  let fromHeight = options.sourceSize.y;
  for (let level: u32 = 0; level < options.levelCount; level++) {
    const width = options.levels[level].size.x;
    const height = options.levels[level].size.y;
    const to = dest + options.levels[level].offset;
    // A level that is one texel wide or high stands in for its own missing neighbours.
    const below = fromHeight > 1 ? fromWidth << 2 : 0;
    for (let y: u32 = 0; y < height; y++) {
      const upper = from + ((y * fromWidth) << 3);
      row(upper, upper + below, to + ((y * width) << 2), width, fromWidth > 1 ? 4 : 0);
    }
    from = to;
    fromWidth = width;
    fromHeight = height;
  }
}

export function halveUnorm8(): void {
  halve(unorm8Row);
}

export function halveSrgb8(): void {
  halve(srgb8Row);
}
