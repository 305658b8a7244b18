// BC7: the bits of the block that mode-search.wgsl finds.

// Mode 4 is searched twice, once for each choice of index sizes.
const MODE_4_PREFIX: u32 = 16;

struct Bc7Params {
  block: BlockParams,
  search: ModeSearch,
}

@group(0) @binding(5) var<uniform> params: Bc7Params;

fn put_bc7_endpoints(mode: LineMode, variant: u32, codes: ModeCodes) {
  let lone = select(3u, lone_channel(variant), mode.lone_index_bits > 0u);
  for (var channel = 0u; channel < 4u; channel++) {
    // A rotation swaps the lone channel with alpha.
    let byte = select(select(channel, 3u, channel == lone), lone, channel == 3u);
    let shift = 8u * byte + u32(mode.p_bits != NO_P_BITS);
    let bits = select(mode.color_bits, mode.alpha_bits, channel == 3u);
    for (var end = 0u; end < 2u * mode.subsets; end++) {
      put(select(codes.first, codes.second, end % 2u == 1u)[end / 2u] >> shift, bits);
    }
  }
  for (var end = 0u; end < 2u * mode.subsets; end++) {
    put(select(codes.first, codes.second, end % 2u == 1u)[end / 2u], u32(mode.p_bits > end % 2u));
  }
}

fn encode_block() -> vec4u {
  let alpha = load_block();
  search_modes(alpha);
  let mode = params.search.modes[best_candidate >> 6u];
  let variant = u32(best_candidate & 63);
  let fields = block_fields(mode, variant, best_codes, alpha.sides);

  // In mode 4 the 2-bit indices come first, and a bit says whose they are.
  let lone_first = u32(mode.prefix == MODE_4_PREFIX && mode.lone_index_bits == 2u);
  put(mode.prefix, mode.prefix_bits);
  put(variant, mode.variant_bits);
  put(lone_first, u32(mode.prefix == MODE_4_PREFIX));
  put_bc7_endpoints(mode, variant, fields.codes);
  for (var turn = 0u; turn <= u32(mode.lone_index_bits > 0u); turn++) {
    let lone = turn ^ lone_first;
    for (var texel = 0u; texel < 16u; texel++) {
      let bits = select(mode.index_bits, mode.lone_index_bits, lone == 1u) - u32(has_texel(fields.anchors, texel));
      put(u32(index_at(fields.indices[lone], texel)), bits);
    }
  }
  return written;
}
