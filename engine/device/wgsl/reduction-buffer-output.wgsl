// A store for tiles.wgsl: levels in order, layers inside a level, rows tightly packed.

@group(0) @binding(2) var<storage, read_write> dest: array<Value>;

fn store_in_buffer(level: u32, block: vec2u, layer: u32, value: Value) {
  dest[params.starts[level - 1u].index + index_of(block, layer, level_size(level))] = value;
}
