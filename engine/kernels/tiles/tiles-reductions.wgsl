// The reductions of tiles.wgsl, one for each of four or eight channels. Values must be finite.
//
// The prelude (`channelPrelude`) defines a constant for each reduction's name, and
//   VECTORS: u32                        1 or 2
//   REDUCTIONS: array<vec4u, VECTORS>   what each channel does
//   WEIGHT_CHANNEL: u32                 any channel, where none is WEIGHTED

alias Value = array<vec4f, VECTORS>;
alias Accumulator = array<vec4f, VECTORS>;

// Sums are kept this much smaller, so that 64×64 of the largest float32 do not overflow. The scaling is exact.
const HEADROOM = 16384f;
const LARGEST_TERM = vec4(0x1.fffffep127f / HEADROOM);

fn saturated(terms: vec4f) -> vec4f {
  return clamp(terms, -LARGEST_TERM, LARGEST_TERM);
}

fn is_sum(reductions: vec4u) -> vec4<bool> {
  return (reductions == vec4(SUM)) | (reductions == vec4(AVERAGE)) | (reductions == vec4(WEIGHT)) | (reductions == vec4(WEIGHTED));
}

fn accumulator_of(texel: Value) -> Accumulator {
  let weight = vec4(texel[WEIGHT_CHANNEL / 4u][WEIGHT_CHANNEL % 4u]);
  var total: Accumulator;
  for (var v = 0u; v < VECTORS; v++) {
    let factor = select(vec4(1f), weight, REDUCTIONS[v] == vec4(WEIGHTED)) * (1 / HEADROOM);
    total[v] = select(texel[v], saturated(texel[v] * factor), is_sum(REDUCTIONS[v]));
  }
  return total;
}

// Integers in the order of the floats, which a device cannot flush. The two zeros tie.
fn rank_of(value: vec4f) -> vec4i {
  let bits = bitcast<vec4i>(value);
  return select(bits, -(bits & vec4(0x7fffffff)), bits < vec4(0));
}

fn settled(own: i32, earlier: i32, reduction: u32) -> i32 {
  return select(own, earlier, reduction == PAYLOAD && earlier != 0);
}

fn combine(a: Accumulator, b: Accumulator) -> Accumulator {
  var total: Accumulator;
  // Positive where b wins. A payload follows the channel before it, and has its own say only after a tie.
  var verdict = vec4(0);
  for (var v = 0u; v < VECTORS; v++) {
    let reductions = REDUCTIONS[v];
    let lower = vec4i(rank_of(b[v]) < rank_of(a[v])) - vec4i(rank_of(b[v]) > rank_of(a[v]));
    let own = select(lower, -lower, (reductions == vec4(MAX)) | (reductions == vec4(ARGMAX)));
    verdict.x = settled(own.x, verdict.w, reductions.x);
    verdict.y = settled(own.y, verdict.x, reductions.y);
    verdict.z = settled(own.z, verdict.y, reductions.z);
    verdict.w = settled(own.w, verdict.z, reductions.w);
    total[v] = select(select(a[v], b[v], verdict > vec4(0)), a[v] + b[v], is_sum(reductions));
  }
  return total;
}

fn normalized(total: Accumulator, count: f32) -> Value {
  let weight = total[WEIGHT_CHANNEL / 4u][WEIGHT_CHANNEL % 4u];
  var value: Value;
  for (var v = 0u; v < VECTORS; v++) {
    let divisor = select(vec4(1f), vec4(count), REDUCTIONS[v] == vec4(AVERAGE));
    let plain = select(total[v], saturated(total[v] / divisor) * HEADROOM, is_sum(REDUCTIONS[v]));
    let mean = clamp(total[v] / weight, -LARGEST_TERM * HEADROOM, LARGEST_TERM * HEADROOM);
    value[v] = select(plain, select(mean, vec4(0f), weight == 0), REDUCTIONS[v] == vec4(WEIGHTED));
  }
  return value;
}
