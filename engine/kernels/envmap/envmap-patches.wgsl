// The energy and mean direction of each patch of a quadtree, straight from the cube's texels.

fn even_bits(code: u32) -> u32 {
  var bits = code & 0x5555u;
  bits = (bits | (bits >> 1u)) & 0x3333u;
  bits = (bits | (bits >> 2u)) & 0x0f0fu;
  return (bits | (bits >> 4u)) & 0xffu;
}

fn make(number: u32, index: u32) {
  // ROOTS · (4^depth − 1) / 3 patches lie above a depth.
  let depth = firstLeadingBit(number / (ROOTS / 3u) + 1u) / 2u;
  let place = number - ROOTS / 3u * ((1u << (2u * depth)) - 1u);
  let across_face = ROOT_SIDE << depth;
  let face = place / (across_face * across_face);
  let code = place % (across_face * across_face);
  let side = params.source_width;
  let span = side / across_face;
  let corner = span * vec2(even_bits(code), even_bits(code >> 1u));

  var energy = vec4(0f);
  var moments = mat3x4f();
  for (var at = 0u; at < span * span; at++) {
    let texel = corner + vec2(at % span, at / span);
    let light = source[(face * side + texel.y) * side + texel.x] * texel_angle(texel, side);
    let direction = texel_direction(face, texel, side);
    energy += light;
    moments += mat3x4f(light * direction.x, light * direction.y, light * direction.z);
  }
  let divisor = max(energy, vec4(FAINTEST));
  store(4u * index, energy);
  store(4u * index + 1u, moments[0] / divisor);
  store(4u * index + 2u, moments[1] / divisor);
  store(4u * index + 3u, moments[2] / divisor);
}
