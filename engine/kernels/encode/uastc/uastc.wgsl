// UASTC: the bits of the block that mode-search.wgsl finds, with the hints that help a loader to transcode it.

const FLAT_PREFIX: u32 = 0x17;

// What a mode's bits need beyond its LineMode.
struct UastcLayout {
  // Of the digit above a code's bits: 3, 5, or 1 where there is none.
  base: u32,
  // It has BC1's second hint, and ETC1's bias.
  all_hints: u32,
  @size(8) spare_bits: u32,
}

struct UastcParams {
  block: BlockParams,
  search: ModeSearch,
  // One for each of the search's modes.
  layouts: array<UastcLayout, 18>,
  // Of the four ways to split and code an ETC1 block, how many are tried with each bias.
  etc1_finalists: u32,
  // Where these start in the table: see etc-hints.ts.
  biases: u32,
  etc1_modifiers: u32,
  eac_modifiers: u32,
}

@group(0) @binding(5) var<uniform> params: UastcParams;

fn is_flat() -> bool {
  let first = vec4(rows[0].x);
  return all((rows[0] == first) & (rows[1] == first) & (rows[2] == first) & (rows[3] == first));
}

fn flat_block() -> vec4u {
  let bytes = u32(rows[0].x);
  let color = vec4i(unpack4xU8(bytes));
  for (var texel = 0u; texel < 16u; texel++) {
    measure(texel, color);
  }
  return vec4(FLAT_PREFIX | (bytes << 5u), (bytes >> 27u) | (flat_etc1_hints(color.rgb) << 5u), 0u, 0u);
}

// The hints are for the texels that the block decodes to, so those take the place of the source's.
fn put_hints(mode: LineMode, all_hints: u32, fields: BlockFields) {
  for (var texel = 0u; texel < 16u; texel++) {
    push_texel(vec4i(unpack4xU8(fields.decoded[texel])));
  }
  // All of a mode's lines have the same range and palette.
  let line = mode_line(mode, 0u, 0u, ANY_ALPHA);
  put(bc1_hints(values_of(line, line_codes(fields.codes, 0u)), fields.indices[0], line.last_index), 1u + all_hints);
  put(etc1_hints(all_hints != 0u), 8u + 5u * all_hints);
  if mode.alpha_bits > 0u {
    put(eac_hints(), 8u);
  }
}

// Of the endpoints' codes in the order in which they are stored.
fn stored_code(mode: LineMode, channels: u32, codes: ModeCodes, place: u32) -> u32 {
  let pair = place / 2u;
  let channel = (pair % channels) * select(1u, 3u, mode.grey != 0u);
  let bytes = select(codes.first, codes.second, place % 2u == 1u)[pair / channels];
  return table[mode.range + ((bytes >> (8u * channel)) & 255u)] >> 16u;
}

// All the digits come first, as many to a number as fit a byte, and then each code's bits.
fn put_uastc_endpoints(mode: LineMode, base: u32, codes: ModeCodes) {
  let channels = select(select(3u, 4u, mode.alpha_bits > 0u), 2u, mode.grey != 0u);
  let count = 2u * channels * mode.subsets;
  var digits = 0u;
  var worth = 1u;
  for (var place = 0u; place < count; place++) {
    digits += worth * (stored_code(mode, channels, codes, place) >> mode.color_bits);
    worth *= base;
    if worth * base > 256u || place == count - 1u {
      put(digits, bit_length(i32(worth) - 1));
      digits = 0u;
      worth = 1u;
    }
  }
  for (var place = 0u; place < count; place++) {
    put(stored_code(mode, channels, codes, place), mode.color_bits);
  }
}

fn encode_block() -> vec4u {
  let alpha = load_block();
  if is_flat() {
    return flat_block();
  }
  search_modes(alpha);
  let mode = params.search.modes[best_candidate >> 6u];
  let own = params.layouts[best_candidate >> 6u];
  let variant = u32(best_candidate & 63);
  let fields = block_fields(mode, variant, best_codes, alpha.sides);

  put(mode.prefix, mode.prefix_bits);
  put_hints(mode, own.all_hints, fields);
  put(select(variant - mode.first_variant, lone_channel(variant), mode.lone_index_bits > 0u), mode.variant_bits);
  put_uastc_endpoints(mode, own.base, fields.codes);
  for (var texel = 0u; texel < 16u; texel++) {
    let bits = mode.index_bits - u32(has_texel(fields.anchors, texel));
    put(u32(index_at(fields.indices[0], texel)), bits);
    put(u32(index_at(fields.indices[1], texel)), select(0u, bits, mode.lone_index_bits > 0u));
  }
  put(0u, own.spare_bits);
  return written;
}
