// The endpoints' codes that suit given indices, by least squares. An index stands for its share of the last one.

// The largest codes that do not exceed the values.
fn codes_below(line: Line, values: vec4i) -> vec4i {
  let codes = (values << line.bits) >> vec4(8u);
  return codes - vec4i(values < widened(line, codes));
}

// The two codes around `below` that end in a P-bit, if the line has them.
fn codes_around(line: Line, below: vec4i, p_bit: i32) -> Endpoints {
  let largest = largest_codes(line);
  let parity = i32(line.p_bits != NO_P_BITS);
  let lower = max(below - ((below ^ vec4(p_bit)) & vec4(parity)), vec4(p_bit)) & largest;
  return Endpoints(lower, min(lower + 1 + parity, largest - parity + p_bit) & largest);
}

fn fit_endpoints(line: Line, moments: Moments, indices: vec4u) -> Endpoints {
  let channels = line.bits > vec4(0u);
  let total = select(vec4(0), moments.sums, channels);
  let weighted = select(vec4(0), weighted_sums(indices), channels);
  let count = moments.count;
  let last = line.last_index;
  let sum = dot_planes(indices, vec4(0x1010101u));
  let squares = dot_planes(indices, indices);

  let determinant = count * squares - sum * sum;
  let start = select(total, squares * total - sum * weighted, determinant > 0);
  let end = start + last * (count * weighted - sum * total);
  let divisor = u32(select(count, determinant, determinant > 0));
  let first = codes_below(line, vec4i(min(vec4u(max(start, vec4(0))) / divisor, vec4(255u))));
  let second = codes_below(line, vec4i(min(vec4u(max(end, vec4(0))) / divisor, vec4(255u))));

  // For values a and b, the error is a constant plus a multiple of a(aa·a − ax) + b(bb·b − bx) + ab·a·b.
  // These are four times that, which leaves two bits of a key for the choice among the codes around a and b.
  let aa = 4 * (last * (last * count - 2 * sum) + squares);
  let ab = 8 * (last * sum - squares);
  let bb = 4 * squares;
  let bx = 8 * last * weighted;
  let ax = 8 * last * last * total - bx;

  // Alpha is 0 or 255 only with a P-bit that is like its other bits.
  let exact = line.sides.high_least == 255 && line.p_bits != NO_P_BITS;
  let exact_p_bits = (first.a >> (line.bits.a - 1u)) + 2 * (second.a >> (line.bits.a - 1u));
  let last_p_bits = select(select(3, 0, line.p_bits == NO_P_BITS), exact_p_bits, exact);
  var least = i32(NO_KEY);
  var best = Endpoints();
  for (var p = select(0, exact_p_bits, exact); p <= last_p_bits; p += select(1, 3, line.p_bits == SHARED_P_BIT)) {
    let firsts = codes_around(line, first, p & 1);
    let seconds = codes_around(line, second, p >> 1u);
    let a = values_of(line, firsts);
    let b = values_of(line, seconds);
    let a0 = a.first * (aa * a.first - ax);
    let a1 = a.second * (aa * a.second - ax) + 1;
    let keys = min(
      b.first * (bb * b.first - bx) + min(a0 + a.first * (ab * b.first), a1 + a.second * (ab * b.first)),
      b.second * (bb * b.second - bx) + 2 + min(a0 + a.first * (ab * b.second), a1 + a.second * (ab * b.second)),
    );
    let error = sum_of(keys >> vec4(2u));
    if error < least {
      least = error;
      best.first = select(firsts.first, firsts.second, (keys & vec4(1)) != vec4(0));
      best.second = select(seconds.first, seconds.second, (keys & vec4(2)) != vec4(0));
    }
  }
  return best;
}
