// Statistics of square blocks, at up to six levels in one dispatch. Level l has blocks of 2^l texels a side.
// An invocation reduces the first OWN_LEVELS by itself, and its workgroup the rest. z counts layers.
//
// The prelude (`tilingPrelude`) defines
//   EMITTED: u32      bit l is set where level l is stored
//   CLAMP: bool       the edge repeats past the image, where otherwise nothing counts
//   SIDE, OWN_LEVELS  invocations along a side of a workgroup, and levels made without a barrier (1 to 3)
// A reduction (tiles-reductions.wgsl) defines the types Value and Accumulator, which this part never looks into, and
//   fn accumulator_of(texel: Value) -> Accumulator
//   fn combine(a: Accumulator, b: Accumulator) -> Accumulator      meets each counted texel once; needs no identity
//   fn normalized(total: Accumulator, count: f32) -> Value         `count` is the number of counted texels
// A storage part (tiles-buffers.wgsl) defines
//   fn source_size() -> vec2u
//   fn load(texel: vec2u, layer: u32) -> Value                     always inside the source; an edge texel may repeat
//   fn store(level: u32, block: vec2u, layer: u32, value: Value)   once for each block inside an emitted level

const DEEPEST = firstLeadingBit(EMITTED);

var<workgroup> totals: array<Accumulator, SIDE * SIDE>;

fn level_size(level: u32) -> vec2u {
  if CLAMP {
    return max(source_size() >> vec2(level), vec2(1u));
  }
  return (source_size() + (1u << level) - 1u) >> vec2(level);
}

fn emit(level: u32, block: vec2u, layer: u32, total: Accumulator) {
  if (EMITTED & (1u << level)) != 0u && all(block < level_size(level)) {
    let side = vec2(1u << level);
    let counted = select(min(side, source_size() - block * side), side, CLAMP);
    store(level, block, layer, normalized(total, f32(counted.x * counted.y)));
  }
}

fn corner(quarter: u32) -> vec2u {
  return vec2(quarter & 1u, quarter >> 1u);
}

// Takes one quarter of a block at `level` into its total. The first quarter counts wherever the block does.
fn gather(total: Accumulator, part: Accumulator, level: u32, block: vec2u, quarter: u32) -> Accumulator {
  if quarter == 0u {
    return part;
  }
  if CLAMP || all(((2u * block + corner(quarter)) << vec2(level - 1u)) < source_size()) {
    return combine(total, part);
  }
  return total;
}

fn reduce_2x2(block: vec2u, layer: u32) -> Accumulator {
  var total: Accumulator;
  for (var quarter = 0u; quarter < 4u; quarter++) {
    let texel = min(2u * block + corner(quarter), source_size() - 1u);
    total = gather(total, accumulator_of(load(texel, layer)), 1u, block, quarter);
  }
  emit(1u, block, layer, total);
  return total;
}

fn reduce_4x4(block: vec2u, layer: u32) -> Accumulator {
  var total: Accumulator;
  for (var quarter = 0u; quarter < 4u; quarter++) {
    total = gather(total, reduce_2x2(2u * block + corner(quarter), layer), 2u, block, quarter);
  }
  emit(2u, block, layer, total);
  return total;
}

fn reduce_8x8(block: vec2u, layer: u32) -> Accumulator {
  var total: Accumulator;
  for (var quarter = 0u; quarter < 4u; quarter++) {
    total = gather(total, reduce_4x4(2u * block + corner(quarter), layer), 3u, block, quarter);
  }
  emit(3u, block, layer, total);
  return total;
}

@compute @workgroup_size(SIDE, SIDE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) slot: u32) {
  var total: Accumulator;
  if OWN_LEVELS == 1u {
    total = reduce_2x2(id.xy, id.z);
  } else if OWN_LEVELS == 2u {
    total = reduce_4x4(id.xy, id.z);
  } else {
    total = reduce_8x8(id.xy, id.z);
  }

  // A block's total stays with its first invocation. No slot is both read and written between two barriers.
  if DEEPEST > OWN_LEVELS {
    totals[slot] = total;
    for (var level = OWN_LEVELS + 1u; level <= DEEPEST; level++) {
      workgroupBarrier();
      let span = 1u << (level - OWN_LEVELS);
      if all(id.xy % span == vec2(0u)) {
        let block = id.xy / span;
        for (var quarter = 1u; quarter < 4u; quarter++) {
          let offset = corner(quarter) * span / 2u;
          total = gather(total, totals[slot + offset.y * SIDE + offset.x], level, block, quarter);
        }
        totals[slot] = total;
        emit(level, block, id.z, total);
      }
    }
  }
}
