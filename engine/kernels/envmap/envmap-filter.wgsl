// Light under a GGX lobe, from a traversal of the tree of patches: small ones near the lobe's axis, large ones
// far from it. Each part of the sky counts exactly once, so a sun is never missed or counted twice.

fn make(number: u32, index: u32) {
  let side = params.width;
  let normal = texel_direction(number / (side * side), vec2(number % side, number / side % side), side);
  let alpha2 = params.alpha * params.alpha;
  let core2 = min(4 * alpha2, 0.25);
  let patches = params.source_width * params.source_height / 4u;

  var sum = vec4(0f);
  // What the patches above leave to each depth.
  var shares: array<f32, 8>;
  shares[0] = 1;
  var depth = 0u;
  var place = 0u;
  while place < ROOTS << (2u * depth) {
    let at = ROOTS / 3u * ((1u << (2u * depth)) - 1u) + place;
    let energy = source[4u * at];
    let x = source[4u * at + 1u];
    let y = source[4u * at + 2u];
    let z = source[4u * at + 3u];
    let cosine = normal.x * x + normal.y * y + normal.z * z;
    let distance2 = (x - normal.x) * (x - normal.x) + (y - normal.y) * (y - normal.y) + (z - normal.z) * (z - normal.z);
    // No part of a patch is further from its centre than its side, so one this far below the horizon is dark.
    let divides = ROOTS + 4u * at < patches && cosine.a * f32(ROOT_SIDE << depth) > -2;
    let open = select(0, saturate(2 * (params.detail * energy.a / (distance2.a + core2) - 1)), divides);

    let share = shares[depth];
    let root = alpha2 / (alpha2 + distance2 * ((1 - alpha2) / 4));
    sum += energy * (root * root * max(cosine, vec4(0f)) * (share * (1 - open)));
    if open > 0 {
      depth++;
      place *= 4u;
      shares[depth] = share * open;
    } else {
      place++;
      let finished = min(countTrailingZeros(place) / 2u, depth);
      depth -= finished;
      place >>= 2u * finished;
    }
  }
  store(index, vec4(sum.rgb / sum.a, 1));
}
