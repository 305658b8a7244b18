// BC7's modes as lines, and the bits of a block. A variant of a mode is one of its partitions or rotations.

struct Bc7Mode {
  number: u32,
  subsets: u32,
  variant_bits: u32,
  color_bits: u32,
  alpha_bits: u32,
  p_bits: PBits,
  index_bits: u32,
  // Of the channel that has a line of its own, in modes 4 and 5.
  lone_index_bits: u32,
  // How many variants are ranked, and how many of those are fitted.
  ranked: u32,
  fitted: u32,
  // The mode is passed over where the error is below this already.
  @size(8) least_error: i32,
}

// Each line's codes, a byte a channel.
struct Bc7Codes {
  first: vec3u,
  second: vec3u,
}

fn line_count(mode: Bc7Mode) -> u32 {
  return select(mode.subsets, 2u, mode.lone_index_bits > 0u);
}

fn lone_channel(rotation: u32) -> u32 {
  return (rotation + 3u) % 4u;
}

fn bc7_line(mode: Bc7Mode, variant: u32, which: u32, sides: AlphaSides) -> Line {
  let lone = mode.lone_index_bits > 0u && which == 1u;
  var channels = select(7u, 15u, mode.alpha_bits > 0u);
  if mode.lone_index_bits > 0u {
    channels = select(15u, 0u, lone) ^ (1u << lone_channel(variant));
  }
  let bits = select(mode.color_bits, mode.alpha_bits, lone) + u32(mode.p_bits != NO_P_BITS);
  var line = Line(
    subset_word(mode.subsets, variant, which) & inside,
    select(vec4(0u), vec4(bits), lanes_of(channels)),
    mode.p_bits,
    (1 << select(mode.index_bits, mode.lone_index_bits, lone)) - 1,
    6u,
    ANY_ALPHA,
  );
  if channels >= 8u {
    line.sides = sides;
  }
  return line;
}

fn bc7_endpoints(codes: Bc7Codes, which: u32) -> Endpoints {
  return Endpoints(vec4i(unpack4xU8(codes.first[which])), vec4i(unpack4xU8(codes.second[which])));
}

fn put_bc7_endpoints(mode: Bc7Mode, variant: u32, codes: Bc7Codes) {
  var first = codes.first;
  var second = codes.second;
  let lone = select(3u, lone_channel(variant), mode.lone_index_bits > 0u);
  if mode.lone_index_bits > 0u {
    first.x |= first.y;
    second.x |= second.y;
  }
  for (var channel = 0u; channel < 4u; channel++) {
    // A rotation swaps the lone channel with alpha.
    let byte = select(select(channel, 3u, channel == lone), lone, channel == 3u);
    let shift = 8u * byte + u32(mode.p_bits != NO_P_BITS);
    let bits = select(mode.color_bits, mode.alpha_bits, channel == 3u);
    for (var end = 0u; end < 2u * mode.subsets; end++) {
      put(select(first, second, end % 2u == 1u)[end / 2u] >> shift, bits);
    }
  }
  for (var end = 0u; end < 2u * mode.subsets; end++) {
    put(select(first, second, end % 2u == 1u)[end / 2u], u32(mode.p_bits > end % 2u));
  }
}

fn pack_bc7(mode: Bc7Mode, variant: u32, fitted: Bc7Codes, sides: AlphaSides) -> vec4u {
  var codes = fitted;
  var decoded: array<u32, 16>;
  var indices: array<vec4u, 2>;
  var anchors = 0u;
  for (var which = 0u; which < line_count(mode); which++) {
    let subset = subset_word(mode.subsets, variant, which);
    var line = bc7_line(mode, variant, which, sides);
    line.texels = subset & 0xffffu;
    var own = choose_indices(line, bc7_endpoints(fitted, which)).indices;
    let values = values_of(line, bc7_endpoints(fitted, which));
    for (var texel = 0u; texel < 16u; texel++) {
      let entry = pack4xU8(vec4u(interpolate(line, values, index_at(own, texel))));
      decoded[texel] |= select(0u, entry, has_texel(subset, texel));
    }
    // An anchor's index has no highest bit.
    if 2 * index_at(own, subset >> 16u) > line.last_index {
      own = u32(line.last_index) * ones_of(line.texels) - own;
      codes.first[which] = fitted.second[which];
      codes.second[which] = fitted.first[which];
    }
    indices[select(0u, which, mode.lone_index_bits > 0u)] |= own;
    anchors |= 1u << (subset >> 16u);
  }
  for (var texel = 0u; texel < 16u; texel++) {
    measure(texel, vec4i(unpack4xU8(decoded[texel] | select(0xff000000u, 0u, mode.alpha_bits > 0u))));
  }

  // In mode 4 the 2-bit indices come first, and a bit says whose they are.
  let lone_first = u32(mode.number == 4u && mode.lone_index_bits == 2u);
  put(1u << mode.number, mode.number + 1u);
  put(variant, mode.variant_bits);
  put(lone_first, u32(mode.number == 4u));
  put_bc7_endpoints(mode, variant, codes);
  for (var turn = 0u; turn <= u32(mode.lone_index_bits > 0u); turn++) {
    let lone = turn ^ lone_first;
    for (var texel = 0u; texel < 16u; texel++) {
      let bits = select(mode.index_bits, mode.lone_index_bits, lone == 1u) - u32(has_texel(anchors, texel));
      put(u32(index_at(indices[lone], texel)), bits);
    }
  }
  return written;
}
