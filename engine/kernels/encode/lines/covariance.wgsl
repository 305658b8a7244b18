// The sums that say how a set of 8-bit texels is spread, and what follows from them.

// A symmetric 4×4 matrix, by its diagonals: for RGBA they are (rr, gg, bb, aa), (rg, gb, ba, ar) and (rb, ga, br, ag).
struct Symmetric {
  own: vec4i,
  next: vec4i,
  across: vec4i,
}

struct Moments {
  sums: vec4i,
  products: Symmetric,
  count: i32,
}

fn sum_of(v: vec4i) -> i32 {
  return v.x + v.y + v.z + v.w;
}

fn greatest_of(v: vec4i) -> i32 {
  return max(max(v.x, v.y), max(v.z, v.w));
}

fn least_of(v: vec4i) -> i32 {
  return min(min(v.x, v.y), min(v.z, v.w));
}

fn bit_length(value: i32) -> u32 {
  return 32u - countLeadingZeros(u32(value));
}

// Which lanes have their bit set, of the lowest four.
fn lanes_of(bits: u32) -> vec4<bool> {
  return (vec4(bits) & vec4(1u, 2u, 4u, 8u)) != vec4(0u);
}

// Of the texels of `whole` that are not in `part`.
fn moments_without(whole: Moments, part: Moments) -> Moments {
  let a = whole.products;
  let b = part.products;
  let products = Symmetric(a.own - b.own, a.next - b.next, a.across - b.across);
  return Moments(whole.sums - part.sums, products, whole.count - part.count);
}

// Times the count squared.
fn covariance(moments: Moments) -> Symmetric {
  let sums = moments.sums;
  return Symmetric(
    moments.count * moments.products.own - sums * sums,
    moments.count * moments.products.next - sums * sums.yzwx,
    moments.count * moments.products.across - sums * sums.zwxy,
  );
}

fn of_channels(c: Symmetric, channels: vec4<bool>) -> Symmetric {
  return Symmetric(
    select(vec4(0), c.own, channels),
    select(vec4(0), c.next, channels & channels.yzwx),
    select(vec4(0), c.across, channels & channels.zwxy),
  );
}

// A covariance with its trace brought to 15 bits.
fn scaled(c: Symmetric, trace_bits: u32) -> Symmetric {
  let up = vec4(31u - trace_bits);
  return Symmetric((c.own << up) >> vec4(16u), (c.next << up) >> vec4(16u), (c.across << up) >> vec4(16u));
}

// The direction in which the texels spread most, by power iteration, with components from −128 to 127.
fn principal_axis(covariance: Symmetric) -> vec4i {
  let c = scaled(covariance, bit_length(sum_of(covariance.own)));
  let keys = 4 * c.own + vec4(0, 1, 2, 3);
  var axis = select(vec4(0), vec4(127), keys == vec4(greatest_of(keys)));
  for (var turn = 0u; turn < 3u; turn++) {
    axis = c.own * axis + c.next * axis.yzwx + c.next.wxyz * axis.wxyz + c.across * axis.zwxy;
    // Not their maximum: NVIDIA's driver 580 loses an `abs` in a chain of integer `max`.
    let sizes = abs(axis);
    axis >>= vec4(max(bit_length(sizes.x | sizes.y | sizes.z | sizes.w), 7u) - 7u);
  }
  return axis;
}

// About 16 times the squared error of a line through the texels. That is their spread off the principal axis, which
// is near the sum of the 2×2 principal minors over the trace, and a share of the trace for the steps along the axis.
fn estimated_error(covariance: Symmetric, count: i32, index_bits: u32) -> i32 {
  let bits = bit_length(sum_of(covariance.own));
  let c = scaled(covariance, bits);
  let trace = sum_of(c.own);
  let twice_minors = trace * trace - sum_of(c.own * c.own + 2 * c.next * c.next + c.across * c.across);
  let twice_steps = (trace * trace) >> (2u * index_bits);
  let error = u32(max(twice_minors, 0) + twice_steps) / u32(((trace * count) >> 3u) + 1);
  return i32((error << (max(bits, 15u) - 15u)) >> (15u - min(bits, 15u)));
}
