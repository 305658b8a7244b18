// Tight rows of words into the padded rows that a copy to a texture takes.

struct PadParams {
  row_words: u32,
  pitch_words: u32,
}

@group(0) @binding(1) var<storage> source: array<u32>;
@group(0) @binding(2) var<storage, read_write> dest: array<u32>;
@group(0) @binding(5) var<uniform> params: PadParams;

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x < params.row_words {
    dest[id.y * params.pitch_words + id.x] = source[id.y * params.row_words + id.x];
  }
}
