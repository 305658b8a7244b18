struct Bc1Params {
  block: BlockParams,
  colors: ColorLimits,
}

@group(0) @binding(5) var<uniform> params: Bc1Params;

fn encode_block() -> vec4u {
  var covered = 0u;
  for (var texel = 0u; texel < 16u; texel++) {
    let codes = source_texel(texel);
    push_texel(codes);
    covered |= u32(codes.a >= params.block.alpha_threshold) << texel;
  }
  let colors = encode_colors(covered & inside, 2, params.colors);
  for (var texel = 0u; texel < 16u; texel++) {
    // A clear texel's colour does not count.
    let clear = vec4(source_texel(texel).rgb, 0);
    measure(texel, select(clear, vec4(decode_color(colors, texel), 255), has_texel(covered, texel)));
  }
  return colors.words.xyxy;
}
