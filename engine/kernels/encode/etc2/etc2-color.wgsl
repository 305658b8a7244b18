// The colour of ETC2. Most modes give each texel one of four colours. ETC1's have a colour and a table of modifiers for
// each half of the block, T and H have two colours and a distance for all of it, and the planar mode is a gradient.
// Each is fitted in turn, and the one with the least error is kept. A block is two big-endian words, `high` and `low`.

// The table starts with rows of four modifiers: eight for ETC1's modes, eight for T and eight for H.
const T_ROWS: u32 = 8;
const H_ROWS: u32 = 16;
const DIFFERENTIAL: u32 = 2;
const NO_ERROR: i32 = 0x7fffffff;

struct Etc2Limits {
  // A half's colour is moved along grey by up to this many steps each way.
  shifts: i32,
  // The ways of splitting the texels that T and H try: by R − G, G − B, B − R and brightness.
  splits: u32,
}

// R, G and B of four colours.
alias FourColors = array<vec4i, 3>;

var<private> colors: array<vec3i, 16>;
var<private> decoded_colors: array<vec3i, 16>;
var<private> color_words: vec2u;
var<private> color_error: i32;

fn widened_codes(codes: vec3i, bits: vec3u) -> vec3i {
  return (codes << (8u - bits)) | (codes >> (2u * bits - 8u));
}

fn nearest_codes(color: vec3i, bits: u32) -> vec3i {
  return (clamp(color, vec3(0), vec3(255)) * ((1 << bits) - 1) + 127) / 255;
}

// The first colour has one entry in T, two in H, and none in ETC1's modes.
fn four_colors(first: vec3i, second: vec3i, bits: u32, row: u32) -> FourColors {
  let modifiers = vec4i(vec4(table[4u * row], table[4u * row + 1u], table[4u * row + 2u], table[4u * row + 3u]));
  let is_first = vec4(0u, 1u, 2u, 3u) < vec4(row / 8u);
  let a = widened_codes(first, vec3(bits));
  let b = widened_codes(second, vec3(bits));
  var palette: FourColors;
  for (var channel = 0u; channel < 3u; channel++) {
    palette[channel] = clamp(select(vec4(b[channel]), vec4(a[channel]), is_first) + modifiers, vec4(0), vec4(255));
  }
  return palette;
}

// The error of the nearest entry, above its index.
fn nearest_entry(palette: FourColors, texel: u32) -> i32 {
  let color = colors[texel];
  let r = palette[0] - color.r;
  let g = palette[1] - color.g;
  let b = palette[2] - color.b;
  let keys = 4 * (r * r + g * g + b * b) + vec4(0, 1, 2, 3);
  return min(min(keys.x, keys.y), min(keys.z, keys.w));
}

fn palette_error(palette: FourColors, mask: u32) -> i32 {
  var error = 0;
  for (var rest = mask & inside; rest != 0u; rest &= rest - 1u) {
    error += nearest_entry(palette, firstTrailingBit(rest)) >> 2u;
  }
  return error;
}

// Sets these texels' indices, which are in columns, with all the low bits below the high ones.
fn keep_palette(palette: FourColors, mask: u32) {
  for (var rest = mask; rest != 0u; rest &= rest - 1u) {
    let texel = firstTrailingBit(rest);
    let index = u32(nearest_entry(palette, texel) & 3);
    decoded_colors[texel] = vec3(palette[0][index], palette[1][index], palette[2][index]);
    color_words.y |= ((index & 1u) | ((index & 2u) << 15u)) << (4u * (texel % 4u) + texel / 4u);
  }
}

fn is_best(error: i32, high: u32, low: u32) -> bool {
  if error >= color_error {
    return false;
  }
  color_error = error;
  color_words = vec2(high, low);
  return true;
}

// Texels outside the image count only where there are no others.
fn mean_color(mask: u32) -> vec3i {
  let counted = select(mask & inside, mask, (mask & inside) == 0u);
  var sum = vec3(0);
  for (var rest = counted; rest != 0u; rest &= rest - 1u) {
    sum += colors[firstTrailingBit(rest)];
  }
  let count = i32(countOneBits(counted));
  return (sum + count / 2) / count;
}

