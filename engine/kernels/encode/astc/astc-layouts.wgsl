// The moments of a layout's subsets, and the ranking of layouts by what lines through their texels leave over.

const WHOLE: u32 = 3;
// A key is 16 times an error, shifted to fit, above the number of its candidate in 11 bits.
const NUMBER_BITS: u32 = 11;
const LARGEST_KEYED: u32 = 0xffffe;

// Layouts of one kind, and how far they are searched.
struct AstcFamily {
  subsets: u32,
  planes: u32,
  // 1 for the family that puts every alpha on its side of a threshold, whatever the others do.
  by_sides: u32,
  // How many patterns are ranked, and how many layouts are fitted.
  ranked: u32,
  fitted: u32,
  // The family is passed over where the error is no larger already.
  @size(12) least_error: i32,
}

// Of each subset, and then of the whole block.
var<private> subset_moments: array<Moments, 4>;
var<private> key_shift: u32;

fn keys_of(errors: vec4i, numbers: vec4u) -> vec4i {
  return (min(errors >> vec4(key_shift), vec4(i32(LARGEST_KEYED))) << vec4(NUMBER_BITS)) | vec4i(numbers);
}

fn number_of(key: i32) -> u32 {
  return extractBits(u32(key), 0u, NUMBER_BITS);
}

// `mask` is a place in the table, or 0 for every texel.
fn moments_in(mask: u32) -> Moments {
  var moments = Moments();
  for (var at = 0u; at < MASK_WORDS; at++) {
    var left = inside_mask[at] & select(~0u, table[mask + at], mask > 0u);
    for (moments.count += i32(countOneBits(left)); left != 0u; left &= left - 1u) {
      let codes = codes_of(texels[32u * at + countTrailingZeros(left)]);
      moments.sums += codes;
      moments.products.own += codes * codes;
      moments.products.next += codes * codes.yzwx;
      moments.products.across += codes * codes.zwxy;
    }
  }
  return moments;
}

// The first subset has what the others leave of the whole.
fn take_moments(parts: Layout) {
  var rest = subset_moments[WHOLE];
  for (var subset = 1u; subset < parts.subsets; subset++) {
    subset_moments[subset] = moments_in(mask_of(parts.pattern, subset));
    rest = moments_without(rest, subset_moments[subset]);
  }
  subset_moments[0] = rest;
}

// A layout's number is its lone channel, or the place of its pattern among those of so many subsets.
fn layout_of(family: AstcFamily, number: u32) -> Layout {
  let pattern = params.tables.patterns[family.subsets / 3u] + number * pattern_words(family.subsets);
  return Layout(family.subsets, pattern, select(ONE_PLANE, number, family.planes == 2u));
}

// What a line through these texels leaves over, in the channels of the first plane.
fn left_over(moments: Moments, family: AstcFamily, parts: Layout) -> i32 {
  let spread = of_channels(covariance(moments), !lanes_of(1u << parts.lone_channel));
  return estimated_error(spread, moments.count, 2u + family.planes);
}

fn rank_layouts(family: AstcFamily) -> Ranking {
  let whole = subset_moments[WHOLE];
  var ranking = empty_ranking();
  for (var number = 0u; number < select(family.ranked, 4u - u32(opaque), family.planes == 2u); number++) {
    let parts = layout_of(family, number);
    var rest = whole;
    var error = 0;
    for (var subset = 1u; subset < parts.subsets; subset++) {
      let moments = moments_in(mask_of(parts.pattern, subset));
      error += left_over(moments, family, parts);
      rest = moments_without(rest, moments);
    }
    ranking = ranked(ranking, keys_of(vec4(error + left_over(rest, family, parts)), vec4(number)).x);
  }
  return ranking;
}
