// The exact weighted mean of normalized, sRGB and integer texels.

fn load_linear(texel: vec4u) -> vec4u {
  let units = unpack_units(rule().format, texel);
  if rule().format.encoding == SRGB {
    return vec4(srgb_to_units(units.rgb), units.a);
  }
  return units;
}

// Ties go to even. sRGB colour is rounded down instead: its table does the rounding.
fn rounded_mean(sum: Wide, weight: Wide) -> vec4u {
  let quotient = wide_divide(wide_select(Wide(), sum, wide_positive(sum)), weight);
  let twice_rest = wide_add(wide_double(quotient.rest), Wide(quotient.whole & vec4(1u), vec4(0u)));
  let rounds = !(IS_COLOR & vec4(rule().format.encoding == SRGB)) & (quotient.whole != vec4(0xffffffffu));
  return quotient.whole + vec4u(rounds & wide_less(weight, twice_rest));
}

fn reduce(level: u32, xy: vec2u) -> vec4u {
  let format = rule().format;
  var plain = Wide();
  // Colour times alpha, and alpha alone.
  var weighted = Wide();
  // The range of the colours that show, and of alpha.
  var low = vec4(0xffffffffu);
  var high = vec4(0u);
  for (var number = 0u; number < MOST_TAPS; number++) {
    if number == tap_count(level) {
      break;
    }
    let tap = tap_at(level, xy, number);
    let units = load_linear(tap.texel);
    plain = wide_add(plain, wide_product(units, tap.weight));
    if rule().alpha_weighted && tap.weight != 0 {
      let alpha = units.a - min(units.a, zero_units(format).a);
      weighted = wide_add(weighted, wide_product(vec4(units.rgb, 1u) * alpha, tap.weight));
      let counts = !IS_COLOR | vec4(alpha > 0u);
      low = select(low, min(low, vec4(units.rgb, alpha)), counts);
      high = select(high, max(high, vec4(units.rgb, alpha)), counts);
    }
  }

  let uneven = IS_COLOR & vec4(low.a < high.a);
  let alpha_sum = Wide(weighted.low.aaaa, weighted.high.aaaa);
  let by_alpha = uneven & wide_positive(alpha_sum);
  let total = Wide(vec4(total_weight(level)), vec4(0u));
  var mean = rounded_mean(wide_select(plain, weighted, by_alpha), wide_select(total, alpha_sum, by_alpha));
  mean = select(mean, min(max(mean, low), high), uneven);
  if format.encoding == SRGB {
    mean = vec4(units_to_srgb(min(mean.rgb, vec3(SRGB_FULL_SCALE))), mean.a);
  }
  return pack_units(format, min(max(mean, lowest_units(format)), field_mask(format)));
}
