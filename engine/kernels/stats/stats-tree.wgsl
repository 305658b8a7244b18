// A workgroup reduces one tile, every texel once. A term is combined 2 times among four neighbours, at most
// 15 times down its invocation's column and 7 times across the workgroup.
//
// It is joined to a part that defines `load`, `load_four`, `source_size`, LANES and TILE, and to one that
// defines `Partial`, `nothing`, `measure` and `combine`. The caller stores the result.

var<workgroup> partials: array<Partial, LANES>;

const LANES_A_ROW = TILE.x / 4u;
const ROW_STEP = LANES / LANES_A_ROW;

fn measure_four(texels: array<vec4u, 4>, xy: vec2u) -> Partial {
  let left = combine(measure(texels[0], xy), measure(texels[1], xy + vec2(1u, 0u)));
  let right = combine(measure(texels[2], xy + vec2(2u, 0u)), measure(texels[3], xy + vec2(3u, 0u)));
  return combine(left, right);
}

fn reduce_four(xy: vec2u) -> Partial {
  if xy.x + 4u <= source_size().x {
    return measure_four(load_four(xy), xy);
  }
  var rest = nothing();
  for (var at = xy; at.x < source_size().x; at.x++) {
    rest = combine(rest, measure(load(at), at));
  }
  return rest;
}

fn column_top(tile: vec2u, lane: u32) -> vec2u {
  return tile * TILE + vec2(4u * (lane % LANES_A_ROW), lane / LANES_A_ROW);
}

fn reduce_column(top: vec2u) -> Partial {
  let end = min((top.y / TILE.y + 1u) * TILE.y, source_size().y);
  var own = nothing();
  for (var xy = top; xy.y < end; xy.y += ROW_STEP) {
    own = combine(own, reduce_four(xy));
  }
  return own;
}

// The first invocation gets the result. A barrier must come before the next call.
fn reduce_lanes(column: Partial, lane: u32) -> Partial {
  var own = column;
  for (var step = 1u; step <= countTrailingZeros(LANES); step++) {
    let half = LANES >> step;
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

fn reduce_tile(tile: vec2u, lane: u32) -> Partial {
  return reduce_lanes(reduce_column(column_top(tile, lane)), lane);
}
