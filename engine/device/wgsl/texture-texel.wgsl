// Texels of a caller's texture, whose format is TEXEL.

@group(0) @binding(3) var<storage> table: array<u32>;

// Floats enter as the service converts its input. ROUNDS is −1 for a minimum, 1 for a maximum and 0 for a mean.
fn float_texel(bits: vec4u) -> vec4u {
  const LARGEST_HALF = vec4(0x477fe000u);
  let bounding = ROUNDS != vec4(0);
  let for_nan = select(vec4(0u), INFINITY | select(vec4(0u), SIGN, ROUNDS < vec4(0)), bounding);
  let finite = select(LARGEST_HALF | (bits & SIGN), bits, is_finite(bits) | bounding);
  let value = select(finite, for_nan, is_nan(bits));
  let outward = select(vec4(TO_ZERO), vec4(AWAY), is_negative(value) == (ROUNDS < vec4(0)));
  return pack_floats(TEXEL, value, select(vec4(TO_EVEN), outward, bounding));
}

// The code that means 1 in a normalized format.
fn unit_codes() -> vec4f {
  return vec4f(max(field_mask(TEXEL) - zero_units(TEXEL), vec4(1u)));
}
