// The sRGB tables in workgroup memory, for a halving kernel that needs them and may have a barrier.

const SHARES_TABLES = TILED && AVERAGES && FORMAT.encoding == SRGB;
const CODES = select(1u, 256u, SHARES_TABLES);

var<workgroup> linear_units: array<u32, CODES>;
var<workgroup> thresholds: array<u32, CODES>;

fn share_srgb_tables(index: u32) {
  if !SHARES_TABLES {
    return;
  }
  for (var share = 0u; share < 256u / (SIDE * SIDE); share++) {
    let code = share * SIDE * SIDE + index;
    linear_units[code] = table[code];
    thresholds[code] = table[SRGB_UNIT_THRESHOLDS + code];
  }
  workgroupBarrier();
}

// Of a texel's three low bytes. Dawn sees that a remainder is in range, but would clamp a masked index.
fn linear(word: u32) -> vec3u {
  if SHARES_TABLES {
    return vec3(linear_units[word % 256u], linear_units[(word >> 8u) % 256u], linear_units[(word >> 16u) % 256u]);
  }
  return srgb_to_units((vec3(word) >> vec3(0u, 8u, 16u)) & vec3(0xffu));
}

fn thresholds_after(codes: vec3u) -> vec3u {
  if SHARES_TABLES {
    return vec3(thresholds[codes.r], thresholds[codes.g], thresholds[codes.b]);
  }
  return srgb_thresholds(codes);
}
