// Up to six 2×2 steps in one dispatch. An invocation reduces 4×4 texels by two levels in registers, and
// its workgroup does the rest in workgroup memory. Every level is made from the one before it as stored.
//
// It is joined to a part that defines `combine` for four texels and `prepare` for the workgroup, and to one
// that defines `load_row`, `store`, `store_pair` and `level_size`. SIDE is 16, or 8 on a device that allows
// fewer than 256 invocations a workgroup. Unless it is TILED, it stops after two levels and has no barriers.

// The workgroup's texels of each level from the second on: 16² + 8² + 4² + 2² + 1.
const WORDS = FORMAT.bytes / 4u;
var<workgroup> tile: array<array<u32, WORDS>, 341>;

fn keep(slot: u32, texel: vec4u) {
  for (var word = 0u; word < WORDS; word++) {
    tile[slot][word] = texel[word];
  }
}

fn kept(slot: u32) -> vec4u {
  var texel = vec4(0u);
  for (var word = 0u; word < WORDS; word++) {
    texel[word] = tile[slot][word];
  }
  return texel;
}

// A level that is one texel wide or high stands in for its own missing neighbours.
fn combine_within(size: vec2u, a: vec4u, b: vec4u, c: vec4u, d: vec4u) -> vec4u {
  let right = select(b, a, size.x == 1u);
  let below = select(c, a, size.y == 1u);
  return combine(a, right, below, select(select(d, c, size.x == 1u), right, size.y == 1u));
}

fn emit(level: u32, xy: vec2u, texel: vec4u) {
  if all(xy < level_size(level)) {
    store(level, xy, texel);
  }
}

// One more level from the one before it in `tile`. It is called with constants, which fold its index arithmetic.
fn halve_tile(level: u32, group: vec2u, index: u32) {
  let side = SIDE >> (level - 1u);
  let above = 2u * side;
  let start = 4u * (SIDE * SIDE - above * above) / 3u;
  workgroupBarrier();
  if index < side * side {
    let xy = vec2(index % side, index / side);
    let at = start + 2u * (xy.y * above + xy.x);
    let texel = combine_within(level_size(level - 1u), kept(at), kept(at + 1u), kept(at + above), kept(at + above + 1u));
    emit(level, group * side + xy, texel);
    keep(start + above * above + index, texel);
  }
}

// Texels past the edge of the image are computed from whatever was loaded, and never stored.
@compute @workgroup_size(SIDE, SIDE)
fn main(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_index) index: u32,
) {
  opaque_zero = id.z;
  let row0 = load_row(4u * id.xy);
  let row1 = load_row(4u * id.xy + vec2(0u, 1u));
  let row2 = load_row(4u * id.xy + vec2(0u, 2u));
  let row3 = load_row(4u * id.xy + vec2(0u, 3u));
  if TILED {
    prepare(index);
  }

  let a = combine(row0[0], row0[1], row1[0], row1[1]);
  let b = combine(row0[2], row0[3], row1[2], row1[3]);
  let c = combine(row2[0], row2[1], row3[0], row3[1]);
  let d = combine(row2[2], row2[3], row3[2], row3[3]);
  store_pair(2u * id.xy, a, b);
  store_pair(2u * id.xy + vec2(0u, 1u), c, d);

  let second = combine_within(level_size(0u), a, b, c, d);
  emit(1u, id.xy, second);
  if !TILED {
    return;
  }
  keep(index, second);
  halve_tile(2u, group.xy, index);
  halve_tile(3u, group.xy, index);
  halve_tile(4u, group.xy, index);
  if SIDE == 16u {
    halve_tile(5u, group.xy, index);
  }
}
