// The ideal weights of a layout, and what a grid keeps of them.

// A value for each texel.
alias Field = array<i32, TEXEL_COUNT>;

// For each plane, in sixteenths of a weight: from 0 to 1024.
var<private> ideal: array<Field, 2>;
// By plane and subset, in quarters of a code. That of `OUTSIDE` is 0.
var<private> line_lengths: array<vec4i, 2>;
var<private> filtered: Field;
// Some subset's weights say only which side each alpha is on.
var<private> by_sides: bool;

// One step of Newton's method, from between the largest component and their sum.
fn length_of(axis: vec4i) -> i32 {
  let sizes = axis * sign(axis);
  let guess = (greatest_of(sizes) + sum_of(sizes)) / 2 + 1;
  return (guess + dot(axis, axis) / guess) / 2;
}

fn has_both_sides(subset: u32) -> bool {
  var sides = 0u;
  for (var texel = 0u; texel < TEXEL_COUNT; texel++) {
    sides |= u32(texel_subsets[texel] == subset) << u32(is_high(texel));
  }
  return sides == 3u;
}

fn project_line(subset: u32, plane: u32, keep_sides: bool) {
  var axis = principal_axis(of_channels(covariance(subset_moments[subset]), channels_of(plane)));
  // The second endpoint must be the brighter.
  axis = select(axis, -axis, axis.r + axis.g + axis.b < 0);
  let sided = keep_sides && channels_of(plane).a && has_both_sides(subset);
  axis = select(axis, vec4(0, 0, 0, select(64, -64, axis.a < 0)), sided);
  by_sides |= sided;

  var low = i32(NO_KEY);
  var high = -low;
  for (var texel = 0u; texel < TEXEL_COUNT; texel++) {
    if texel_subsets[texel] == subset {
      let place = dot(axis, select(codes_of(texels[texel]), vec4(255 * i32(is_high(texel))), sided));
      ideal[plane][texel] = place;
      low = min(low, place);
      high = max(high, place);
    }
  }
  let range = select(0, high - low, high > low);
  let scale = ((1 << 30u) + range) / max(range, 1);
  line_lengths[plane][subset] = 4 * range / max(length_of(axis), 1);
  for (var texel = 0u; texel < TEXEL_COUNT; texel++) {
    if texel_subsets[texel] == subset {
      ideal[plane][texel] = select(512, ((ideal[plane][texel] - low) * scale) >> 20u, range > 0);
    }
  }
}

// With `keep_sides`, a subset that has alphas on both sides gives each side one end of alpha's line.
fn project(keep_sides: bool) {
  by_sides = false;
  for (var plane = 0u; plane < plane_count(); plane++) {
    for (var subset = 0u; subset < candidate.parts.subsets; subset++) {
      project_line(subset, plane, keep_sides);
    }
    for (var texel = 0u; texel < TEXEL_COUNT; texel++) {
      if texel_subsets[texel] == OUTSIDE {
        ideal[plane][texel] = ideal[plane][texel - select(1u, BLOCK_SIZE.x, place_of(texel).x == 0u)];
      }
    }
  }
}

// What a filter gives: the texels' weights, or the grid's own at the top left of the field.
const TO_TEXELS: u32 = 0;
const TO_POINTS: u32 = 1;

// Fits a grid to a plane's ideal weights by least squares, an axis at a time, and writes `filtered`.
fn fit_grid(plane: u32, grid: AstcGrid, gives: u32) {
  let matrices = params.tables.filters + (2u * (grid.size - 2u) + gives) * BLOCK_SIZE * BLOCK_SIZE;
  for (var x = 0u; x < BLOCK_SIZE.x; x++) {
    var column: array<i32, BLOCK_SIZE.y>;
    for (var y = 0u; y < BLOCK_SIZE.y; y++) {
      var sum = 1 << (FILTER_BITS - 1u);
      for (var k = 0u; k < BLOCK_SIZE.x; k++) {
        sum += ideal[plane][y * BLOCK_SIZE.x + k] * i32(table[matrices.x + k * BLOCK_SIZE.x + x]);
      }
      column[y] = sum >> FILTER_BITS;
    }
    for (var y = 0u; y < BLOCK_SIZE.y; y++) {
      var sum = 1 << (FILTER_BITS - 1u);
      for (var k = 0u; k < BLOCK_SIZE.y; k++) {
        sum += i32(table[matrices.y + y * BLOCK_SIZE.y + k]) * column[k];
      }
      filtered[y * BLOCK_SIZE.x + x] = sum >> FILTER_BITS;
    }
  }
}

// 16 times the squared error of taking `filtered` for a plane's ideal weights.
fn filtered_error(plane: u32) -> i32 {
  var sum = 0;
  for (var texel = 0u; texel < TEXEL_COUNT; texel++) {
    let off = ((filtered[texel] - ideal[plane][texel]) * line_lengths[plane][texel_subsets[texel]] + 512) >> 10u;
    sum += off * off;
  }
  return sum;
}

fn grid_error(grid: AstcGrid) -> i32 {
  var error = 0;
  for (var plane = 0u; plane < plane_count(); plane++) {
    fit_grid(plane, grid, TO_TEXELS);
    error += filtered_error(plane);
  }
  return error;
}

// Of rounding each texel's own weight to so many even levels.
fn rounding_error(levels: i32) -> i32 {
  var error = 0;
  for (var plane = 0u; plane < plane_count(); plane++) {
    for (var texel = 0u; texel < TEXEL_COUNT; texel++) {
      let level = (ideal[plane][texel] * (levels - 1) + 512) >> 10u;
      filtered[texel] = (level * ((1 << 20u) / (levels - 1) + 1)) >> 10u;
    }
    error += filtered_error(plane);
  }
  return error;
}
