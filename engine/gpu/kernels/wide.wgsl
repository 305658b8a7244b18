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

fn wide_product(value: vec4u, factor: i32) -> Wide {
  let size = u32(abs(factor));
  let low = value & vec4(0xffffu);
  let high = value >> vec4(16u);
  let first = high * (size & 0xffffu) + ((low * (size & 0xffffu)) >> vec4(16u));
  let second = low * (size >> 16u) + (first & vec4(0xffffu));
  let product = Wide(value * size, high * (size >> 16u) + (first >> vec4(16u)) + (second >> vec4(16u)));
  return wide_select(product, wide_negate(product), vec4(factor < 0));
}

struct Quotient {
  whole: vec4u,
  rest: Wide,
}

// For n ≥ 0 and d > 0. A quotient that needs more than 32 bits saturates.
fn wide_divide(n: Wide, d: Wide) -> Quotient {
  if all((n.high | d.high) == vec4(0u)) {
    return Quotient(n.low / d.low, Wide(n.low % d.low, vec4(0u)));
  }
  let minus_d = wide_negate(d);
  var rest = Wide(n.high, vec4(0u));
  let fits = wide_less(rest, d);
  // The dividend's low word leaves at the top as the quotient enters at the bottom.
  var whole = n.low;
  for (var bit = 0; bit < 32; bit++) {
    rest = wide_double(rest);
    rest.low |= whole >> vec4(31u);
    let short = wide_less(rest, d);
    rest = wide_select(wide_add(rest, minus_d), rest, short);
    whole = 2u * whole + vec4u(!short);
  }
  return Quotient(select(vec4(0xffffffffu), whole, fits), rest);
}
