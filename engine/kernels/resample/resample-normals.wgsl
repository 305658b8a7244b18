// The weighted mean of a normal map's vectors, at unit length again. Alpha is a plain mean.

fn load_normal(texel: vec4u) -> vec4f {
  let format = rule().format;
  var values: vec4f;
  if is_float(format) {
    values = bitcast<vec4f>(unpack_floats(format, texel));
  } else {
    values = (vec4f(unpack_units(format, texel)) - vec4f(zero_units(format))) / vec4f(scale_of(format));
  }
  let vector = select(2 * values.xyz - 1, values.xyz, params.normals.signed_input != 0u);
  var normal = clamp(vec4(vector, select(1f, values.a, format.channels == 4u)), vec4(-1f), vec4(1f));
  if params.normals.rebuild_z != 0u {
    normal.z = sqrt(max(0, 1 - dot(normal.xy, normal.xy)));
  }
  normal.y = select(normal.y, -normal.y, params.normals.flip_y != 0u);
  return normal;
}

fn reduce(level: u32, xy: vec2u) -> vec4u {
  var mean = vec4(0f);
  for (var number = 0u; number < tap_count(level); number++) {
    let tap = tap_at(level, xy, number);
    mean += f32(tap.weight) * params.levels[level].inverse_total * load_normal(tap.texel);
  }
  var vector = mean.xyz;
  if params.normals.renormalize != 0u {
    // Normals that cancel out have no direction.
    let squared = dot(vector, vector);
    vector = select(vector * inverseSqrt(max(squared, 0x1p-20f)), vec3(0f, 0f, 1f), squared < 0x1p-20f);
  }
  vector = select(0.5 * vector + 0.5, vector, params.normals.signed_output != 0u);
  return pack_values(params.dest, bitcast<vec4u>(vec4(vector, mean.a)), vec4(TO_EVEN));
}
