// One channel as EAC: a base, a multiplier and one of 16 rows of eight modifiers. ETC2's alpha has 8 bits. R11 and RG11
// have 11, in which the base and the multiplier count eightfold. Each row is tried around the setting that spans the codes.

// Where the rows start in the table.
const EAC_ROWS: u32 = 96;
// For a texel on the wrong side of the alpha test. It is more than any block of alphas can lose.
const CROSSING_ERROR: u32 = 0x200000;

struct EacLimits {
  // How many further multipliers and bases are tried each way.
  multipliers: i32,
  bases: i32,
}

const EAC_SCALE = select(8, 1, SOURCE.channels == 4u);

var<private> eac_codes: array<i32, 16>;
var<private> eac_decoded: array<vec2i, 16>;

// `setting` is the top half of the block's first word.
fn eac_entries(setting: i32, first: u32) -> vec4i {
  let at = EAC_ROWS + 8u * u32(setting & 15) + first;
  let modifiers = vec4i(vec4(table[at], table[at + 1u], table[at + 2u], table[at + 3u]));
  let step = max(((setting >> 4u) & 15) * EAC_SCALE, 1);
  return clamp((setting >> 8u) * EAC_SCALE + EAC_SCALE / 2 + step * modifiers, vec4(0), vec4(256 * EAC_SCALE - 1));
}

fn eac_errors(entries: vec4i, code: i32) -> vec4i {
  let threshold = params.block.alpha_threshold;
  let crosses = (entries < vec4(threshold)) != vec4(code < threshold);
  return (entries - code) * (entries - code) + select(vec4(0), vec4(i32(CROSSING_ERROR)), crosses);
}

// The error of the nearest entry, above its index.
fn eac_nearest(lower: vec4i, upper: vec4i, code: i32) -> i32 {
  let keys = min(8 * eac_errors(lower, code), 8 * eac_errors(upper, code) + 4) + vec4(0, 1, 2, 3);
  return min(min(keys.x, keys.y), min(keys.z, keys.w));
}

// It stops once the error has reached `enough`.
fn eac_error(setting: i32, enough: i32) -> i32 {
  let lower = eac_entries(setting, 0u);
  let upper = eac_entries(setting, 4u);
  var error = 0;
  for (var rest = inside; rest != 0u && error < enough; rest &= rest - 1u) {
    error += eac_nearest(lower, upper, eac_codes[firstTrailingBit(rest)]) >> 3u;
  }
  return error;
}

fn eac_setting(least: i32, most: i32, limits: EacLimits) -> i32 {
  var best = 0;
  var best_error = NO_ERROR;
  for (var row = 0; row < 16 && best_error > 0; row++) {
    let span = 2 * i32(table[EAC_ROWS + 8u * u32(row) + 7u]) + 1;
    let fitting = min((most - least) / (span * EAC_SCALE), 14);
    let last = min(fitting + 1 + limits.multipliers, 15);
    // Alpha may not have a multiplier of 0.
    for (var multiplier = max(fitting - limits.multipliers, i32(EAC_SCALE == 1)); multiplier <= last; multiplier++) {
      let middle = (least + most + max(multiplier * EAC_SCALE, 1)) / (2 * EAC_SCALE);
      for (var offset = -limits.bases; offset <= limits.bases; offset++) {
        let setting = 256 * clamp(middle + offset * (1 + multiplier / 4), 0, 255) + 16 * multiplier + row;
        let error = eac_error(setting, best_error);
        if error < best_error {
          best = setting;
          best_error = error;
        }
      }
    }
  }
  return best;
}

// It fills one lane of `eac_decoded`: x for R and alpha, and y for G.
fn encode_eac(channel: u32, limits: EacLimits) -> vec2u {
  var ends = vec2(NO_ERROR, 0);
  for (var texel = 0u; texel < 16u; texel++) {
    let code = (source_texel(texel)[channel] * (256 * EAC_SCALE - 1) + params.block.most / 2) / params.block.most;
    eac_codes[texel] = code;
    ends = vec2(min(ends.x, code), max(ends.y, code));
  }
  let setting = eac_setting(ends.x, ends.y, limits);
  let lower = eac_entries(setting, 0u);
  let upper = eac_entries(setting, 4u);
  var words = vec2(0u, u32(setting));
  for (var place = 0u; place < 16u; place++) {
    let texel = 4u * (place % 4u) + place / 4u;
    let index = u32(eac_nearest(lower, upper, eac_codes[texel]) & 7);
    let code = select(lower, upper, index >= 4u)[index % 4u];
    eac_decoded[texel][channel % 3u] = select((code << 5u) | (code >> 6u), code, EAC_SCALE == 1);
    words = (words << vec2(3u)) | vec2(words.y >> 29u, index);
  }
  return words;
}
