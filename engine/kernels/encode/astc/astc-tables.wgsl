// What the ASTC encoder looks up. tables.ts makes it for one size of block.
//
//   A mode's word: the block's first 11 bits, its weights' range in 4, the bits that they take in 7, and its grid.
//   A quantizer's word for a value: the level at or below it, the next level, and the code of the first, a byte each.
//   A pattern: its seed, and a mask of texels for each subset but the first.
//   A grid's shares: where each point's list starts, and the lists. An entry is a texel, above 8 bits of sixteenths.
//   A budget, for the bits that endpoints may take: a word for each endpoint mode. It is what their rounding adds to a
//     texel's squared error, in 256ths, above 5 bits for the finest range that fits, or 0.

const WEIGHT_QUANTIZER_WORDS: u32 = 65;
// A range's quantizers for endpoints: of values, of bases, and of offsets from a base below 128 and from one above.
const BASE_QUANTIZER: u32 = 256;
const OFFSET_QUANTIZER: u32 = 512;
const ENDPOINT_QUANTIZER_WORDS: u32 = 640;
const FINEST_RANGE: u32 = 20;
const FILTER_BITS: u32 = 10;

struct AstcRange {
  levels: i32,
  base: u32,
  bits: u32,
  // Between two levels of an endpoint, in quarters of a code.
  step: i32,
}

struct AstcGrid {
  size: vec2u,
  shares: u32,
  // The sixteenths of its weights' squared error that reach the texels.
  noise: i32,
}

// Each u32 is the word at which a table starts.
struct AstcTables {
  ranges: array<AstcRange, 21>,
  // The largest come first.
  grids: array<AstcGrid, 87>,
  // Those with one plane, those with two, and their end.
  modes: vec4u,
  // Those of two subsets, and those of three.
  patterns: vec2u,
  // Across, and down.
  filters: vec2u,
  weight_quantizers: u32,
  endpoint_quantizers: u32,
  // By subsets, by whether the block is opaque, and by 128 numbers of bits.
  budgets: u32,
  trits: u32,
  quints: u32,
}

fn weight_range_of(mode: u32) -> u32 {
  return (mode >> 11u) & 15u;
}

fn weight_bits_of(mode: u32) -> u32 {
  return (mode >> 15u) & 127u;
}

fn grid_of(mode: u32) -> AstcGrid {
  return params.tables.grids[mode >> 22u];
}

fn weight_quantizer(mode: u32) -> u32 {
  return params.tables.weight_quantizers + WEIGHT_QUANTIZER_WORDS * weight_range_of(mode);
}

fn endpoint_quantizer(range: u32) -> u32 {
  return params.tables.endpoint_quantizers + ENDPOINT_QUANTIZER_WORDS * range;
}

fn look_up_each(start: u32, at: vec4i) -> vec4i {
  let words = start + vec4u(at);
  return vec4i(vec4(table[words.x], table[words.y], table[words.z], table[words.w]));
}

// Of a quantizer's words.
fn levels_of(words: vec4i, above: bool) -> vec4i {
  return (words >> vec4(select(0u, 8u, above))) & vec4(255);
}
