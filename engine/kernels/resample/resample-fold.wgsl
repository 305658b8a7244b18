// The minimum or maximum of every texel that has a weight.

fn reduce(level: u32, xy: vec2u) -> vec4u {
  var least = vec4(0xffffffffu);
  for (var number = 0u; number < MOST_TAPS; number++) {
    if number == tap_count(level) {
      break;
    }
    let tap = tap_at(level, xy, number);
    if tap.weight != 0 {
      least = min(least, fold_keys(rule().format, tap.texel, rule().max_channels));
    }
  }
  return folded_texel(rule().format, least, rule().max_channels);
}
