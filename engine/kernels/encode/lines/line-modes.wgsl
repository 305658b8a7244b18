// The modes of BC7 and UASTC as lines. A variant of a mode is one of its partitions or rotations.

struct LineMode {
  // What a block of this mode starts with.
  prefix: u32,
  prefix_bits: u32,
  variant_bits: u32,
  subsets: u32,
  // Of a code, without its P-bit, trit or quint.
  color_bits: u32,
  alpha_bits: u32,
  p_bits: PBits,
  range: u32,
  index_bits: u32,
  // Of the channel that has a line of its own, if one has.
  lone_index_bits: u32,
  // The mode is tried only in a grey block, or only in one that is not opaque.
  grey: u32,
  translucent: u32,
  // How many variants are ranked, from the first on, and how many of those are fitted.
  first_variant: u32,
  ranked: u32,
  fitted: u32,
  // The mode is passed over where the error is below this already.
  least_error: i32,
  // Its errors count for this many sixteenths more.
  @size(16) handicap: i32,
}

// Each line's codes, a byte a channel.
struct ModeCodes {
  first: vec3u,
  second: vec3u,
}

// What a block stores.
struct BlockFields {
  // Of each subset, with those of a lone channel in their place.
  codes: ModeCodes,
  // A plane, and another for a lone channel.
  indices: array<vec4u, 2>,
  // A bit for each texel whose index has no highest bit.
  anchors: u32,
  decoded: array<u32, 16>,
}

fn line_count(mode: LineMode) -> u32 {
  return select(mode.subsets, 2u, mode.lone_index_bits > 0u);
}

fn lone_channel(rotation: u32) -> u32 {
  return (rotation + 3u) % 4u;
}

fn mode_line(mode: LineMode, variant: u32, which: u32, sides: AlphaSides) -> Line {
  let lone = mode.lone_index_bits > 0u && which == 1u;
  var channels = select(7u, 15u, mode.alpha_bits > 0u);
  if mode.lone_index_bits > 0u {
    channels = select(channels, 0u, lone) ^ (1u << lone_channel(variant));
  }
  let bits = select(mode.color_bits, mode.alpha_bits, lone && mode.alpha_bits > 0u) + u32(mode.p_bits != NO_P_BITS);
  var line = Line(
    subset_word(mode.subsets, variant, which) & inside,
    select(vec4(0u), vec4(bits), lanes_of(channels)),
    mode.p_bits,
    mode.range,
    mode.grey != 0u,
    (1 << select(mode.index_bits, mode.lone_index_bits, lone)) - 1,
    6u,
    ANY_ALPHA,
  );
  if channels >= 8u {
    line.sides = sides;
  }
  return line;
}

fn line_codes(codes: ModeCodes, which: u32) -> Endpoints {
  return Endpoints(vec4i(unpack4xU8(codes.first[which])), vec4i(unpack4xU8(codes.second[which])));
}

// Chooses the indices for the codes that were fitted, and measures the texels.
fn block_fields(mode: LineMode, variant: u32, fitted: ModeCodes, sides: AlphaSides) -> BlockFields {
  var codes = fitted;
  var decoded: array<u32, 16>;
  var indices: array<vec4u, 2>;
  var anchors = 0u;
  for (var which = 0u; which < line_count(mode); which++) {
    let subset = subset_word(mode.subsets, variant, which);
    var line = mode_line(mode, variant, which, sides);
    line.texels = subset & 0xffffu;
    var own = choose_indices(line, line_codes(fitted, which)).indices;
    let values = values_of(line, line_codes(fitted, which));
    for (var texel = 0u; texel < 16u; texel++) {
      let entry = pack4xU8(vec4u(interpolate(line, values, index_at(own, texel))));
      decoded[texel] |= select(0u, entry, has_texel(subset, texel));
    }
    if 2 * index_at(own, subset >> 16u) > line.last_index {
      own = u32(line.last_index) * ones_of(line.texels) - own;
      codes.first[which] = fitted.second[which];
      codes.second[which] = fitted.first[which];
    }
    indices[select(0u, which, mode.lone_index_bits > 0u)] |= own;
    anchors |= 1u << (subset >> 16u);
  }
  if mode.lone_index_bits > 0u {
    codes.first.x |= codes.first.y;
    codes.second.x |= codes.second.y;
  }
  for (var texel = 0u; texel < 16u; texel++) {
    measure(texel, vec4i(unpack4xU8(decoded[texel] | select(0xff000000u, 0u, mode.alpha_bits > 0u))));
  }
  return BlockFields(codes, indices, anchors, decoded);
}
