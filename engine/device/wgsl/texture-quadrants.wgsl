// The first level of halve.wgsl, from a texture, which is read quickly only where neighbouring invocations read
// neighbouring texels. So each makes one texel in every quadrant of its workgroup's, and then they trade.

// Without barriers, or with texels too large for workgroup memory, an invocation makes its own four.
const TRADES = TILED && FORMAT.bytes <= 8u;

var<workgroup> first_level: array<Words, select(1u, 4u * SIDE * SIDE, TRADES)>;

fn corner(number: u32) -> vec2u {
  return vec2(number % 2u, number / 2u);
}

fn made_by(id: vec2u, number: u32) -> vec2u {
  return select(2u * id + corner(number), 2u * id - id % SIDE + SIDE * corner(number), TRADES);
}

fn slot_of(xy: vec2u) -> u32 {
  return xy.y % (2u * SIDE) * 2u * SIDE + xy.x % (2u * SIDE);
}

fn halve_first(id: vec2u, index: u32) -> array<vec4u, 4> {
  var read: array<array<vec4u, 4>, 4>;
  for (var number = 0u; number < 4u; number++) {
    let xy = 2u * made_by(id, number);
    read[number] = array(load(xy), load(xy + RIGHT), load(xy + DOWN), load(xy + RIGHT + DOWN));
  }
  share_srgb_tables(index);
  var own: array<vec4u, 4>;
  for (var number = 0u; number < 4u; number++) {
    own[number] = combine(read[number][0], read[number][1], read[number][2], read[number][3]);
    emit(0u, made_by(id, number), own[number]);
  }
  if TRADES {
    for (var number = 0u; number < 4u; number++) {
      first_level[slot_of(made_by(id, number))] = words_of(own[number]);
    }
    workgroupBarrier();
    for (var number = 0u; number < 4u; number++) {
      own[number] = texel_of(first_level[slot_of(2u * id + corner(number))]);
    }
  }
  return own;
}
