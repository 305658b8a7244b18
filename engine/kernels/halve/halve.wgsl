// Up to six 2×2 steps in one dispatch. An invocation reduces 4×4 texels by two levels in registers, and
// its workgroup does the rest in workgroup memory. Every level is made from the one before it as stored.
//
// It is joined to a part that defines `combine` for four texels, and to one whose `halve_first` makes the first level
// and returns the invocation's 2×2 of it. Unless it is TILED, it stops after two levels and has no barriers.

// The workgroup's texels of the second level. A later one takes the place of the first of its four.
var<workgroup> tile: array<Words, SIDE * SIDE>;

fn kept(slot: u32) -> vec4u {
  return texel_of(tile[slot]);
}

// A level that is one texel wide or high stands in for its own missing neighbours.
fn combine_within(size: vec2u, a: vec4u, b: vec4u, c: vec4u, d: vec4u) -> vec4u {
  let right = select(b, a, size.x == 1u);
  let below = select(c, a, size.y == 1u);
  return combine(a, right, below, select(select(d, c, size.x == 1u), right, size.y == 1u));
}

// One more level from the one before it in `tile`. It is called with constants, which fold its index arithmetic.
fn halve_tile(level: u32, group: vec2u, index: u32) {
  let side = SIDE >> (level - 1u);
  let apart = 1u << (level - 2u);
  if level >= params.level_count {
    return;
  }
  workgroupBarrier();
  if index < side * side {
    let xy = vec2(index % side, index / side);
    let top = 2u * apart * (xy.y * SIDE + xy.x);
    let bottom = top + apart * SIDE;
    let texel = combine_within(level_size(level - 1u), kept(top), kept(top + apart), kept(bottom), kept(bottom + apart));
    emit(level, group * side + xy, texel);
    tile[top] = words_of(texel);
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
  let first = halve_first(id.xy, index);
  let second = combine_within(level_size(0u), first[0], first[1], first[2], first[3]);
  emit(1u, id.xy, second);
  if !TILED {
    return;
  }
  tile[index] = words_of(second);
  halve_tile(2u, group.xy, index);
  halve_tile(3u, group.xy, index);
  halve_tile(4u, group.xy, index);
  if SIDE == 16u {
    halve_tile(5u, group.xy, index);
  }
}