// The least and the greatest of the texels' places along a direction, added.
fn twice_middle(mask: u32, direction: vec3i) -> i32 {
  var ends = vec2(NO_ERROR, -NO_ERROR);
  for (var rest = mask; rest != 0u; rest &= rest - 1u) {
    let place = dot(colors[firstTrailingBit(rest)], direction);
    ends = vec2(min(ends.x, place), max(ends.y, place));
  }
  return ends.x + ends.y;
}

struct Half {
  codes: vec3i,
  row: u32,
  error: i32,
}

// Each row is tried around the mean, and then midway between the darkest and the brightest texel.
fn best_half(mask: u32, bits: u32, least: vec3i, most: vec3i, shifts: i32) -> Half {
  let mean = mean_color(mask);
  let centering = (twice_middle(mask, vec3(1)) - 2 * (mean.r + mean.g + mean.b)) / 6;
  var best = Half(vec3(0), 0u, NO_ERROR);
  for (var row = 0u; row < T_ROWS; row++) {
    var last = vec3(-1);
    for (var turn = -shifts; turn <= shifts + 1; turn++) {
      let shift = select(turn * (3 + i32(table[4u * row]) / 8), centering, turn > shifts);
      let codes = clamp(nearest_codes(mean + shift, bits), least, most);
      if any(codes != last) {
        let error = palette_error(four_colors(codes, codes, bits, row), mask);
        if error < best.error {
          best = Half(codes, row, error);
        }
      }
      last = codes;
    }
  }
  return best;
}

// The lowest bit of `mode` puts the halves above each other, and the next codes the second colour as a difference.
fn try_halves(mode: u32, shifts: i32) {
  let mask = select(0x3333u, 0x00ffu, mode % 2u == 1u);
  let differential = mode >= DIFFERENTIAL;
  let bits = 4u + u32(differential);
  let reach = select(32, 4, differential);
  let a = best_half(mask, bits, vec3(0), vec3(31), shifts);
  let b = best_half(0xffffu - mask, bits, a.codes - reach, a.codes + reach - 1, shifts);
  let bytes = vec3u(select(16 * a.codes + b.codes, 8 * a.codes + ((b.codes - a.codes) & vec3(7)), differential));
  let high = (bytes.r << 24u) | (bytes.g << 16u) | (bytes.b << 8u) | (a.row << 5u) | (b.row << 2u) | mode;
  if is_best(a.error + b.error, high, 0u) {
    keep_palette(four_colors(a.codes, a.codes, bits, a.row), mask);
    keep_palette(four_colors(b.codes, b.codes, bits, b.row), 0xffffu - mask);
  }
}

// T, H and planar are told by the first of R, G and B whose difference overflows. This sets the spare bits to that end.
fn overflowing(given: u32, channel: u32) -> u32 {
  var high = given | DIFFERENTIAL;
  let lowest = 24u - 8u * channel;
  for (var before = 24u; before > lowest; before -= 8u) {
    high |= (high & (4u << before)) << 5u;
  }
  let sum = ((high >> (lowest + 3u)) & 3u) + ((high >> lowest) & 3u);
  return high | (select(0xe0u, 4u, sum < 4u) << lowest);
}

fn color_444(codes: vec3i) -> u32 {
  return u32(256 * codes.r + 16 * codes.g + codes.b);
}

fn two_color_word(first: u32, second: u32, row: u32) -> u32 {
  let distance = row % 8u;
  if row < H_ROWS {
    let fields = ((first >> 10u) << 27u) | ((first & 0x3ffu) << 16u) | (second << 4u);
    return overflowing(fields | ((distance >> 1u) << 2u) | (distance & 1u), 0u);
  }
  let fields = ((first >> 5u) << 24u) | (((first >> 3u) & 3u) << 19u) | ((first & 7u) << 15u) | (second << 3u);
  return overflowing(fields | (distance & 4u) | ((distance >> 1u) & 1u), 1u);
}

