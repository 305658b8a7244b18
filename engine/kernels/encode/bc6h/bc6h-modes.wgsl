// What each of BC6H's modes can make of a pair of endpoints for each subset, and the bits of a block.
// The table has the modes' layouts after the partitions: see bc6h-modes.ts.

const BC6H_MODES: u32 = 14;
// The modes from this one on have two subsets.
const FIRST_PARTITIONED_MODE: u32 = 4;
const LAYOUTS_START: u32 = 384;
// A mode's number and the length of that, then the source of each bit.
const LAYOUT_WORDS: u32 = 80;

// In codes, or in halves. With one subset, the second is not read.
struct Subsets {
  first: Endpoints,
  second: Endpoints,
}

fn is_signed() -> bool {
  return params.block.least < 0;
}

// A mode is the bits of each channel's differences from the first endpoint, then the bits of that endpoint. Where they
// are the same, it stores no differences.
fn has_deltas(mode: vec4i) -> bool {
  return mode.x < mode.w;
}

fn largest_code(mode: vec4i) -> i32 {
  return (1 << u32(mode.w - i32(is_signed()))) - 1;
}

// The format interpolates 16-bit values, and scales the result by 31/64, or by 31/32 if it is signed.
fn half_of(values: vec4i) -> vec4i {
  return sign(values) * ((31 * abs(values)) >> vec4(6u - u32(is_signed())));
}

fn quantized(mode: vec4i, halves: vec4i) -> vec4i {
  let values = vec4i(((vec4u(abs(halves)) << vec4(6u - u32(is_signed()))) + 30u) / 31u);
  return sign(halves) * (values >> vec4(u32(16 - mode.w)));
}

fn unquantized(mode: vec4i, codes: vec4i) -> vec4i {
  let middle = ((2 * abs(codes) + 1) << vec4(u32(16 - mode.w))) >> vec4(1u);
  let top = vec4(select(0xffff, 0x7fff, is_signed()));
  return sign(codes) * select(middle, top, abs(codes) == vec4(largest_code(mode)));
}

// The nearest codes that the mode can store beside those of the first endpoint.
fn within_reach(mode: vec4i, base: vec4i, codes: vec4i) -> vec4i {
  let reach = vec4(select(vec3(0xffff), vec3(1) << vec3u(mode.xyz - 1), has_deltas(mode)), 1);
  let largest = vec4(largest_code(mode));
  return clamp(codes, max(base - reach, -largest * i32(is_signed())), min(base + reach - 1, largest));
}

fn storable(mode: vec4i, codes: Subsets) -> Subsets {
  let base = within_reach(mode, codes.first.first, codes.first.first);
  return Subsets(
    Endpoints(base, within_reach(mode, base, codes.first.second)),
    Endpoints(within_reach(mode, base, codes.second.first), within_reach(mode, base, codes.second.second)),
  );
}

fn nearest_codes(mode: vec4i, halves: Subsets) -> Subsets {
  return storable(mode, Subsets(
    Endpoints(quantized(mode, halves.first.first), quantized(mode, halves.first.second)),
    Endpoints(quantized(mode, halves.second.first), quantized(mode, halves.second.second)),
  ));
}

fn put_bc6h_endpoints(place: u32, codes: Subsets) {
  let mode = params.modes[place];
  let base = codes.first.first * i32(has_deltas(mode));
  let second = codes.second;
  let fields = array(codes.first.first, codes.first.second - base, second.first - base, second.second - base);
  let layout_at = LAYOUTS_START + LAYOUT_WORDS * place;
  let number_bits = table[layout_at + 1u];
  put(table[layout_at], number_bits);
  for (var bit = number_bits; bit < select(65u, 77u, place >= FIRST_PARTITIONED_MODE); bit++) {
    let from_bit = table[layout_at + bit];
    put(u32(fields[from_bit >> 6u][(from_bit >> 4u) & 3u]) >> (from_bit & 15u), 1u);
  }
}
