// Four 64-bit integers in two's complement.

struct Wide {
  low: vec4u,
  high: vec4u,
}

fn wide_add(a: Wide, b: Wide) -> Wide {
  let low = a.low + b.low;
  return Wide(low, a.high + b.high + vec4u(low < a.low));
}

fn wide_negate(a: Wide) -> Wide {
  return Wide(0u - a.low, ~a.high + vec4u(a.low == vec4(0u)));
}

fn wide_double(a: Wide) -> Wide {
  return wide_add(a, a);
}

fn wide_select(a: Wide, b: Wide, use_b: vec4<bool>) -> Wide {
  return Wide(select(a.low, b.low, use_b), select(a.high, b.high, use_b));
}

// As unsigned numbers.
fn wide_less(a: Wide, b: Wide) -> vec4<bool> {
  return (a.high < b.high) | ((a.high == b.high) & (a.low < b.low));
}

fn wide_positive(a: Wide) -> vec4<bool> {
  return (a.high < vec4(0x80000000u)) & ((a.high | a.low) != vec4(0u));
}

fn wide_multiply(a: vec4u, b: vec4u) -> Wide {
  let low = a & vec4(0xffffu);
  let high = a >> vec4(16u);
  let first = high * (b & vec4(0xffffu)) + ((low * (b & vec4(0xffffu))) >> vec4(16u));
  let second = low * (b >> vec4(16u)) + (first & vec4(0xffffu));
  return Wide(a * b, high * (b >> vec4(16u)) + (first >> vec4(16u)) + (second >> vec4(16u)));
}

fn wide_product(value: vec4u, factor: i32) -> Wide {
  let product = wide_multiply(value, vec4(u32(abs(factor))));
  return wide_select(product, wide_negate(product), vec4(factor < 0));
}

fn wide_float(a: Wide) -> vec4f {
  return vec4f(a.high) * 0x1p32f + vec4f(a.low);
}

struct Quotient {
  whole: vec4u,
  rest: Wide,
}

// Moves `count` times the divisor from the rest to the whole.
fn wide_take(from_here: Quotient, d: Wide, count: vec4u) -> Quotient {
  var taken = wide_multiply(d.low, count);
  taken.high += d.high * count;
  return Quotient(from_here.whole + count, wide_add(from_here.rest, wide_negate(taken)));
}

// For n ≥ 0 and d > 0. A quotient that needs more than 32 bits saturates.
fn wide_divide(n: Wide, d: Wide) -> Quotient {
  if all((n.high | d.high) == vec4(0u)) {
    return Quotient(n.low / d.low, Wide(n.low % d.low, vec4(0u)));
  }
  // Floats are off by under 2^-19 however they round, so each estimate falls short, by under 2^-17 and 1.
  // What is missing goes from 2^32 to about 2^15, and then to at most 1.
  let inverse = (1 - 0x1p-18f) / wide_float(d);
  var quotient = Quotient(vec4(0u), n);
  for (var estimate = 0; estimate < 2; estimate++) {
    quotient = wide_take(quotient, d, vec4u(min(wide_float(quotient.rest) * inverse, vec4(0x1.fffffep31f))));
  }
  quotient = wide_take(quotient, d, vec4u(!wide_less(quotient.rest, d)));
  let fits = wide_less(Wide(n.high, vec4(0u)), d);
  return Quotient(select(vec4(0xffffffffu), quotient.whole, fits), quotient.rest);
}
