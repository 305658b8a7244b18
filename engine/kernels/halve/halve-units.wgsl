// The mean of four normalized or integer texels. Quarters and remainders are summed apart, so that 32-bit
// channels do not overflow.

fn combine(a: vec4u, b: vec4u, c: vec4u, d: vec4u) -> vec4u {
  let units = array(unpack_units(FORMAT, a), unpack_units(FORMAT, b), unpack_units(FORMAT, c), unpack_units(FORMAT, d));
  let rest = units[0] % 4u + units[1] % 4u + units[2] % 4u + units[3] % 4u;
  let below = units[0] / 4u + units[1] / 4u + units[2] / 4u + units[3] / 4u + rest / 4u;
  return pack_units(FORMAT, below + vec4u(rest % 4u + below % 2u > vec4(2u)));
}
