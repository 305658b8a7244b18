// The endpoints that suit a candidate's weights.

// The ends a and b that least squares gives, in quarters of a code. Ends that lie α and β from them add
// aa·α² + 2·ab·α·β + bb·β² to each channel's error, in proportion.
struct Aim {
  a: vec4i,
  b: vec4i,
  aa: vec4i,
  ab: vec4i,
  bb: vec4i,
}

struct Pair {
  first: vec4i,
  second: vec4i,
}

var<private> aims: array<Aim, 3>;

fn in_range(quarters: vec4i) -> vec4i {
  return clamp(quarters, vec4(0), vec4(1020));
}

fn rgb_sum(values: vec4i) -> i32 {
  return values.r + values.g + values.b;
}

// Of values that are not negative. Signed division takes longer.
fn divided(a: vec4i, positive: vec4i) -> vec4i {
  return vec4i(vec4u(a) / vec4u(positive));
}

// Towards zero.
fn quotients(a: vec4i, positive: vec4i) -> vec4i {
  return sign(a) * divided(abs(a), positive);
}

fn aim_endpoints(subset: u32) {
  var sum = vec4(0);
  var squares = vec4(0);
  var weighted = vec4(0);
  for (var texel = 0u; texel < TEXEL_COUNT; texel++) {
    let weights = weights_of(infilled[texel]) * i32(texel_subsets[texel] == subset);
    sum += weights;
    squares += weights * weights;
    weighted += weights * codes_of(texels[texel]);
  }
  let count = vec4(max(subset_moments[subset].count, 1));
  let total = subset_moments[subset].sums;
  let variance = max(squares - divided(sum * sum, count), vec4(1));
  let slope = clamp(quotients(256 * (weighted - divided(sum * total, count)), variance), vec4(-2048), vec4(2048));
  let a = quotients(256 * total - slope * sum + 32 * count, 64 * count);
  let b = a + slope;
  let bb = divided(squares, 4 * count) + 1;
  let ab = max(divided(16 * sum, count) - bb, vec4(0));
  let aa = max(1024 - bb - 2 * ab, vec4(1));
  // Where one end is out of range, the other makes up for it.
  aims[subset] = Aim(
    in_range(a + quotients(ab * (b - in_range(b)), aa)),
    in_range(b + quotients(ab * (a - in_range(a)), bb)),
    aa,
    ab,
    bb,
  );
}

fn costs_of(aim: Aim, pair: Pair) -> vec4i {
  let a = clamp(4 * pair.first - aim.a, vec4(-255), vec4(255));
  let b = clamp(4 * pair.second - aim.b, vec4(-255), vec4(255));
  return a * (a * aim.aa + 2 * b * aim.ab) + b * b * aim.bb;
}

// The places in a range's quantizers of the second values, given the first. An offset is from −32 to 31.
fn second_places(first: vec4i, second: vec4i) -> vec4i {
  let offsets = i32(OFFSET_QUANTIZER) + 64 * (first >> vec4(7u)) + clamp(second - first + 32, vec4(0), vec4(63));
  return select(second, offsets, candidate.endpoint_mode == OFFSET_ENDS);
}

fn first_quantizer() -> u32 {
  return endpoint_quantizer(candidate.endpoint_range) + select(0u, BASE_QUANTIZER, candidate.endpoint_mode == OFFSET_ENDS);
}

// The best of the levels around a and b, for each channel.
fn quantized(aim: Aim) -> Pair {
  let firsts = look_up_each(first_quantizer(), in_range(aim.a) / 4);
  var least = vec4(i32(NO_KEY));
  var chosen = Pair();
  for (var turn = 0u; turn < 4u; turn++) {
    let first = levels_of(firsts, turn >= 2u);
    let seconds = look_up_each(endpoint_quantizer(candidate.endpoint_range), second_places(first, in_range(aim.b) / 4));
    let second = levels_of(seconds, turn % 2u == 1u) + select(vec4(0), first - 32, candidate.endpoint_mode == OFFSET_ENDS);
    let costs = costs_of(aim, Pair(first, second));
    chosen = Pair(select(chosen.first, first, costs < least), select(chosen.second, second, costs < least));
    least = min(least, costs);
  }
  return chosen;
}

// An end's alpha keeps half a step from the other side.
fn on_its_side(end: vec4i) -> vec4i {
  let margin = params.tables.ranges[candidate.endpoint_range].step / 2 + 4;
  let high = end.a > 2 * (low_most + high_least);
  let alpha = select(min(end.a, 4 * low_most - margin), max(end.a, 4 * high_least + margin), high);
  return in_range(vec4(end.rgb, select(end.a, alpha, has_sides)));
}

