// PNG's row filters, a texel at a time. Each of its bytes, 8 at most, has a 16-bit lane; spare lanes hold rubbish.

const LANES: u32 = 8;

function paeth(left: v128, above: v128, corner: v128): v128 {
  const down = i16x8.sub(above, corner);
  const across = i16x8.sub(left, corner);
  const fromAbove = i16x8.abs(across);
  const fromCorner = i16x8.abs(i16x8.add(down, across));
  const other = v128.bitselect(corner, above, i16x8.gt_s(fromAbove, fromCorner));
  return v128.bitselect(other, left, i16x8.gt_s(i16x8.abs(down), i16x8.min_s(fromAbove, fromCorner)));
}

function unfilterRow(
  filter: u32,
  state: usize,
  from: usize,
  to: usize,
  width: u32,
  fromBytes: u32,
  toBytes: u32,
): void {
  const order = v128.load64_zero(state);
  const opaque = i8x16.lt_s(order, i8x16.splat(0));
  let left = i16x8.splat(0);
  let corner = left;
  for (
    let at = state + LANES, end = at + width * LANES;
    at < end;
    at += LANES, from += fromBytes, to += toBytes
  ) {
    const above = v128.load8x8_u(at);
    let guess = i16x8.splat(0);
    if (filter === 4) guess = inline.always(paeth(left, above, corner));
    else if (filter === 3) guess = i16x8.shr_u(i16x8.add(left, above), 1);
    else if (filter === 2) guess = above;
    else if (filter === 1) guess = left;
    // Adding bytes wraps as PNG does, and leaves the high half of each lane at 0.
    left = i8x16.add(v128.load8x8_u(from), guess);
    corner = above;
    const stored = i8x16.narrow_i16x8_u(left, left);
    v128.store64_lane(at, stored, 0);
    v128.store64_lane(to, v128.or(i8x16.swizzle(stored, order), opaque), 0);
  }
}

/**
 * `state` holds 8 bytes that say which stored byte each byte of a texel is (255: all ones), and then the row above,
 * at 8 bytes a texel. False for an unknown filter, or without SIMD.
 */
export function unfilterPng(
  state: usize,
  from: usize,
  to: usize,
  width: u32,
  rows: u32,
  fromBytes: u32,
  toBytes: u32,
): bool {
  if (ASC_FEATURE_SIMD) {
    for (; rows > 0 && load<u8>(from) <= 4; rows--, from += 1 + width * fromBytes, to += width * toBytes) {
      const filter: u32 = load<u8>(from);
      // The two filters that take arithmetic each get a loop of their own.
      if (filter === 4) inline.always(unfilterRow(4, state, from + 1, to, width, fromBytes, toBytes));
      else if (filter === 3) inline.always(unfilterRow(3, state, from + 1, to, width, fromBytes, toBytes));
      else unfilterRow(filter, state, from + 1, to, width, fromBytes, toBytes);
    }
  }
  return rows === 0;
}
