// sRGB codes to linear light in 22-bit units and back, by the table that srgbUnitsTable describes.

const SRGB_FULL_SCALE = 4184142u;

fn srgb_to_units(codes: vec3u) -> vec3u {
  return vec3(table[codes.r], table[codes.g], table[codes.b]);
}

fn units_to_srgb(units: vec3u) -> vec3u {
  let bucket = 256u + (units >> vec3(10u));
  return (vec3(table[bucket.r], table[bucket.g], table[bucket.b]) + (units & vec3(1023u))) >> vec3(10u);
}
