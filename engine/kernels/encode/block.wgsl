// What every encoder shares: an invocation takes one block, and a workgroup adds up what its blocks lost.
// An encoder declares `params`, whose field `block` is a BlockParams, and `fn encode_block() -> vec4u`, which calls
// `measure` for each texel. The prelude gives SOURCE, the texels' format, BLOCK_SIZE and BLOCK_WORDS.

const BLOCK_WORKGROUP: u32 = 64;
const LARGEST_HALF: u32 = 0x7bff;
const MOST_BLOCK_TEXELS: u32 = 144;

// The 64-bit counts that start the destination. A squared error is added in two parts, below and above bit 16.
const COUNT_ERRORS_LOW: u32 = 0;
const COUNT_ERRORS_HIGH: u32 = 4;
const COUNT_TRANSLUCENT: u32 = 8;
const COUNT_COVERED: u32 = 9;
const COUNT_NAN: u32 = 10;
const COUNT_INFINITE: u32 = 11;
const COUNT_CLAMPED: u32 = 12;
const COUNT_ANGLES: u32 = 13;
const COUNT_MAX_ANGLE: u32 = 14;
const UNITS_A_DEGREE: u32 = 4096;

struct BlockParams {
  source: Format,
  // The channels of x, y and z. Only `normal_components` of them are given.
  normal_channels: vec4u,
  block_size: vec2u,
  normal_components: u32,
  width: u32,
  height: u32,
  dest_offset: u32,
  // 0 where there is no alpha test.
  alpha_threshold: i32,
  // The range of a channel's codes. Those of BC6H are a half's bits, as sign and magnitude.
  least: i32,
  most: i32,
}

// A value for each texel of a 4×4 block.
alias Rows = array<vec4i, 4>;

var<workgroup> workgroup_counts: array<atomic<u32>, COUNT_MAX_ANGLE + 1>;

var<private> corner: vec2u;
// Of the block's part that lies in the image. Its other texels count for nothing.
var<private> extent: vec2u;
// A bit for each texel of that part, in a 4×4 block.
var<private> inside: u32;
var<private> errors_low: vec4u;
var<private> errors_high: vec4u;
// Translucent texels and covered ones, then the sum of angles and the largest.
var<private> texel_counts: vec4u;

fn has_texel(mask: u32, texel: u32) -> bool {
  return ((mask >> texel) & 1u) == 1u;
}

// Moves each value back by one, and gives the last texel a new one. An array that is indexed by a variable would leave
// the registers.
fn pushed(rows: Rows, value: i32) -> Rows {
  return Rows(
    vec4(rows[0].yzw, rows[1].x),
    vec4(rows[1].yzw, rows[2].x),
    vec4(rows[2].yzw, rows[3].x),
    vec4(rows[3].yzw, value),
  );
}

fn place_of(texel: u32) -> vec2u {
  return vec2(texel % BLOCK_SIZE.x, texel / BLOCK_SIZE.x);
}

fn is_inside(texel: u32) -> bool {
  return all(place_of(texel) < extent);
}

// A texel outside the image repeats the nearest one.
fn source_fields(texel: u32) -> vec4u {
  let at = corner + min(place_of(texel), extent - 1u);
  return unpack_fields(SOURCE, load_texel(SOURCE, (at.y * params.block.width + at.x) * SOURCE.bytes, false));
}

// Its codes. A channel that the block format lacks is 0.
fn source_texel(texel: u32) -> vec4i {
  let fields = source_fields(texel);
  if SOURCE.encoding == FLOAT {
    let size = vec3i(fields.rgb & vec3(0x7fffu));
    let code = select(size, -size, fields.rgb > vec3(0x7fffu));
    let within = clamp(code, vec3(params.block.least), vec3(params.block.most));
    return vec4(select(within, vec3(0), size > vec3(0x7c00)), 0);
  }
  if SOURCE.encoding == SNORM {
    return max(extractBits(vec4i(fields), 0u, SOURCE.bits.x), vec4(params.block.least));
  }
  return vec4i(fields);
}

fn normal_of(codes: vec4i) -> vec3f {
  let channels = params.block.normal_channels;
  let scaled = vec3f(vec3(codes[channels.x], codes[channels.y], codes[channels.z])) / f32(params.block.most);
  let v = select(2.0 * scaled - 1.0, scaled, params.block.least < 0);
  return select(v, vec3(v.xy, sqrt(max(0.0, 1.0 - dot(v.xy, v.xy)))), params.block.normal_components == 2u);
}

