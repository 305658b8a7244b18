// The colours of BC1 and BC3: one line with 5, 6 and 5 bits, and four or three entries.
// The table has the endpoints that come nearest to each flat value: see bc1.ts.

struct ColorLimits {
  four_entries: LineSearch,
  three_entries: LineSearch,
}

struct Colors {
  words: vec2u,
  line: Line,
  values: Endpoints,
  indices: vec4u,
}

fn color_line(texels: u32, last_index: i32) -> Line {
  return Line(texels, vec4(5u, 6u, 5u, 0u), NO_P_BITS, 0u, false, last_index, 12u, ANY_ALPHA);
}

fn flat_codes(moments: Moments, last_index: i32) -> Endpoints {
  let at = vec4u(moments.sums + moments.count / 2) / u32(moments.count) + 256u * u32(last_index - 2);
  let pairs = vec4i(vec4(table[at.r], table[at.g] >> 16u, table[at.b], 0u));
  return Endpoints(pairs & vec4(255), (pairs >> vec4(8u)) & vec4(255));
}

fn packed_color(codes: vec4i) -> u32 {
  return u32((codes.r << 11u) | (codes.g << 5u) | codes.b);
}

// The other texels are clear. `least_last` is 2 where the format has a palette of three entries, and otherwise 3.
fn encode_colors(texels: u32, least_last: i32, limits: ColorLimits) -> Colors {
  let moments = moments_of(texels);
  var fit = NO_FIT;
  var last = 2;
  for (var tried = select(2, 3, texels == inside); tried >= least_last && texels != 0u; tried--) {
    let line = color_line(texels, tried);
    var search = limits.four_entries;
    if tried == 2 && texels == inside {
      search = limits.three_entries;
    }
    let own = fit_line(line, moments, search, try_codes(line, moments, NO_FIT, flat_codes(moments, tried)));
    if own.error < fit.error {
      fit = own;
      last = tried;
    }
  }

  // The order of the endpoints tells the two palettes apart. Where they are equal, every index is 0.
  var codes = fit.codes;
  if (packed_color(codes.first) < packed_color(codes.second)) == (last == 3) {
    codes = Endpoints(codes.second, codes.first);
  }
  let line = color_line(texels, last);
  let indices = choose_indices(line, codes).indices;
  var stored = 0u;
  for (var texel = 0u; texel < 16u; texel++) {
    // The endpoints are stored as 0 and 1, and the entries between them after those.
    let index = (select(0x18u, 0x78u, last == 3) >> u32(2 * index_at(indices, texel))) & 3u;
    stored |= select(index, 3u, has_texel(inside ^ texels, texel)) << (2u * texel);
  }
  let words = vec2(packed_color(codes.first) | (packed_color(codes.second) << 16u), stored);
  return Colors(words, line, values_of(line, codes), indices);
}

fn decode_color(colors: Colors, texel: u32) -> vec3i {
  return interpolate(colors.line, colors.values, index_at(colors.indices, texel)).rgb;
}
