// A line is two endpoints and the palette between them, for some texels and channels of a block. This gives each
// texel its index in the palette. What its codes and indices stand for is in bit-codes.wgsl or range-codes.wgsl.

// Added to a texel's error where its alpha would leave its side. No block's own error is as large.
const PENALTY: u32 = 0x400000;

alias PBits = u32;
const NO_P_BITS: PBits = 0;
const SHARED_P_BIT: PBits = 1;
const OWN_P_BITS: PBits = 2;

// The texels of `high` must decode to an alpha of at least `high_least`, and the others to at most `low_most`.
struct AlphaSides {
  high: u32,
  low_most: i32,
  high_least: i32,
}

const ANY_ALPHA = AlphaSides(0u, 255, 0);

struct Line {
  texels: u32,
  // Of each channel's codes, with the P-bit. A channel that the line lacks has 0.
  bits: vec4u,
  p_bits: PBits,
  // Where the table has the range of its codes, if they are not plain bits.
  range: u32,
  // R, G and B have the same codes.
  grey: bool,
  last_index: i32,
  // The precision of the palette's weights.
  weight_bits: u32,
  sides: AlphaSides,
}

// Codes, or the 8-bit values that they stand for.
struct Endpoints {
  first: vec4i,
  second: vec4i,
}

struct Choice {
  // A plane.
  indices: vec4u,
  // It lacks the sum of the texels' own squares, which no choice changes.
  error: i32,
}

fn values_of(line: Line, codes: Endpoints) -> Endpoints {
  return Endpoints(widened(line, codes.first), widened(line, codes.second));
}

fn index_at(indices: vec4u, texel: u32) -> i32 {
  return i32((indices[texel / 4u] >> (8u * (texel % 4u))) & 255u);
}

fn dot_row(row: vec4i, bytes: u32) -> vec4i {
  return vec4i(vec4(
    dot4U8Packed(u32(row.x), bytes),
    dot4U8Packed(u32(row.y), bytes),
    dot4U8Packed(u32(row.z), bytes),
    dot4U8Packed(u32(row.w), bytes),
  ));
}

// Each texel's nearest entry, of those whose alpha is from `least` to `most`. A key is a distance above an index.
// A rounding miss adds a half to the distance.
fn nearest_entries(line: Line, values: Endpoints, texels: u32, least: i32, most: i32) -> Choice {
  var keys = array(vec4(i32(NO_KEY)), vec4(i32(NO_KEY)), vec4(i32(NO_KEY)), vec4(i32(NO_KEY)));
  for (var index = 0; index <= line.last_index; index++) {
    let entry = interpolate(line, values, index);
    let bytes = pack4xU8(vec4u(entry));
    let square = i32(dot4U8Packed(bytes, bytes) + select(0u, PENALTY, entry.a < least || entry.a > most));
    let base = 64 * square + 32 * rounding_misses(line, values, index) + index;
    keys[0] = min(keys[0], base - 128 * dot_row(rows[0], bytes));
    keys[1] = min(keys[1], base - 128 * dot_row(rows[1], bytes));
    keys[2] = min(keys[2], base - 128 * dot_row(rows[2], bytes));
    keys[3] = min(keys[3], base - 128 * dot_row(rows[3], bytes));
  }
  var choice = Choice();
  for (var row = 0u; row < 4u; row++) {
    let own = select(vec4(0), keys[row], lanes_of(texels >> (4u * row)));
    choice.indices[row] = pack4xU8(vec4u(own)) & 0x1f1f1f1fu;
    choice.error += sum_of(own >> vec4(6u));
  }
  return choice;
}

fn choose_indices(line: Line, codes: Endpoints) -> Choice {
  let values = values_of(line, codes);
  var choice = Choice();
  var left = line.texels;
  while left != 0u {
    let high = (left & ~line.sides.high) == 0u;
    let texels = select(left & ~line.sides.high, left, high);
    let range = select(vec2(0, line.sides.low_most), vec2(line.sides.high_least, 255), high);
    let side = nearest_entries(line, values, texels, range.x, range.y);
    choice = Choice(choice.indices | side.indices, choice.error + side.error);
    left ^= texels;
  }
  return choice;
}
