// Fills a destination, so that a texel that no kernel writes cannot pass for one left by an earlier job.

@group(0) @binding(2) var<storage, read_write> dest: array<vec4u>;

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var index = id.x; index < arrayLength(&dest); index += groups.x * 128u) {
    // The counts come first, and start at zero.
    dest[index] = vec4(select(0x5ac3a53cu, 0u, index < 8u));
  }
}
