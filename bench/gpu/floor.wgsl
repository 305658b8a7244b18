// Reads every texel and writes a quarter as many: the least memory traffic that a mip chain can have.
// Neighbouring invocations touch neighbouring 16-byte words, so every access is coalesced.

override RUN: u32;
override WORKGROUP_SIZE: u32;

@group(0) @binding(0) var<storage, read> base: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> quarter: array<vec4u>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < arrayLength(&quarter)) {
    let first = id.x / RUN * 4 * RUN + id.x % RUN;
    quarter[id.x] = base[first] ^ base[first + RUN] ^ base[first + 2 * RUN] ^ base[first + 3 * RUN];
  }
}
