// The load of tiles.wgsl, for values in a buffer. It is writable so that the output may be another part of it.

@group(0) @binding(1) var<storage, read_write> source: array<array<vec4u, VECTORS>>;

fn load(xy: vec2u, layer: u32) -> Value {
  var value: Value;
  for (var v = 0u; v < VECTORS; v++) {
    let bits = source[index_of(xy, layer, source_size())][v];
    value[v] = bitcast<vec4f>(select(bits, float_texel(bits), FIRST));
  }
  return value;
}
