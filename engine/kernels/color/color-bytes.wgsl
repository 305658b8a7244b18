// Colour conversion between four-channel 8-bit formats, in integers, so that every device gives the same bytes.

const WORKGROUP = 128u;
const FULL_SCALE = 1 << 24;
const FIRST_BUCKET: u32 = 0x3f80;

struct ColorBytesParams {
  texels: u32,
  dest_offset: u32,
  // Where each output byte's buckets start.
  buckets: vec4u,
}

@group(0) @binding(0) var<storage> params: ColorBytesParams;
@group(0) @binding(1) var<storage> source: array<u32>;
@group(0) @binding(2) var<storage, read_write> dest: array<u32>;
// `contributions`, then `codeBuckets`: see color-tables.ts.
@group(0) @binding(3) var<storage> table: array<u32>;

fn words_at(at: vec3u) -> vec3u {
  return vec3(table[at.x], table[at.y], table[at.z]);
}

fn contribution(texel: u32, byte: u32) -> vec3i {
  let at = 4u * (256u * byte + ((texel >> (8u * byte)) & 0xffu));
  return bitcast<vec3i>(words_at(at + vec3(0u, 1u, 2u)));
}

fn convert_texel(texel: u32) -> u32 {
  let units = contribution(texel, 0u) + contribution(texel, 1u) + contribution(texel, 2u);
  let bits = bitcast<vec3u>(vec3f(clamp(units, vec3(1), vec3(FULL_SCALE))));
  let at = params.buckets.xyz + (bits >> vec3(16u)) - FIRST_BUCKET;
  let codes = ((words_at(at) + bits) >> vec3(16u)) & vec3(0xffu);
  return codes.x | (codes.y << 8u) | (codes.z << 16u) | (texel & 0xff000000u);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var index = id.x; index < params.texels; index += groups.x * WORKGROUP) {
    dest[params.dest_offset / 4u + index] = convert_texel(source[index]);
  }
}
