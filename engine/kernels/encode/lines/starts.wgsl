// First guesses at the indices, from where each texel lies along the principal axis.

struct LineSearch {
  // A byte for each start, and a nibble for each end: 4 plus the outermost texel's inset, in quarters of an index.
  insets: vec4u,
  starts: u32,
  // Of fitting the endpoints to the indices, and the indices to the endpoints.
  rounds: u32,
  // Of moving each code by one.
  nudges: u32,
}

// Places along the axis, by rows, above the least of them.
struct Projection {
  places: Rows,
  range: i32,
}

fn project(texels: u32, axis: vec4i) -> Projection {
  let forwards = pack4xU8(vec4u(max(axis, vec4(0))));
  let backwards = pack4xU8(vec4u(max(-axis, vec4(0))));
  var places: Rows;
  var lows = vec4(i32(NO_KEY));
  var highs = -lows;
  for (var row = 0u; row < 4u; row++) {
    places[row] = dot_row(rows[row], forwards) - dot_row(rows[row], backwards);
    let own = lanes_of(texels >> (4u * row));
    lows = select(lows, min(lows, places[row]), own);
    highs = select(highs, max(highs, places[row]), own);
  }
  let low = least_of(lows);
  let above = Rows(places[0] - low, places[1] - low, places[2] - low, places[3] - low);
  return Projection(above, greatest_of(highs) - low);
}

// A plane. Texels that lie at one place take index 1, where the palette is finer than the endpoints' codes.
fn start_indices(projection: Projection, texels: u32, last_index: i32, search: LineSearch, start: u32) -> vec4u {
  let byte = index_at(search.insets, start);
  let insets = vec2(byte & 15, byte >> 4u) - 4;
  let quarters = max(4 * last_index - insets.x - insets.y, 1);
  let scale = i32(u32(quarters << 20u) / u32(max(projection.range, 1)));
  let offset = (select(4, insets.x, projection.range > 0) + 2) << 20u;
  var indices: vec4u;
  for (var row = 0u; row < 4u; row++) {
    let nearest = (projection.places[row] * scale + offset) >> vec4(22u);
    indices[row] = pack4xU8(vec4u(clamp(nearest, vec4(0), vec4(last_index))));
  }
  return indices & (255u * ones_of(texels));
}
