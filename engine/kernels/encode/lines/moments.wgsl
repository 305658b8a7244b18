// The moments of any set of a 4×4 block's texels.

// The block twice over, in bytes: a word for each texel in its row, and a word for each row in its channel's plane.
var<private> rows: Rows;
var<private> planes: array<vec4u, 4>;

fn pushed_byte(plane: vec4u, byte: i32) -> vec4u {
  return (plane >> vec4(8u)) | (vec4(plane.yzw, u32(byte)) << vec4(24u));
}

// Takes the block's next texel.
fn push_texel(codes: vec4i) {
  rows = pushed(rows, i32(pack4xU8(vec4u(codes))));
  planes = array(
    pushed_byte(planes[0], codes.r),
    pushed_byte(planes[1], codes.g),
    pushed_byte(planes[2], codes.b),
    pushed_byte(planes[3], codes.a),
  );
}

// A plane that is 1 at the texels of a mask.
fn ones_of(mask: u32) -> vec4u {
  return (((vec4(mask) >> vec4(0u, 4u, 8u, 12u)) & vec4(15u)) * 0x204081u) & vec4(0x1010101u);
}

fn dot_planes(a: vec4u, b: vec4u) -> i32 {
  return i32(dot4U8Packed(a.x, b.x) + dot4U8Packed(a.y, b.y) + dot4U8Packed(a.z, b.z) + dot4U8Packed(a.w, b.w));
}

// Of each channel, over the texels, weighted by a plane.
fn weighted_sums(weights: vec4u) -> vec4i {
  return vec4(
    dot_planes(weights, planes[0]),
    dot_planes(weights, planes[1]),
    dot_planes(weights, planes[2]),
    dot_planes(weights, planes[3]),
  );
}

fn moments_of(mask: u32) -> Moments {
  let ones = ones_of(mask);
  let r = weighted_sums(planes[0] & (255u * ones));
  let g = weighted_sums(planes[1] & (255u * ones));
  let b = weighted_sums(planes[2] & (255u * ones));
  let a = weighted_sums(planes[3] & (255u * ones));
  let products = Symmetric(vec4(r.r, g.g, b.b, a.a), vec4(r.g, g.b, b.a, r.a), vec4(r.b, g.a, r.b, g.a));
  return Moments(weighted_sums(ones), products, i32(countOneBits(mask)));
}
