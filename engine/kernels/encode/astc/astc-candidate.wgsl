// The block that is being encoded, and a candidate for its encoding.

const TEXEL_COUNT = BLOCK_SIZE.x * BLOCK_SIZE.y;
const MASK_WORDS = (TEXEL_COUNT + 31u) / 32u;
// A grid has no more weights than this, so a larger block cannot give each texel its own.
const MOST_WEIGHTS: u32 = 64;

// The subset of a texel that lies outside the image.
const OUTSIDE: u32 = 3;
// The lone channel of a layout that has none.
const ONE_PLANE: u32 = 4;

// The endpoint modes that are used. Each has a kind without alpha, which an opaque block takes.
const GREY_ENDS: u32 = 0;
const SCALED_ENDS: u32 = 1;
const DIRECT_ENDS: u32 = 2;
const OFFSET_ENDS: u32 = 3;

// Which texels share endpoints, and which channels share weights.
struct Layout {
  // A block of one colour has 0.
  subsets: u32,
  // Its place in the table.
  pattern: u32,
  // The channel that has the second plane of weights.
  lone_channel: u32,
}

struct Candidate {
  parts: Layout,
  mode: u32,
  endpoint_mode: u32,
  endpoint_range: u32,
  error: i32,
  // Two for each subset, a byte a channel: what its endpoints decode to, and the codes that are stored for them.
  ends: array<vec2u, 3>,
  stored: array<vec2u, 3>,
  // A byte for each point and plane, from 0 to 64.
  weights: array<u32, min(MOST_WEIGHTS / 4, (TEXEL_COUNT + 1) / 2)>,
}

var<private> candidate: Candidate;
var<private> best: Candidate;

// A byte a channel.
var<private> texels: array<u32, TEXEL_COUNT>;
var<private> inside_mask: array<u32, MASK_WORDS>;
var<private> texel_subsets: array<u32, TEXEL_COUNT>;
var<private> opaque: bool;

// Where there are sides, an alpha of at least `high_least` must stay so, and any other must stay at most `low_most`.
var<private> has_sides: bool;
var<private> low_most: i32;
var<private> high_least: i32;

// With `unpack4xU8`, the whole encoder takes 6 % longer on an H100.
fn codes_of(bytes: u32) -> vec4i {
  return vec4i(vec4(bytes & 255u, extractBits(bytes, 8u, 8u), extractBits(bytes, 16u, 8u), bytes >> 24u));
}

fn is_high(texel: u32) -> bool {
  return i32(texels[texel] >> 24u) >= high_least;
}

fn read_block() {
  var between = false;
  opaque = true;
  for (var texel = 0u; texel < TEXEL_COUNT; texel++) {
    let codes = source_texel(texel);
    texels[texel] = pack4xU8(vec4u(codes));
    inside_mask[texel / 32u] |= u32(is_inside(texel)) << (texel % 32u);
    between |= codes.a > 0 && codes.a < 255;
    opaque &= codes.a == 255;
  }
  let threshold = params.block.alpha_threshold;
  has_sides = !opaque && TEXEL_COUNT <= MOST_WEIGHTS && (!between || threshold > 0);
  low_most = select(0, threshold - 1, between);
  high_least = select(255, threshold, between);
}

fn pattern_words(subsets: u32) -> u32 {
  return 1u + (subsets - 1u) * MASK_WORDS;
}

// Where a pattern's mask lies in the table, for any subset but the first.
fn mask_of(pattern: u32, subset: u32) -> u32 {
  return pattern + pattern_words(subset);
}

fn set_layout(parts: Layout) {
  candidate.parts = parts;
  for (var texel = 0u; texel < TEXEL_COUNT; texel++) {
    var subset = 0u;
    for (var other = 1u; other < parts.subsets; other++) {
      subset += other * u32(has_texel(table[mask_of(parts.pattern, other) + texel / 32u], texel % 32u));
    }
    texel_subsets[texel] = select(OUTSIDE, subset, is_inside(texel));
  }
}

fn plane_count() -> u32 {
  return select(2u, 1u, candidate.parts.lone_channel == ONE_PLANE);
}

fn channels_of(plane: u32) -> vec4<bool> {
  return lanes_of((1u << candidate.parts.lone_channel) ^ (plane - 1u));
}

fn point_count() -> u32 {
  let size = grid_of(candidate.mode).size;
  return size.x * size.y;
}

fn weight_at(at: u32) -> i32 {
  return i32(extractBits(candidate.weights[at / 4u], 8u * (at % 4u), 8u));
}

fn set_weight(at: u32, weight: i32) {
  candidate.weights[at / 4u] = insertBits(candidate.weights[at / 4u], u32(weight), 8u * (at % 4u), 8u);
}

// The bits that the header and a mode's weights leave for the endpoints.
fn endpoint_bits(mode: u32) -> u32 {
  return select(113u, 101u, candidate.parts.subsets > 1u) - 2u * plane_count() - weight_bits_of(mode);
}

fn budget_of(mode: u32) -> vec4i {
  let row = 128u * (2u * (candidate.parts.subsets - 1u) + u32(opaque)) + endpoint_bits(mode);
  return look_up_each(params.tables.budgets + 4u * row, vec4(0, 1, 2, 3));
}