fn angle_between(a: vec3f, b: vec3f) -> u32 {
  let sine = length(cross(a, b));
  let cosine = dot(a, b);
  let angle = select(degrees(atan2(sine, cosine)), select(0.0, 180.0, cosine < 0.0), sine == 0.0);
  return u32(angle * f32(UNITS_A_DEGREE) + 0.5);
}

fn count(which: u32, value: u32) {
  if value != 0u {
    atomicAdd(&workgroup_counts[which], value);
  }
}

fn count_odd_halves(halves: vec3u) {
  let size = halves & vec3(0x7fffu);
  count(COUNT_NAN, u32(any(size > vec3(0x7c00u))));
  count(COUNT_INFINITE, u32(any(size == vec3(0x7c00u))));
  count(COUNT_CLAMPED, u32(params.block.least == 0 && any((halves > vec3(0x8000u)) & (size < vec3(0x7c00u)))));
}

// Takes what a texel of the encoded block decodes to.
fn measure(texel: u32, decoded: vec4i) {
  if !is_inside(texel) {
    return;
  }
  let original = source_texel(texel);
  let difference = vec4u(abs(decoded - original));
  errors_low += (difference * difference) & vec4(0xffffu);
  errors_high += (difference * difference) >> vec4(16u);
  if SOURCE.encoding == FLOAT {
    count_odd_halves(source_fields(texel).rgb);
    return;
  }
  if SOURCE.channels == 4u {
    texel_counts.x += u32(original.a < 255);
    texel_counts.y += u32(decoded.a >= params.block.alpha_threshold);
  }
  if params.block.normal_components > 0u && any(decoded != original) {
    let angle = angle_between(normal_of(original), normal_of(decoded));
    texel_counts.z += angle;
    texel_counts.w = max(texel_counts.w, angle);
  }
}

fn count_block() {
  for (var channel = 0u; channel < 4u; channel++) {
    count(COUNT_ERRORS_LOW + channel, errors_low[channel]);
    count(COUNT_ERRORS_HIGH + channel, errors_high[channel]);
  }
  count(COUNT_TRANSLUCENT, texel_counts.x);
  count(COUNT_COVERED, texel_counts.y);
  count(COUNT_ANGLES, texel_counts.z);
  if texel_counts.w != 0u {
    atomicMax(&workgroup_counts[COUNT_MAX_ANGLE], texel_counts.w);
  }
}

fn count_workgroup(which: u32) {
  let value = atomicLoad(&workgroup_counts[which]);
  if which == COUNT_MAX_ANGLE {
    atomicMax(&dest[2u * which], value);
  } else if value != 0u && atomicAdd(&dest[2u * which], value) > ~value {
    atomicAdd(&dest[2u * which + 1u], 1u);
  }
}

var<private> written: vec4u;

// Appends the low `bits` of a value, at most 31, to `written`. They are in place once 128 have been put.
fn put(value: u32, bits: u32) {
  if bits > 0u {
    written = (written >> vec4(bits)) | (vec4(written.yzw, value) << vec4(32u - bits));
  }
}

// A workgroup takes 8×8 blocks, since neighbours tend to take the same branches.
@compute @workgroup_size(BLOCK_WORKGROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let size = vec2(params.block.width, params.block.height);
  let block = 8u * group.xy + vec2(lane % 8u, lane / 8u);
  corner = BLOCK_SIZE * block;
  if all(corner < size) {
    extent = min(size - corner, BLOCK_SIZE);
    inside = (((1u << extent.x) - 1u) * 0x1111u) & ((1u << (4u * extent.y)) - 1u);
    let words = encode_block();
    let across = (size.x + BLOCK_SIZE.x - 1u) / BLOCK_SIZE.x;
    let first = params.block.dest_offset / 4u + BLOCK_WORDS * (block.y * across + block.x);
    for (var word = 0u; word < BLOCK_WORDS; word++) {
      atomicStore(&dest[first + word], words[word]);
    }
    count_block();
  }
  workgroupBarrier();
  if lane <= COUNT_MAX_ANGLE {
    count_workgroup(lane);
  }
}
