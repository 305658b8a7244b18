// Texels of any format in tightly packed buffers, for the general kernels.

@group(0) @binding(1) var<storage> source: array<u32>;
// Texels of 1 and 2 bytes share words, so the destination is written with atomics.
@group(0) @binding(2) var<storage, read_write> dest: array<atomic<u32>>;
@group(0) @binding(3) var<storage> table: array<u32>;

const WORKGROUP = 128u;

// `at` is a byte offset. A chain of levels reads the earlier ones back from the destination.
fn load_texel(format: Format, at: u32, from_dest: bool) -> vec4u {
  var texel = vec4(0u);
  for (var word = 0u; 4u * word < format.bytes; word++) {
    if from_dest {
      texel[word] = atomicLoad(&dest[at / 4u + word]);
    } else {
      texel[word] = source[at / 4u + word];
    }
  }
  texel.x >>= 8u * (at % 4u);
  return texel;
}

fn store_texel(format: Format, at: u32, texel: vec4u) {
  if format.bytes < 4u {
    let shift = 8u * (at % 4u);
    atomicAnd(&dest[at / 4u], ~(((1u << (8u * format.bytes)) - 1u) << shift));
    atomicOr(&dest[at / 4u], texel.x << shift);
    return;
  }
  for (var word = 0u; 4u * word < format.bytes; word++) {
    atomicStore(&dest[at / 4u + word], texel[word]);
  }
}
