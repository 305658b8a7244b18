// BC3 is a block of BC4 for alpha, and one of BC1 that always has four entries.

struct Bc3Params {
  block: BlockParams,
  colors: ColorLimits,
  alpha: ChannelLimits,
}

@group(0) @binding(5) var<uniform> params: Bc3Params;

fn encode_block() -> vec4u {
  let alpha = encode_channel(3u, params.alpha);
  for (var texel = 0u; texel < 16u; texel++) {
    push_texel(source_texel(texel));
  }
  let colors = encode_colors(inside, 3, params.colors);
  for (var texel = 0u; texel < 16u; texel++) {
    measure(texel, vec4(decode_color(colors, texel), decode_channel(alpha, texel)));
  }
  return vec4(alpha, colors.words);
}
