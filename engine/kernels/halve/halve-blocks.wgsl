// The first level of halve.wgsl, from a buffer: an invocation halves its own 4×4 texels.

const WORDS = FORMAT.bytes / 4u;

// The source again, 16 bytes at a time.
@group(0) @binding(4) var<storage> wide_source: array<vec4u>;

alias Row = array<vec4u, 4>;

fn load_row(xy: vec2u) -> Row {
  return Row(load(xy), load(xy + RIGHT), load(xy + 2u * RIGHT), load(xy + 3u * RIGHT));
}

fn load_aligned(xy: vec2u) -> Row {
  let at = (xy.y * (params.source_size.x / 4u) + xy.x / 4u) * WORDS;
  let first = wide_source[at];
  if WORDS == 1u {
    return Row(first.xxxx, first.yyyy, first.zzzz, first.wwww);
  }
  let second = wide_source[at + 1u];
  return Row(first.xyxy, first.zwzw, second.xyxy, second.zwzw);
}

// One branch for all four rows lets their loads overlap.
fn load_block(xy: vec2u) -> array<Row, 4> {
  if WORDS == 4u || params.source_size.x % 4u != 0u {
    return array(load_row(xy), load_row(xy + DOWN), load_row(xy + 2u * DOWN), load_row(xy + 3u * DOWN));
  }
  return array(load_aligned(xy), load_aligned(xy + DOWN), load_aligned(xy + 2u * DOWN), load_aligned(xy + 3u * DOWN));
}

// Two texels side by side, the left one at an even x. Where they are provably aligned, drivers store them as one.
fn store_pair(xy: vec2u, left: vec4u, right: vec4u) {
  let size = level_size(0u);
  if size.x % 2u == 0u {
    if all(xy < size) {
      let at = 2u * (params.levels[0].offset / (2u * FORMAT.bytes) + (xy.y * size.x + xy.x) / 2u);
      dest[at] = words_of(left);
      dest[at + 1u] = words_of(right);
    }
    return;
  }
  emit(0u, xy, left);
  emit(0u, xy + RIGHT, right);
}

fn halve_first(id: vec2u, index: u32) -> array<vec4u, 4> {
  let rows = load_block(4u * id);
  share_srgb_tables(index);
  let a = combine(rows[0][0], rows[0][1], rows[1][0], rows[1][1]);
  let b = combine(rows[0][2], rows[0][3], rows[1][2], rows[1][3]);
  let c = combine(rows[2][0], rows[2][1], rows[3][0], rows[3][1]);
  let d = combine(rows[2][2], rows[2][3], rows[3][2], rows[3][3]);
  store_pair(2u * id, a, b);
  store_pair(2u * id + DOWN, c, d);
  return array(a, b, c, d);
}
