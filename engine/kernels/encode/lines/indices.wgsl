// A line is two endpoints and the palette between them, for some texels and channels of a block. This gives each
// texel its index in the palette.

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

fn largest_codes(line: Line) -> vec4i {
  return (vec4(1) << line.bits) - 1;
}

// A code's bits, repeated to fill eight.
fn widened(line: Line, codes: vec4i) -> vec4i {
  return (codes * (((vec4(1) << line.bits) + 1) << (16u - 2u * line.bits))) >> vec4(8u);
}

fn values_of(line: Line, codes: Endpoints) -> Endpoints {
  return Endpoints(widened(line, codes.first), widened(line, codes.second));
}

// The index's share of the last one, rounded to some bits.
fn weight_of(index: i32, last_index: i32, bits: u32) -> i32 {
  return (index * i32((256u << bits) / u32(last_index)) + 128) >> 8u;
}

fn interpolate(line: Line, values: Endpoints, index: i32) -> vec4i {
  let weight = weight_of(index, line.last_index, line.weight_bits);
  let half = 1 << (line.weight_bits - 1u);
  return values.first + (((values.second - values.first) * weight + half) >> vec4(line.weight_bits));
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
fn nearest_entries(line: Line, values: Endpoints, texels: u32, least: i32, most: i32) -> Choice {
  var keys = array(vec4(i32(NO_KEY)), vec4(i32(NO_KEY)), vec4(i32(NO_KEY)), vec4(i32(NO_KEY)));
  for (var index = 0; index <= line.last_index; index++) {
    let entry = interpolate(line, values, index);
    let bytes = pack4xU8(vec4u(entry));
    let base = 16 * i32(dot4U8Packed(bytes, bytes) + select(0u, PENALTY, entry.a < least || entry.a > most)) + index;
    keys[0] = min(keys[0], base - 32 * dot_row(rows[0], bytes));
    keys[1] = min(keys[1], base - 32 * dot_row(rows[1], bytes));
    keys[2] = min(keys[2], base - 32 * dot_row(rows[2], bytes));
    keys[3] = min(keys[3], base - 32 * dot_row(rows[3], bytes));
  }
  var choice = Choice();
  for (var row = 0u; row < 4u; row++) {
    let own = select(vec4(0), keys[row], lanes_of(texels >> (4u * row)));
    choice.indices[row] = pack4xU8(vec4u(own)) & 0x0f0f0f0fu;
    choice.error += sum_of(own >> vec4(4u));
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
