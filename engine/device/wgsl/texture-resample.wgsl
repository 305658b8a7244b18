// Loads and stores of the resampler, for textures, one level a dispatch. It asks by offsets into tight rows.

// The row of the texture for each source row of the band.
@group(0) @binding(4) var<storage> source_rows: array<u32>;

const WORKGROUP = 128u;

fn load_texel(format: Format, at: u32, from_dest: bool) -> vec4u {
  let index = at / TEXEL.bytes;
  let width = params.levels[0].source_size.x;
  return read_texel(vec2(index % width, source_rows[index / width]), band.layer);
}

fn store_texel(format: Format, at: u32, texel: vec4u) {
  let index = (at - params.levels[0].offset) / TEXEL.bytes;
  let width = params.levels[0].size.x;
  write_texel(0u, vec2(index % width, index / width), texel);
}
