// sRGB codes to linear light in 22-bit units and back, by the table that srgbUnitsTable describes.

// 255 · 12.92 · 1270. A code of the curve's straight part is then exactly 1270 units, so its ties are exact, and four
// texels times their alpha fit in 32 bits.
const SRGB_FULL_SCALE: u32 = 4184142;
const SRGB_UNIT_THRESHOLDS = 4352u;

fn srgb_to_units(codes: vec3u) -> vec3u {
  return vec3(table[codes.r], table[codes.g], table[codes.b]);
}

// The fewest units that round to the next code.
fn srgb_thresholds(codes: vec3u) -> vec3u {
  let at = SRGB_UNIT_THRESHOLDS + codes;
  return vec3(table[at.r], table[at.g], table[at.b]);
}

// The code that units round to, or the one under it. One threshold settles which, so the device's own
// arithmetic may be off by half a code.
fn srgb_estimate(units: vec3f) -> vec3u {
  let light = units * (1 / f32(SRGB_FULL_SCALE));
  let curved = 255 * 1.055 * pow(max(light, vec3(0.0031308)), vec3(1 / 2.4)) - 255 * 0.055;
  return vec3u(min(255 * 12.92 * light, curved));
}

fn units_to_srgb(units: vec3u) -> vec3u {
  let below = srgb_estimate(vec3f(units));
  return below + vec3u(units >= srgb_thresholds(below));
}
