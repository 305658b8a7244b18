// The endpoints' codes that suit given indices, by least squares. An index stands for its share of the last one.

struct IndexSums {
  count: i32,
  last: i32,
  sum: i32,
  squares: i32,
}

fn index_sums(texels: u32, last_index: i32, indices: vec4u) -> IndexSums {
  let sum = dot_planes(indices, vec4(0x1010101u));
  return IndexSums(i32(countOneBits(texels)), last_index, sum, dot_planes(indices, indices));
}

// From the texels' sum, and their sum weighted by index. Where all have one index, both ends are their mean.
fn least_squares(sums: IndexSums, total: vec4i, weighted: vec4i) -> Endpoints {
  let determinant = sums.count * sums.squares - sums.sum * sums.sum;
  let first = select(total, sums.squares * total - sums.sum * weighted, determinant > 0);
  let second = first + sums.last * (sums.count * weighted - sums.sum * total);
  let divisor = u32(select(sums.count, determinant, determinant > 0));
  return Endpoints(
    sign(first) * vec4i(vec4u(abs(first)) / divisor),
    sign(second) * vec4i(vec4u(abs(second)) / divisor),
  );
}

// The two codes around `below` that end in a P-bit, if the line has them.
fn codes_around(line: Line, below: vec4i, p_bit: i32) -> Endpoints {
  let largest = largest_codes(line);
  let parity = i32(line.p_bits != NO_P_BITS);
  let lower = min(max(below - ((below ^ vec4(p_bit)) & vec4(parity)), vec4(p_bit)), largest);
  return Endpoints(lower, max(min(lower + 1 + parity, largest - parity + p_bit), lower));
}

fn fit_endpoints(line: Line, moments: Moments, indices: vec4u) -> Endpoints {
  let channels = line.bits > vec4(0u);
  let total = select(vec4(0), moments.sums, channels);
  let weighted = select(vec4(0), weighted_sums(indices), channels);
  let sums = index_sums(line.texels, line.last_index, indices);
  let ideal = least_squares(sums, total, weighted);
  let first = codes_below(line, clamp(ideal.first, vec4(0), vec4(255)));
  let second = codes_below(line, clamp(ideal.second, vec4(0), vec4(255)));

  // For values a and b, a multiple of the error is xx + a(aa·a − ax) + b(bb·b − bx) + ab·a·b. Its terms may wrap,
  // so only whole sums are compared. The multiple leaves two bits of a key for the choice among the codes.
  let last = line.last_index;
  let aa = 4 * (last * (last * sums.count - 2 * sums.sum) + sums.squares);
  let ab = 8 * (last * sums.sum - sums.squares);
  let bb = 4 * sums.squares;
  let bx = 8 * last * weighted;
  let ax = 8 * last * last * total - bx;
  let xx = 4 * last * last * select(vec4(0), moments.products.own, channels);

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
    let b0 = xx + b.first * (bb * b.first - bx);
    let b1 = xx + b.second * (bb * b.second - bx) + 2;
    let keys = min(
      min(a0 + b0 + a.first * (ab * b.first), a1 + b0 + a.second * (ab * b.first)),
      min(a0 + b1 + a.first * (ab * b.second), a1 + b1 + a.second * (ab * b.second)),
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
