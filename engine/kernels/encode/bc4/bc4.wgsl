// BC4, and BC5, which is a block of BC4 for each of its two channels.

struct Bc4Params {
  block: BlockParams,
  limits: ChannelLimits,
}

@group(0) @binding(5) var<uniform> params: Bc4Params;

fn encode_block() -> vec4u {
  var words = vec4(0u);
  // Green comes first, and then moves up.
  for (var left = SOURCE.channels; left > 0u; left--) {
    words = vec4(encode_channel(left - 1u, params.limits), words.xy);
  }
  for (var texel = 0u; texel < 16u; texel++) {
    let green = select(0, decode_channel(words.zw, texel), SOURCE.channels == 2u);
    measure(texel, vec4(decode_channel(words.xy, texel), green, 0, 0));
  }
  return words;
}
