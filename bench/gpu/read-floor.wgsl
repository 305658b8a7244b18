// Reads every texel and writes a sixty-fourth as much: about the least memory traffic that a reduction can have.

override READS: u32;
override WORKGROUP_SIZE: u32;

@group(0) @binding(0) var<storage, read> image: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> folds: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  var folded = vec4(0u);
  for (var read = 0u; read < READS; read++) {
    folded ^= image[(group.x * READS + read) * WORKGROUP_SIZE + lane];
  }
  folds[group.x * WORKGROUP_SIZE + lane] = folded.x ^ folded.y ^ folded.z ^ folded.w;
}
