// The minimum or maximum of four texels.

fn keys(texel: vec4u) -> vec4u {
  return fold_keys(FORMAT, texel, MAX_CHANNELS);
}

fn combine(a: vec4u, b: vec4u, c: vec4u, d: vec4u) -> vec4u {
  return folded_texel(FORMAT, min(min(keys(a), keys(b)), min(keys(c), keys(d))), MAX_CHANNELS);
}
