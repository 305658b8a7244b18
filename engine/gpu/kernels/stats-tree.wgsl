// A workgroup reduces one tile, every texel once. A term is combined 2 times among four neighbours, at most
// 15 times down its invocation's column and 7 times across the workgroup.
//
// It is joined to a part that defines `load`, `load_four`, `source_size`, LANES and TILE, and to one that
// defines `Partial`, `nothing`, `measure` and `combine`. The caller stores the result.

var<workgroup> partials: array<Partial, LANES>;

const LANES_A_ROW = TILE.x / 4u;

fn reduce_four(xy: vec2u) -> Partial {
  if xy.x + 4u <= source_size().x {
    let texels = load_four(xy);
    let left = combine(measure(texels[0], xy), measure(texels[1], xy + vec2(1u, 0u)));
    let right = combine(measure(texels[2], xy + vec2(2u, 0u)), measure(texels[3], xy + vec2(3u, 0u)));
    return combine(left, right);
  }
  var rest = nothing();
  for (var at = xy; at.x < source_size().x; at.x++) {
    rest = combine(rest, measure(load(at), at));
  }
  return rest;
}

// The first invocation gets the result. A barrier must come before the next call.
fn reduce_tile(tile: vec2u, lane: u32) -> Partial {
  let start = tile * TILE + vec2(4u * (lane % LANES_A_ROW), lane / LANES_A_ROW);
  let end = min((tile.y + 1u) * TILE.y, source_size().y);
  var own = nothing();
  for (var xy = start; xy.y < end; xy.y += LANES / LANES_A_ROW) {
    own = combine(own, reduce_four(xy));
  }
  for (var half = LANES / 2u; half > 0u; half /= 2u) {
    if lane >= half && lane < 2u * half {
      partials[lane] = own;
    }
    workgroupBarrier();
    if lane < half {
      own = combine(own, partials[lane + half]);
    }
  }
  return own;
}
