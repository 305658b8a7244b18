// Each tile's histogram. A bin is found by comparing keys with the table's, so every device finds the same.

const HISTOGRAM_TILE = vec2(2048u, 64u);
const MAX_FIELDS = 515u;

var<workgroup> counts: array<array<atomic<u32>, 4>, MAX_FIELDS>;

// Where each channel's keys start in the table.
fn table_starts() -> vec4u {
  return CHANNELS * (params.fields - 1u);
}

fn look_up(at: vec4u) -> vec4u {
  return vec4(table[at.x], table[at.y], table[at.z], table[at.w]);
}

fn edges_passed(keys: vec4u) -> vec4u {
  var passed = vec4(0u);
  for (var stride = 1u << firstLeadingBit(params.fields - 2u); stride > 0u; stride /= 2u) {
    let next = passed + stride;
    let reachable = next <= params.reachable_edges;
    let threshold = look_up(table_starts() + select(vec4(0u), next - 1u, reachable));
    passed = select(passed, next, reachable & (keys >= threshold));
  }
  return passed;
}

@compute @workgroup_size(LANES)
fn main(
  @builtin(workgroup_id) tile: vec3u,
  @builtin(num_workgroups) tiles: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  let start = tile.xy * HISTOGRAM_TILE;
  let size = min(HISTOGRAM_TILE, source_size() - start);
  let cutoff = look_up(table_starts() + params.fields - 2u);
  var covered = vec4(0u);
  for (var index = lane; index < size.x * size.y; index += LANES) {
    let keys = keys_of(load(start + vec2(index % size.x, index / size.x)));
    let finite = finite_keys(keys);
    let fields = edges_passed(keys);
    covered += vec4u(finite & (keys >= cutoff));
    for (var channel = 0u; channel < source_format().channels; channel++) {
      atomicAdd(&counts[fields[channel]][channel], u32(finite[channel]));
    }
  }
  for (var channel = 0u; channel < 4u; channel++) {
    atomicAdd(&counts[params.fields - 1u][channel], covered[channel]);
  }
  workgroupBarrier();
  for (var field = lane; field < params.fields; field += LANES) {
    let row = &counts[field];
    let totals = vec4(atomicLoad(&row[0]), atomicLoad(&row[1]), atomicLoad(&row[2]), atomicLoad(&row[3]));
    store_channels(tile.y * tiles.x + tile.x, field, whole_bits(vec4i(totals)));
  }
}
