// Loads and stores of the stats kernels, for tightly packed buffers of any format. The prelude defines
// `source_format` and `decodes_srgb`, either as constants or from the parameters.

alias Projection = u32;
const FLAT: Projection = 0;
const EQUIRECT: Projection = 1;
const CUBE: Projection = 2;

alias AlphaMode = u32;
const INDEPENDENT: AlphaMode = 0;
const STRAIGHT: AlphaMode = 1;
const PREMULTIPLIED: AlphaMode = 2;

struct StatsParams {
  format: Format,
  size: vec2u,
  dest_offset: u32,
  decode_srgb: u32,
  fields: u32,
  // Of the band, in the whole image.
  first_row: u32,
  projection: Projection,
  alpha: AlphaMode,
  coefficients: vec4f,
  reachable_edges: vec4u,
}

struct StatsWithRows {
  params: StatsParams,
  // Of a panorama: the solid angle of a texel in each row of the band.
  weights: array<f32>,
}

@group(0) @binding(5) var<uniform> params: StatsParams;
@group(0) @binding(0) var<storage> rows: StatsWithRows;
@group(0) @binding(1) var<storage> source: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> dest: array<vec4u>;
@group(0) @binding(3) var<storage> table: array<u32>;

const LANES = 128u;
const TILE = vec2(128u, 64u);
const CHANNELS = vec4(0u, 1u, 2u, 3u);

// 0 in the channels that the source lacks.
fn present(lanes: vec4u) -> vec4u {
  return select(vec4(0u), lanes, CHANNELS < vec4(source_format().channels));
}

fn source_size() -> vec2u {
  return params.size;
}

fn load(xy: vec2u) -> vec4u {
  let bytes = source_format().bytes;
  let at = (xy.y * params.size.x + xy.x) * bytes;
  let words = source[at / 16u];
  if bytes == 16u {
    return words;
  }
  let pair = select(words.xy, words.zw, (at & 8u) != 0u);
  return vec4(select(pair.x, pair.y, (at & 4u) != 0u) >> (8u * (at % 4u)), pair.y, 0u, 0u);
}

// Whether rows start where `load_aligned` needs them to.
fn rows_align() -> bool {
  return source_format().bytes < 4u || params.size.x * source_format().bytes % 16u == 0u;
}

fn load_apart(xy: vec2u) -> array<vec4u, 4> {
  return array(load(xy), load(xy + vec2(1u, 0u)), load(xy + vec2(2u, 0u)), load(xy + vec2(3u, 0u)));
}

// Four texels side by side, from a multiple of four, in as few 16-byte loads as can be.
fn load_aligned(xy: vec2u) -> array<vec4u, 4> {
  let index = xy.y * params.size.x + xy.x;
  if source_format().bytes == 4u {
    let words = source[index / 4u];
    return array(words.xxxx, words.yyyy, words.zzzz, words.wwww);
  }
  if source_format().bytes == 8u {
    let left = source[index / 2u];
    let right = source[index / 2u + 1u];
    return array(left.xyxy, left.zwzw, right.xyxy, right.zwzw);
  }
  return load_apart(xy);
}

fn load_four(xy: vec2u) -> array<vec4u, 4> {
  if rows_align() {
    return load_aligned(xy);
  }
  return load_apart(xy);
}

// `record` counts the band's tiles in row order.
fn store(record: u32, field: u32, bits: vec4u) {
  dest[params.dest_offset / 16u + record * params.fields + field] = bits;
}

// Stores a field that has a lane for each channel.
fn store_channels(record: u32, field: u32, bits: vec4u) {
  store(record, field, present(bits));
}
