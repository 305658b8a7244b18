// For convert.wgsl: the prelude has `params` as a constant, so only the code of one conversion is left.

@group(0) @binding(0) var<storage> band: ConvertParams;

fn band_place() -> vec2u {
  return vec2(band.texels, band.dest_offset);
}