// The first value is a scale, which is rounded down or up, and the second the colour that suits it.
fn scaled_aim(aim: Aim, above: bool) -> Aim {
  let wanted = min(256 * (rgb_sum(aim.a) + 6) / max(rgb_sum(aim.b), 1), 255);
  let scale = levels_of(look_up_each(first_quantizer(), vec4(wanted)), above);
  let of_a = aim.aa * scale / 256 + aim.ab;
  let of_b = aim.ab * scale / 256 + aim.bb;
  let color = (of_a * (aim.a + 2) + of_b * aim.b) / (of_a * scale / 256 + of_b);
  return Aim(vec4(4 * scale.rgb, aim.a.a), vec4(color.rgb, aim.b.a), vec4(vec3(1024), aim.aa.a), vec4(vec3(0), aim.ab.a), aim.bb);
}

// Blue contraction: ends that are stored brighter first change places, and have red and green pulled halfway to blue.
fn contracted(values: vec4i) -> vec4i {
  return vec4((values.rg + values.b) >> vec2(1u), values.ba);
}

fn expanded(quarters: vec4i, blue: i32) -> vec4i {
  return vec4(2 * quarters.rg - 4 * blue + 2, quarters.ba);
}

fn is_contracted(stored: Pair) -> bool {
  return candidate.endpoint_mode >= DIRECT_ENDS && rgb_sum(stored.first) > rgb_sum(stored.second);
}

// What the stored values should be. Each mode but grey has two ways, and the second follows from the first's `pair`.
fn stored_aim(wanted: Aim, second_way: bool, pair: Pair, apart: i32) -> Aim {
  var aim = Aim(on_its_side(wanted.a), on_its_side(wanted.b), wanted.aa, wanted.ab, wanted.bb);
  if candidate.endpoint_mode == GREY_ENDS {
    aim.a = vec4(vec3(rgb_sum(aim.a) / 3), aim.a.a);
    aim.b = vec4(vec3(rgb_sum(aim.b) / 3), aim.b.a);
  } else if candidate.endpoint_mode == SCALED_ENDS {
    aim = scaled_aim(aim, second_way);
  } else if second_way {
    aim = Aim(expanded(aim.b, pair.second.b), expanded(aim.a, pair.first.b), aim.bb, aim.ab, aim.aa);
  } else {
    aim.a -= vec4(vec3(apart), 0);
    aim.b += vec4(vec3(apart), 0);
  }
  return aim;
}

fn decoded_ends(stored: Pair) -> Pair {
  var ends = stored;
  if candidate.endpoint_mode == GREY_ENDS {
    ends = Pair(stored.first.rrra, stored.second.rrra);
  } else if candidate.endpoint_mode == SCALED_ENDS {
    ends.first = vec4(stored.first.r * stored.second.rgb / 256, stored.first.a);
  } else if is_contracted(stored) {
    ends = Pair(contracted(stored.second), contracted(stored.first));
  }
  let least = vec4(0, 0, 0, select(0, 255, opaque));
  return Pair(clamp(ends.first, least, vec4(255)), clamp(ends.second, least, vec4(255)));
}

// Keeps the better of the mode's ways. Ends that come out in the wrong order for the first are pushed apart.
fn quantize_endpoints(subset: u32) {
  var least = i32(NO_KEY);
  var pair = Pair();
  var apart = 0;
  for (var way = 0u; way <= min(candidate.endpoint_mode, 1u);) {
    pair = quantized(stored_aim(aims[subset], way == 1u, pair, apart));
    if way == 0u && is_contracted(pair) {
      apart += 1 + apart / 2 + params.tables.ranges[candidate.endpoint_range].step / 8;
      continue;
    }
    let ends = decoded_ends(pair);
    let cost = sum_of(costs_of(aims[subset], ends));
    if cost < least && (way == 0u || candidate.endpoint_mode == SCALED_ENDS || is_contracted(pair)) {
      least = cost;
      candidate.ends[subset] = vec2(pack4xU8(vec4u(ends.first)), pack4xU8(vec4u(ends.second)));
      let places = second_places(pair.first, pair.second);
      let first_codes = look_up_each(first_quantizer(), pair.first) >> vec4(16u);
      let second_codes = look_up_each(endpoint_quantizer(candidate.endpoint_range), places) >> vec4(16u);
      candidate.stored[subset] = vec2(pack4xU8(vec4u(first_codes)), pack4xU8(vec4u(second_codes)));
    }
    way++;
  }
}
