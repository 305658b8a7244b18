// A candidate's weights, and its error.

// Added to a texel's error where its alpha would leave its side. No block that has sides has so large an error of its own.
const ASTC_PENALTY: u32 = 0x1000000;

// Each texel's weights in sixteenths, plus 8 for rounding. The first plane's is in the low half.
var<private> infilled: array<i32, TEXEL_COUNT>;

// For each channel.
fn weights_of(both: i32) -> vec4i {
  return select(vec4((both & 0xffff) >> 4u), vec4(both >> 20u), channels_of(1u));
}

// The start and the end of its list in the table.
fn shares_of(point: u32) -> vec2u {
  let shares = grid_of(candidate.mode).shares;
  return shares + vec2(table[shares + point], table[shares + point + 1u]);
}

fn move_weights(point: u32, both: i32) {
  let shares = shares_of(point);
  for (var at = shares.x; at < shares.y; at++) {
    infilled[table[at] >> 8u] += i32(table[at] & 255u) * both;
  }
}

fn infill() {
  let planes = plane_count();
  for (var texel = 0u; texel < TEXEL_COUNT; texel++) {
    infilled[texel] = 0x80008;
  }
  for (var point = 0u; point < point_count(); point++) {
    move_weights(point, weight_at(planes * point) | (weight_at(planes * point + planes - 1u) << 16u));
  }
}

fn infill_ideal() {
  for (var texel = 0u; texel < TEXEL_COUNT; texel++) {
    infilled[texel] = 0x80008 + ideal[0][texel] + (ideal[plane_count() - 1u][texel] << 16u);
  }
}

// Rounds the grid that fits best. Its outermost weights lie `inset` sixteenths of a step beyond the line's ends.
fn start_weights(inset: i32) {
  let grid = grid_of(candidate.mode);
  // In quarters of a weight.
  let beyond = 16 * inset / (params.tables.ranges[weight_range_of(candidate.mode)].levels - 1);
  for (var plane = 0u; plane < plane_count(); plane++) {
    fit_grid(plane, grid, TO_POINTS);
    var low = i32(NO_KEY);
    var high = -low;
    // This also closes the gaps between the grid's rows.
    for (var point = 0u; point < point_count(); point++) {
      filtered[point] = filtered[point / grid.size.x * BLOCK_SIZE.x + point % grid.size.x];
      low = min(low, filtered[point]);
      high = max(high, filtered[point]);
    }
    let scale = ((256 + 2 * beyond) << 16u) / max(high - low, 1);
    for (var point = 0u; point < point_count(); point++) {
      let wanted = clamp((((filtered[point] - low) * scale + 0x8000) >> 16u) - beyond, 0, 256);
      let around = codes_of(table[weight_quantizer(candidate.mode) + u32(wanted) / 4u]);
      set_weight(plane_count() * point + plane, select(around.x, around.y, wanted > 2 * (around.x + around.y)));
    }
  }
  infill();
}

// 64 times the value between a texel's endpoints.
fn mixed_at(texel: u32, both: i32) -> vec4i {
  let ends = candidate.ends[min(texel_subsets[texel], 2u)];
  return 64 * codes_of(ends.x) + (codes_of(ends.y) - codes_of(ends.x)) * weights_of(both);
}

// An alpha keeps its side before rounding, so it does on every decoder.
fn texel_error(texel: u32, both: i32) -> i32 {
  let mixed = mixed_at(texel, both);
  let off = ((mixed + params.rounding) >> vec4(6u)) - codes_of(texels[texel]);
  let wrong = has_sides && select(mixed.a > 64 * low_most, mixed.a < 64 * high_least, is_high(texel));
  return select(dot(off, off) + select(0, i32(ASTC_PENALTY), wrong), 0, texel_subsets[texel] == OUTSIDE);
}

fn block_error() -> i32 {
  var error = 0;
  for (var texel = 0u; texel < TEXEL_COUNT; texel++) {
    error += texel_error(texel, infilled[texel]);
  }
  return error;
}

// Moves each weight a step down or up where that helps, and returns what the block's error loses.
fn improve_weights() -> i32 {
  let quantizer = weight_quantizer(candidate.mode);
  var gained = 0;
  for (var plane = 0u; plane < plane_count(); plane++) {
    for (var point = 0u; point < point_count(); point++) {
      let weight = weight_at(plane_count() * point + plane);
      let down = codes_of(table[quantizer + u32(max(weight - 1, 0))]).x;
      let up = codes_of(table[quantizer + u32(weight)]).y;
      let moves = (vec2(down, up) - weight) * (1 << (16u * plane));
      let shares = shares_of(point);
      var gains = vec2(0);
      for (var at = shares.x; at < shares.y; at++) {
        let texel = table[at] >> 8u;
        let moved = infilled[texel] + i32(table[at] & 255u) * moves;
        gains += texel_error(texel, infilled[texel]) - vec2(texel_error(texel, moved.x), texel_error(texel, moved.y));
      }
      if max(gains.x, gains.y) > 0 {
        gained += max(gains.x, gains.y);
        set_weight(plane_count() * point + plane, select(down, up, gains.y > gains.x));
        move_weights(point, select(moves.x, moves.y, gains.y > gains.x));
      }
    }
  }
  return gained;
}
