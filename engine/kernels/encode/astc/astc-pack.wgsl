// The bits of a block, and what they decode to.

const VOID_EXTENT: u32 = 0xfffffdfc;
// The numbers that the specification gives the endpoint modes, a nibble each.
const OPAQUE_MODE_NUMBERS: u32 = 0x9860;
const ALPHA_MODE_NUMBERS: u32 = 0xdca4;

// In one subset.
fn endpoint_values() -> u32 {
  return 2u * (min(candidate.endpoint_mode, DIRECT_ENDS) + select(2u, 1u, opaque));
}

// A subset stores each channel's two values in turn, or a colour and then its scale. Alpha comes last.
fn endpoint_code(subset: u32, at: u32) -> u32 {
  let is_alpha = !opaque && at + 2u >= endpoint_values();
  let is_scaled = candidate.endpoint_mode == SCALED_ENDS && !is_alpha;
  let channel = select(select(at / 2u, at % 3u, is_scaled), 3u, is_alpha);
  return unpack4xU8(candidate.stored[subset][select(at % 2u, u32(at < 3u), is_scaled)])[channel];
}

fn code_at(of_weights: bool, at: u32) -> u32 {
  if of_weights {
    return table[weight_quantizer(candidate.mode) + u32(weight_at(at))] >> 16u;
  }
  return endpoint_code(at / endpoint_values(), at % endpoint_values());
}

// Integer sequence encoding: the digits of a group share some bits, which are spread between its codes' own.
// Returns how many bits it put.
fn put_sequence(of_weights: bool, range: AstcRange, count: u32) -> u32 {
  let size = select(3u, 5u, range.base == 3u);
  let together = select(select(7u, 8u, range.base == 3u), 0u, range.base == 1u);
  for (var first = 0u; first < count; first += size) {
    let own = min(size, count - first);
    var digits = 0u;
    for (var at = own; at > 0u; at--) {
      digits = digits * range.base + (code_at(of_weights, first + at - 1u) >> range.bits);
    }
    let packed = table[select(params.tables.quints, params.tables.trits, range.base == 3u) + digits];
    for (var at = 0u; at < own; at++) {
      let piece = (together * vec2(at, at + 1u) + size - 1u) / size;
      put(code_at(of_weights, first + at), range.bits);
      put(packed >> piece.x, piece.y - piece.x);
    }
  }
  return count * range.bits + (together * count + size - 1u) / size;
}

fn put_zeros(bits: u32) {
  for (var left = bits; left > 0u; left -= min(left, 31u)) {
    put(0u, min(left, 31u));
  }
}

fn interpolated_block() -> vec4u {
  let parts = candidate.parts;
  let mode = candidate.mode;
  let weight_bits = put_sequence(true, params.tables.ranges[weight_range_of(mode)], plane_count() * point_count());
  put_zeros(128u - weight_bits);
  // The weights run down from the block's last bit.
  let weights = reverseBits(written).wzyx;

  put(mode, 11u);
  put(parts.subsets - 1u, 2u);
  // The two bits after the seed say that all subsets have one endpoint mode.
  put(table[parts.pattern], select(0u, 12u, parts.subsets > 1u));
  put(select(ALPHA_MODE_NUMBERS, OPAQUE_MODE_NUMBERS, opaque) >> (4u * candidate.endpoint_mode), 4u);
  let used = put_sequence(false, params.tables.ranges[candidate.endpoint_range], parts.subsets * endpoint_values());
  put_zeros(endpoint_bits(mode) - used);
  put(parts.lone_channel, 2u * plane_count() - 2u);
  put_zeros(weight_bits);
  return written | weights;
}

// A void extent with no bounds, and its colour in 16 bits.
fn one_color_block() -> vec4u {
  let wide = 257u * unpack4xU8(candidate.ends[0].x);
  return vec4(VOID_EXTENT, ~0u, wide.rb | (wide.ga << vec2(16u)));
}

// sRGB colour is decoded to 8 bits. Any other value becomes a half, which keeps 11 of its 16 bits.
fn decoded_codes(mixed: vec4u) -> vec4u {
  let wide = (257u * mixed + 32u) / 64u;
  let dropped = max(32u - countLeadingZeros(wide), vec4(11u)) - 11u;
  let of_half = (255u * ((wide >> dropped) << dropped) + 0x8000u) >> vec4(16u);
  return select(of_half, (mixed + 32u) / 64u, params.rounding == vec4(32));
}

fn pack_astc() -> vec4u {
  var block = one_color_block();
  if candidate.parts.subsets > 0u {
    block = interpolated_block();
    infill();
  }
  for (var texel = 0u; texel < TEXEL_COUNT; texel++) {
    measure(texel, vec4i(decoded_codes(vec4u(mixed_at(texel, infilled[texel])))));
  }
  return block;
}
