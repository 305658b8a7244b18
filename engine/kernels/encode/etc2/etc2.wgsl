// ETC2, whose alpha is a block of EAC before the colour, and R11 and RG11, which are one for each channel.

struct Etc2Params {
  block: BlockParams,
  colors: Etc2Limits,
  channel: EacLimits,
  block_bytes: u32,
}

@group(0) @binding(5) var<uniform> params: Etc2Params;

fn encode_block() -> vec4u {
  const HAS_COLOR = SOURCE.channels == 4u;
  var words = vec4(0u);
  // The second half comes first, and then moves up.
  if HAS_COLOR {
    words = vec4(encode_color(params.colors), words.xy);
  }
  for (var left = BLOCK_WORDS / 2u - u32(HAS_COLOR); left > 0u; left--) {
    words = vec4(encode_eac(select(left - 1u, 3u, HAS_COLOR), params.channel), words.xy);
  }
  for (var texel = 0u; texel < 16u; texel++) {
    let color = vec4(decoded_colors[texel], select(255, eac_decoded[texel].x, BLOCK_WORDS == 4u));
    measure(texel, select(vec4(eac_decoded[texel], 0, 0), color, HAS_COLOR));
  }
  let swapped = (words << vec4(16u)) | (words >> vec4(16u));
  return ((swapped & vec4(0xff00ffu)) << vec4(8u)) | ((swapped >> vec4(8u)) & vec4(0xff00ffu));
}