// T is tried with either colour alone. In H, the order of the colours is the lowest bit of the distance.
fn try_two_colors(split: u32) {
  let axes = vec3(0u, 1u, 2u);
  let direction = select(vec3i(axes == vec3(split)) - vec3i(axes == vec3((split + 1u) % 3u)), vec3(1), split == 3u);
  let middle = twice_middle(0xffffu, direction);
  var mask = 0u;
  for (var texel = 0u; texel < 16u; texel++) {
    mask |= u32(2 * dot(colors[texel], direction) > middle) << texel;
  }
  if mask == 0u {
    return;
  }
  let a = nearest_codes(mean_color(mask), 4u);
  let b = nearest_codes(mean_color(0xffffu - mask), 4u);
  for (var turn = 0u; turn < 24u && any(a != b); turn++) {
    let row = select(T_ROWS + turn % 8u, turn, turn >= H_ROWS);
    let swap = select(turn >= 8u, (color_444(a) > color_444(b)) != (turn % 2u == 1u), turn >= H_ROWS);
    let first = select(a, b, swap);
    let second = select(b, a, swap);
    let palette = four_colors(first, second, 4u, row);
    if is_best(palette_error(palette, 0xffffu), two_color_word(color_444(first), color_444(second), row), 0u) {
      keep_palette(palette, 0xffffu);
    }
  }
}

// By least squares. The codes are those at the origin, four texels to the right, and four below.
fn try_plane() {
  var origin = vec3(0);
  var across = vec3(0);
  var down = vec3(0);
  for (var texel = 0; texel < 16; texel++) {
    origin += 5 * colors[texel];
    across += (2 * (texel % 4) - 3) * colors[texel];
    down += (2 * (texel / 4) - 3) * colors[texel];
  }
  // In eightieths of a code.
  origin -= 3 * (across + down);
  let most = vec3(63, 127, 63);
  let o = vec3u(clamp((origin * most + 10200) / 20400, vec3(0), most));
  let h = vec3u(clamp(((origin + 8 * across) * most + 10200) / 20400, vec3(0), most));
  let v = vec3u(clamp(((origin + 8 * down) * most + 10200) / 20400, vec3(0), most));

  let start = widened_codes(vec3i(o), vec3(6u, 7u, 6u));
  let right = widened_codes(vec3i(h), vec3(6u, 7u, 6u)) - start;
  let below = widened_codes(vec3i(v), vec3(6u, 7u, 6u)) - start;
  color_error = 0;
  for (var texel = 0; texel < 16; texel++) {
    let color = start + ((texel % 4 * right + texel / 4 * below + 2) >> vec3(2u));
    decoded_colors[texel] = clamp(color, vec3(0), vec3(255));
    let miss = decoded_colors[texel] - colors[texel];
    color_error += select(0, dot(miss, miss), has_texel(inside, u32(texel)));
  }
  let red_green = (o.r << 25u) | ((o.g >> 6u) << 24u) | ((o.g & 63u) << 17u);
  let blue = ((o.b >> 5u) << 16u) | (((o.b >> 3u) & 3u) << 11u) | ((o.b & 7u) << 7u);
  color_words = vec2(
    overflowing(red_green | blue | ((h.r >> 1u) << 2u) | (h.r & 1u), 2u),
    (h.g << 25u) | (h.b << 19u) | (v.r << 13u) | (v.g << 6u) | v.b,
  );
}

// It fills `decoded_colors`.
fn encode_color(limits: Etc2Limits) -> vec2u {
  for (var texel = 0u; texel < 16u; texel++) {
    colors[texel] = source_texel(texel).rgb;
  }
  try_plane();
  for (var mode = 0u; mode < 4u && color_error > 0; mode++) {
    try_halves(mode, limits.shifts);
  }
  for (var split = 0u; split < limits.splits && color_error > 0; split++) {
    try_two_colors(split);
  }
  return color_words;
}
