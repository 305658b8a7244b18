// Transforms of the lines in a workgroup's memory, in place and by radix 4. `forward` decimates in frequency and
// `inverse` in time, so a spectrum stays in digit-reversed order: a product of two spectra does not mind, and
// that saves the reordering and half of the barriers. Neither transform scales.
// A line has `length` points that lie `stride` apart.

const POINTS = 2048u;
const WORKGROUP = 128u;

// Entry n + k is e^(−2πik/n). From entry FFT_TWIDDLES on, it holds the kernel's weights.
@group(0) @binding(3) var<storage> table: array<vec2f>;

var<workgroup> points: array<vec2f, POINTS>;

// Spreads the points that neighbouring invocations take over the memory banks, at every span.
fn slot(index: u32) -> u32 {
  return index ^ (5u * ((index >> 4u) & 3u));
}

fn times(a: vec2f, b: vec2f) -> vec2f {
  return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

fn conjugate(a: vec2f) -> vec2f {
  return vec2(a.x, -a.y);
}

// The transform of four points. `sign` is that of its exponent.
fn butterfly(a: vec2f, b: vec2f, c: vec2f, d: vec2f, sign: f32) -> mat4x2f {
  let turned = sign * vec2(d.y - b.y, b.x - d.x);
  return mat4x2((a + c) + (b + d), (a - c) + turned, (a + c) - (b + d), (a - c) - turned);
}

// Every butterfly whose points are `span` apart.
fn radix4(lane: u32, span: u32, stride: u32, forwards: bool) {
  let n = 4u * span / stride;
  for (var turn = 0u; turn < POINTS / 4u; turn += WORKGROUP) {
    let offset = (turn + lane) & (span - 1u);
    let first = 4u * (turn + lane - offset) + offset;
    let at = vec4(slot(first), slot(first + span), slot(first + 2u * span), slot(first + 3u * span));
    let k = offset / stride;
    let w = mat3x2(table[n + k], table[n + 2u * k], table[n + 3u * k]);
    var p = mat4x2(points[at.x], points[at.y], points[at.z], points[at.w]);
    if forwards {
      p = butterfly(p[0], p[1], p[2], p[3], -1);
      p = mat4x2(p[0], times(p[1], w[0]), times(p[2], w[1]), times(p[3], w[2]));
    } else {
      p = butterfly(p[0], times(p[1], conjugate(w[0])), times(p[2], conjugate(w[1])), times(p[3], conjugate(w[2])), 1);
    }
    points[at.x] = p[0];
    points[at.y] = p[1];
    points[at.z] = p[2];
    points[at.w] = p[3];
  }
}

// The outermost level of a length that is no power of four.
fn radix2(lane: u32, length: u32, stride: u32, forwards: bool) {
  let span = length * stride / 2u;
  for (var turn = 0u; turn < POINTS / 2u; turn += WORKGROUP) {
    let offset = (turn + lane) & (span - 1u);
    let first = 2u * (turn + lane - offset) + offset;
    let w = table[length + offset / stride];
    let a = points[slot(first)];
    let b = points[slot(first + span)];
    let turned = select(times(b, conjugate(w)), b, forwards);
    points[slot(first)] = a + turned;
    points[slot(first + span)] = select(a - turned, times(a - b, w), forwards);
  }
}

fn power_of_four_in(length: u32) -> u32 {
  return 1u << (countTrailingZeros(length) & ~1u);
}

// Both transforms start and end with a barrier.
fn forward(lane: u32, length: u32, stride: u32) {
  workgroupBarrier();
  if power_of_four_in(length) < length {
    radix2(lane, length, stride, true);
    workgroupBarrier();
  }
  for (var span = power_of_four_in(length) * stride / 4u; span >= stride; span /= 4u) {
    radix4(lane, span, stride, true);
    workgroupBarrier();
  }
}

fn inverse(lane: u32, length: u32, stride: u32) {
  workgroupBarrier();
  for (var span = stride; span < power_of_four_in(length) * stride; span *= 4u) {
    radix4(lane, span, stride, false);
    workgroupBarrier();
  }
  if power_of_four_in(length) < length {
    radix2(lane, length, stride, false);
    workgroupBarrier();
  }
}
