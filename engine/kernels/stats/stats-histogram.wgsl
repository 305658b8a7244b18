// Each tile's histogram. A bin is found by comparing keys with the table's, so every device finds the same.

// An invocation counts four columns.
const HISTOGRAM_TILE = vec2(4u * LANES, 64u);
const MAX_FIELDS = 515u;

// By channel, so that neighbouring bins lie in different banks.
var<workgroup> counts: array<array<atomic<u32>, MAX_FIELDS>, 4>;

// Where each channel's keys start in the table: the cutoff's, and then the edges'.
fn table_starts() -> vec4u {
  return CHANNELS * (params.fields - 1u);
}

fn look_up(at: vec4u) -> vec4u {
  return vec4(table[at.x], table[at.y], table[at.z], table[at.w]);
}

// A binary search for each channel of four texels. They go step by step together, so that their loads overlap.
fn edges_passed(keys: array<vec4u, 4>) -> array<vec4u, 4> {
  let first = table_starts();
  var at = array(first, first, first, first);
  for (var stride = 1u << firstLeadingBit(params.fields - 2u); stride > 0u; stride /= 2u) {
    for (var texel = 0u; texel < 4u; texel++) {
      let next = min(at[texel] + stride, first + params.reachable_edges);
      let threshold = look_up(next);
      at[texel] = select(at[texel], next, keys[texel] >= threshold);
    }
  }
  return array(at[0] - first, at[1] - first, at[2] - first, at[3] - first);
}

// Counts the texels that the row has among the four from `xy` on, and returns how many reach the cutoff.
fn count_four(xy: vec2u) -> vec4u {
  let texels = load_four(xy);
  let keys = array(keys_of(texels[0]), keys_of(texels[1]), keys_of(texels[2]), keys_of(texels[3]));
  let fields = edges_passed(keys);
  let cutoff = look_up(table_starts());
  var covered = vec4(0u);
  for (var texel = 0u; texel < 4u; texel++) {
    let counted = finite_keys(keys[texel]) & vec4(xy.x + texel < source_size().x);
    covered += vec4u(counted & (keys[texel] >= cutoff));
    for (var channel = 0u; channel < 4u; channel++) {
      if counted[channel] && channel < source_format().channels {
        atomicAdd(&counts[channel][fields[texel][channel]], 1u);
      }
    }
  }
  return covered;
}

@compute @workgroup_size(LANES)
fn main(
  @builtin(workgroup_id) tile: vec3u,
  @builtin(num_workgroups) tiles: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let end = min((tile.xy + 1u) * HISTOGRAM_TILE, source_size());
  var covered = vec4(0u);
  for (var xy = tile.xy * HISTOGRAM_TILE + vec2(4u * lane, 0u); all(xy < end); xy.y++) {
    covered += count_four(xy);
  }
  for (var channel = 0u; channel < 4u; channel++) {
    atomicAdd(&counts[channel][params.fields - 1u], covered[channel]);
  }
  workgroupBarrier();
  for (var field = lane; field < params.fields; field += LANES) {
    var totals: vec4u;
    for (var channel = 0u; channel < 4u; channel++) {
      totals[channel] = atomicLoad(&counts[channel][field]);
    }
    store_channels(tile.y * tiles.x + tile.x, field, whole_bits(vec4i(totals)));
  }
}
