// A transcoder to ETC1 takes each subblock's mean as its colour, and chooses a texel's modifier by its luma. The hints
// are a bit for how the block is split, one for how the colours are coded, three for each subblock's table, and a bias
// for the colours. The four settings of the first two bits are ranked without a bias, and the best are tried with each.

// In place of a bias, for the modes that have none.
const NO_BIAS: u32 = 32;
// The weights of R, G and B, a byte each.
const LUMA_WEIGHTS: u32 = 0x13b736;

fn etc1_modifiers(number: i32) -> vec4i {
  let at = params.etc1_modifiers + 4u * u32(number);
  return vec4i(vec4(table[at], table[at + 1u], table[at + 2u], table[at + 3u]));
}

fn largest_etc1_code(differential: u32) -> i32 {
  return 15 + 16 * i32(differential);
}

fn etc1_color(codes: vec3i, differential: u32) -> vec3i {
  return (codes * select(68, 33, differential == 1u)) >> vec3(2u);
}

// A code at either end of its range moves inwards by one as well, and one that would fall below 0 becomes 3.
fn biased(codes: vec3i, largest: i32, bias: u32, subblock: u32) -> vec3i {
  if bias == NO_BIAS {
    return codes;
  }
  let addends = vec3i(unpack4xU8(table[params.biases + 2u * bias + subblock]).rgb) - 2;
  let moved = clamp(codes, vec3(1), vec3(largest - 1)) + addends;
  return select(moved, vec3(3), moved < vec3(0));
}

// Of two rows or columns. The eye sees luma most, so its error counts as much as those of R, G and B together.
fn subblock_error(texels: array<vec4i, 2>, color: vec3i, number: i32) -> i32 {
  let modifiers = etc1_modifiers(number);
  let entries = clamp(color.r + modifiers, vec4(0), vec4(255))
    | (clamp(color.g + modifiers, vec4(0), vec4(255)) << vec4(8u))
    | (clamp(color.b + modifiers, vec4(0), vec4(255)) << vec4(16u));
  let lumas = dot_row(entries, LUMA_WEIGHTS);
  let bounds = lumas.xyz + lumas.yzw;
  var error = 0;
  var luma_error = 0;
  for (var row = 0u; row < 2u; row++) {
    let own = vec4u(texels[row] & vec4(0xffffff));
    let own_lumas = dot_row(texels[row], LUMA_WEIGHTS);
    let lower = select(entries.yyyy, entries.xxxx, 2 * own_lumas < bounds.xxxx);
    let upper = select(entries.wwww, entries.zzzz, 2 * own_lumas < bounds.zzzz);
    let chosen = vec4u(select(upper, lower, 2 * own_lumas < bounds.yyyy));
    let misses = (dot_row(vec4i(chosen), LUMA_WEIGHTS) - own_lumas) >> vec4(4u);
    error += dot_planes(chosen, chosen) - 2 * dot_planes(chosen, own) + dot_planes(own, own);
    luma_error += dot(misses, misses);
  }
  return error + 3 * (luma_error >> 8u);
}

fn subblock_texels(flip: bool, subblock: u32) -> array<vec4i, 2> {
  if flip {
    return array(select(rows[0], rows[2], subblock == 1u), select(rows[1], rows[3], subblock == 1u));
  }
  let left = array(vec4(rows[0].xy, rows[1].xy), vec4(rows[2].xy, rows[3].xy));
  let right = array(vec4(rows[0].zw, rows[1].zw), vec4(rows[2].zw, rows[3].zw));
  return array(select(left[0], right[0], subblock == 1u), select(left[1], right[1], subblock == 1u));
}

// Gives each subblock its best table, of those within `reach` of the one that it has. Returns a key: the error, above
// the hints without the bias.
fn with_best_tables(given: i32, bias: u32, reach: i32) -> i32 {
  let flip = (given & 1) == 1;
  let differential = u32(given >> 1u) & 1u;
  let largest = largest_etc1_code(differential);
  var key = given & 3;
  var codes = vec3(0);
  for (var subblock = 0u; subblock < 2u; subblock++) {
    let mask = select(0x3333u << (2u * subblock), 0xffu << (8u * subblock), flip);
    let mean = vec3i(vec3u(weighted_sums(ones_of(mask)).rgb * largest + 1020) / 2040u);
    let own = biased(mean, largest, bias, subblock);
    codes = select(own, clamp(own, codes - 4, codes + 3), subblock == 1u && differential == 1u);

    let texels = subblock_texels(flip, subblock);
    let color = etc1_color(codes, differential);
    let place = 2u + 3u * subblock;
    let near = (given >> place) & 7;
    var least = i32(NO_KEY);
    for (var number = max(near - reach, 0); number <= min(near + reach, 7); number++) {
      least = min(least, (subblock_error(texels, color, number) << 8u) | (number << place));
    }
    key += least;
  }
  return key;
}

fn etc1_hints(has_bias: bool) -> u32 {
  var unbiased = empty_ranking();
  for (var setting = 0; setting < 4; setting++) {
    unbiased = ranked(unbiased, with_best_tables(setting, NO_BIAS, 7));
  }
  var hints = u32(key_at(unbiased, 0u) & 255);
  var least = i32(NO_KEY);
  for (var turn = 0u; has_bias && turn < NO_BIAS * params.etc1_finalists; turn++) {
    let bias = turn % NO_BIAS;
    let key = with_best_tables(key_at(unbiased, turn / NO_BIAS), bias, 1);
    if key < least {
      least = key;
      hints = u32(key & 255) | (bias << 8u);
    }
  }
  return hints;
}

// A flat block stores all of ETC1: how the colour is coded, the table, a modifier by its rank, and the codes.
fn flat_etc1_hints(color: vec3i) -> u32 {
  var least = i32(NO_KEY);
  var best = 0u;
  for (var choice = 0u; choice < 64u; choice++) {
    let differential = choice % 2u;
    let largest = largest_etc1_code(differential);
    let modifier = i32(table[params.etc1_modifiers + 4u * (choice / 2u % 8u) + choice / 16u]);
    let below = clamp(color - modifier, vec3(0), vec3(255)) * largest / 255;
    var keys = vec3(i32(NO_KEY));
    for (var above = 0; above < 2; above++) {
      let codes = min(below + above, vec3(largest));
      let miss = clamp(etc1_color(codes, differential) + modifier, vec3(0), vec3(255)) - color;
      keys = min(keys, 32 * miss * miss + codes);
    }
    let error = dot(keys >> vec3(5u), vec3(1));
    if error < least {
      least = error;
      best = choice | u32(dot(keys & vec3(31), vec3(1 << 6, 1 << 11, 1 << 16)));
    }
  }
  return best;
}
