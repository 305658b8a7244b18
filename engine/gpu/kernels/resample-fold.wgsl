// The minimum or maximum of every texel that has a weight.

fn reduce(level: u32, xy: vec2u) -> vec4u {
  var least = vec4(0xffffffffu);
  for (var number = 0u; number < tap_count(level); number++) {
    let tap = tap_at(level, xy, number);
    if tap.weight != 0 {
      least = min(least, fold_keys(params.format, tap.texel, params.flags));
    }
  }
  return folded_texel(params.format, least, params.flags);
}
