// A transcoder to ETC2 places an EAC block's base by the range of the alphas. The hints are its table and multiplier.

// What a block of one alpha must have.
const FLAT_EAC_HINTS: u32 = 0x1d;

// It lacks the sum of the alphas' own squares, which no choice changes.
fn eac_error(alphas: Rows, modifiers: u32, base: i32, multiplier: i32) -> i32 {
  var errors = Rows(vec4(i32(NO_KEY)), vec4(i32(NO_KEY)), vec4(i32(NO_KEY)), vec4(i32(NO_KEY)));
  for (var index = 0u; index < 8u; index++) {
    let entry = clamp(base + multiplier * i32(table[modifiers + index]), 0, 255);
    for (var row = 0u; row < 4u; row++) {
      errors[row] = min(errors[row], entry * entry - 2 * entry * alphas[row]);
    }
  }
  return sum_of(errors[0] + errors[1] + errors[2] + errors[3]);
}

// The table, below the multiplier. Each table is tried with the two multipliers that best span the range.
fn eac_hints() -> u32 {
  var alphas: Rows;
  for (var row = 0u; row < 4u; row++) {
    alphas[row] = vec4i(unpack4xU8(planes[3][row]));
  }
  let least = least_of(min(min(alphas[0], alphas[1]), min(alphas[2], alphas[3])));
  let range = greatest_of(max(max(alphas[0], alphas[1]), max(alphas[2], alphas[3]))) - least;
  if range == 0 {
    return FLAT_EAC_HINTS;
  }
  var key = i32(NO_KEY);
  for (var turn = 0; turn < 32; turn++) {
    let modifiers = params.eac_modifiers + 8u * u32(turn / 2);
    let span = 2 * i32(table[modifiers + 7u]) + 1;
    let base = least + (range * (span + 1) + span) / (2 * span);
    let multiplier = clamp(range / span + turn % 2, 1, 15);
    key = min(key, 256 * eac_error(alphas, modifiers, base, multiplier) + 16 * multiplier + turn / 2);
  }
  return u32(key & 255);
}
