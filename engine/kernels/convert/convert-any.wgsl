// For convert.wgsl: one shader serves every conversion.

@group(0) @binding(0) var<storage> params: ConvertParams;

// The number of texels, and their offset in the destination.
fn band_place() -> vec2u {
  return vec2(params.texels, params.dest_offset);
}
