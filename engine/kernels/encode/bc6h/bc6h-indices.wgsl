// BC6H's texels and their indices. Distances are taken from the middle of the block's range, in units that keep them
// within 12 bits. The axis and the partitions come from a copy that is cut to 8 bits.

var<private> middle: vec4i;
var<private> unit_bits: u32;
// Of each channel.
var<private> offsets: array<Rows, 3>;

fn offset_of(halves: vec4i) -> vec4i {
  return clamp((halves - middle) >> vec4(unit_bits), vec4(-4095), vec4(4095));
}

fn load_halves() {
  var low = vec4(i32(NO_KEY));
  var high = -low;
  for (var texel = 0u; texel < 16u; texel++) {
    let halves = source_texel(texel);
    low = min(low, halves);
    high = max(high, halves);
  }
  let range_bits = bit_length(greatest_of(high - low));
  middle = (low + high) >> vec4(1u);
  unit_bits = max(range_bits, 12u) - 12u;
  for (var texel = 0u; texel < 16u; texel++) {
    let halves = source_texel(texel);
    push_texel((halves - low) >> vec4(max(range_bits, 8u) - 8u));
    let offset = offset_of(halves);
    offsets = array(pushed(offsets[0], offset.r), pushed(offsets[1], offset.g), pushed(offsets[2], offset.b));
  }
}

// Of each channel, over the texels, weighted by a plane.
fn weighted_offsets(weights: vec4u) -> vec4i {
  var sums = vec4(0);
  for (var row = 0u; row < 4u; row++) {
    let own = vec4i(unpack4xU8(weights[row]));
    sums += vec4(dot(own, offsets[0][row]), dot(own, offsets[1][row]), dot(own, offsets[2][row]), 0);
  }
  return sums;
}

fn halves_within_range(offset: vec4i) -> vec4i {
  let halves = middle + (clamp(offset, vec4(-8191), vec4(8191)) << vec4(unit_bits)) + (1 << unit_bits) / 2;
  return vec4(clamp(halves.rgb, vec3(params.block.least), vec3(params.block.most)), 0);
}

fn weights_of(row: u32, last_index: i32) -> u32 {
  return pack4xU8((unpack4xU8(row) * (16384u / u32(last_index)) + 128u) >> vec4(8u));
}

// The endpoints that suit the indices, in the order that gives the anchor an index with no highest bit.
fn fit_halves(subset: u32, last_index: i32, all_indices: vec4u) -> Endpoints {
  let ones = ones_of(subset & inside);
  let indices = all_indices & (255u * ones);
  // Over a range of halves, the palette's uneven steps matter. Products may overflow, but their differences fit.
  let weights = vec4(
    weights_of(indices.x, last_index),
    weights_of(indices.y, last_index),
    weights_of(indices.z, last_index),
    weights_of(indices.w, last_index),
  );
  let ends = least_squares(index_sums(subset & inside, 64, weights), weighted_offsets(ones), weighted_offsets(weights));
  let first = halves_within_range(ends.first);
  let second = halves_within_range(ends.second);
  let swap = 2 * index_at(indices, subset >> 16u) > last_index;
  return Endpoints(select(first, second, swap), select(second, first, swap));
}

fn decoded_halves(mode: vec4i, codes: Endpoints, last_index: i32, index: i32) -> vec4i {
  let first = unquantized(mode, codes.first);
  let along = (unquantized(mode, codes.second) - first) * weight_of(index, last_index, 6u);
  return half_of(first + ((along + 32) >> vec4(6u)));
}

// Unlike that of 8-bit texels, this error is whole.
fn choose_half_indices(mode: vec4i, codes: Endpoints, subset: u32, last_index: i32) -> Choice {
  var keys = array(vec4(i32(NO_KEY)), vec4(i32(NO_KEY)), vec4(i32(NO_KEY)), vec4(i32(NO_KEY)));
  var lower_keys = keys;
  for (var index = 0; index <= last_index; index++) {
    let entry = offset_of(decoded_halves(mode, codes, last_index, index));
    let base = 16 * dot(entry, entry) + index;
    let scaled = -32 * entry;
    for (var row = 0u; row < 4u; row++) {
      let products = scaled.r * offsets[0][row] + scaled.g * offsets[1][row] + scaled.b * offsets[2][row];
      keys[row] = min(keys[row], base + products);
    }
    if index == last_index / 2 {
      lower_keys = keys;
    }
  }
  var choice = Choice();
  for (var row = 0u; row < 4u; row++) {
    let counted = lanes_of((subset & inside) >> (4u * row));
    let anchor = lanes_of((1u << (subset >> 16u)) >> (4u * row));
    let own = select(vec4(0), select(keys[row], lower_keys[row], anchor), counted);
    let squares = offsets[0][row] * offsets[0][row] + offsets[1][row] * offsets[1][row]
      + offsets[2][row] * offsets[2][row];
    choice.indices[row] = pack4xU8(vec4u(own)) & 0x0f0f0f0fu;
    choice.error += sum_of((own >> vec4(4u)) + select(vec4(0), squares, counted));
  }
  return choice;
}
