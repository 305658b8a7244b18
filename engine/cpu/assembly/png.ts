// PNG's row filters for 8-bit RGB and RGBA, a texel at a time in 16-bit lanes.

function lanesAt(texel: usize): v128 {
  return i16x8.extend_low_i8x16_u(v128.load32_zero(texel));
}

function paeth(left: v128, above: v128, corner: v128): v128 {
  const down = i16x8.sub(above, corner);
  const across = i16x8.sub(left, corner);
  const fromAbove = i16x8.abs(across);
  const fromCorner = i16x8.abs(i16x8.add(down, across));
  const other = v128.bitselect(corner, above, i16x8.gt_s(fromAbove, fromCorner));
  return v128.bitselect(other, left, i16x8.gt_s(i16x8.abs(down), i16x8.min_s(fromAbove, fromCorner)));
}

function unfilterRow(filter: u32, from: usize, to: usize, width: u32, channels: u32): void {
  const opaque = i16x8.replace_lane(i16x8.splat(0), 3, channels === 3 ? 255 : 0);
  let left = i16x8.splat(0);
  let corner = left;
  for (const end = to + (width << 2); to < end; to += 4, from += channels) {
    const above = inline.always(lanesAt(to - (width << 2)));
    let guess = i16x8.splat(0);
    if (filter === 4) guess = inline.always(paeth(left, above, corner));
    else if (filter === 3) guess = i16x8.shr_u(i16x8.add(left, above), 1);
    else if (filter === 2) guess = above;
    else if (filter === 1) guess = left;
    // Adding bytes wraps as PNG does, and leaves the high half of each lane at 0.
    left = i8x16.add(inline.always(lanesAt(from)), guess);
    corner = above;
    const texel = v128.or(left, opaque);
    v128.store32_lane(to, i8x16.narrow_i16x8_u(texel, texel), 0);
  }
}

/** Makes RGBA rows at `to`, below the row before them. False for an unknown filter, or without SIMD. */
export function unfilterPng(from: usize, to: usize, width: u32, rows: u32, channels: u32): bool {
  if (ASC_FEATURE_SIMD) {
    for (; rows > 0 && load<u8>(from) <= 4; rows--, from += 1 + width * channels, to += width << 2) {
      unfilterRow(load<u8>(from), from + 1, to, width, channels);
    }
  }
  return rows === 0;
}
