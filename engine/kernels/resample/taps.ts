import type { Filter, WideFilter, Wrap } from '../../../core/steps/resample.ts';

/** Along one axis: `count` pairs of source index and weight for each output texel. A weight may be 0. */
export interface TapTable {
  count: number;
  /** What each output texel's weights add up to: at most 2¹⁵. */
  total: number;
  pairs: Int32Array;
}

/** The first source index of output texel `x`, before wrapping, and the weights from there on. */
type Weights = (x: number) => [first: number, weights: number[]];

const WIDE_TOTAL = 1 << 14;

const FILTER_RADIUS: Record<WideFilter, number> = { triangle: 1, mitchell: 2, lanczos3: 3, kaiser: 3 };

function gcd(a: number, b: number): number {
  return b === 0 ? a : gcd(b, a % b);
}

function areaWeights(from: number, to: number): Weights {
  const texel = to / gcd(from, to);
  const cell = from / gcd(from, to);
  return (x) => {
    const weights = [Math.min(cell, texel - ((x * cell) % texel))];
    for (let left = cell - weights[0]; left > 0; left -= texel) weights.push(Math.min(left, texel));
    return [Math.floor((x * cell) / texel), weights];
  };
}

function bilinearWeights(from: number, to: number): Weights {
  const span = 2 * to;
  return (x) => {
    const position = (2 * x + 1) * from - to;
    const first = Math.floor(position / span);
    const past = position - first * span;
    return [first, [span - past, past]];
  };
}

function besselI0(x: number): number {
  let sum = 1;
  for (let k = 1, term = 1; k < 24; k++) sum += term *= (x / (2 * k)) ** 2;
  return sum;
}

/** A filter's curve at a distance inside its radius, up to a constant factor. */
function curve(filter: WideFilter, t: number): number {
  if (filter === 'triangle') return 1 - t;
  if (filter === 'mitchell') return t < 1 ? (21 * t - 36) * t * t + 16 : ((36 - 7 * t) * t - 60) * t + 32;
  const sinc = (angle: number): number => (angle < 1e-9 ? 1 : Math.sin(angle) / angle);
  const window = filter === 'lanczos3' ? sinc((Math.PI * t) / 3) : besselI0(4 * Math.sqrt(1 - (t * t) / 9));
  return sinc(Math.PI * t) * window;
}

function wideWeights(filter: WideFilter, from: number, to: number): Weights {
  // Positions are counted in 1 / (2 · to) of a source texel, which makes them whole.
  const unit = 2 * Math.max(from, to);
  const reach = FILTER_RADIUS[filter] * unit;
  const weightsFrom = (start: number): number[] => {
    const sums = [0];
    for (let at = start; at < reach; at += 2 * to)
      sums.push(sums[sums.length - 1] + curve(filter, Math.abs(at) / unit));
    // Rounding the running total keeps the sum exact. The nudge settles exact ties upward.
    const rounded = sums.map((sum) =>
      Math.floor((WIDE_TOTAL * sum) / sums[sums.length - 1] + 0.5 + 2 ** -20),
    );
    return rounded.slice(1).map((sum, index) => sum - rounded[index]);
  };
  // Where an even size is halved, all texels have one phase.
  const byPhase: number[][] = [];
  return (x) => {
    const centre = (2 * x + 1) * from - to;
    const first = Math.floor((centre - reach) / (2 * to)) + 1;
    const start = 2 * to * first - centre;
    return [first, (byPhase[start + reach] ??= weightsFrom(start))];
  };
}

function weightsOf(filter: Filter, from: number, to: number): Weights {
  // One texel counts twice, as in the 2×2 kernels, so that float sums are added in the same order.
  if (from === 1) return () => [0, [1, 1]];
  if (from === to) return (x) => [x, [1]];
  if (filter === 'spd' || (filter === 'bilinear' && from === 2 * to)) return (x) => [2 * x, [1, 1]];
  if (filter === 'area') return areaWeights(from, to);
  return filter === 'bilinear' ? bilinearWeights(from, to) : wideWeights(filter, from, to);
}

function wrapIndex(index: number, size: number, wrap: Wrap): number {
  if (wrap === 'clamp') return Math.max(0, Math.min(size - 1, index));
  const period = wrap === 'repeat' ? size : 2 * size;
  const phase = ((index % period) + period) % period;
  return phase < size ? phase : period - 1 - phase;
}

/** About a `TapTable`'s `count`, without making one. */
export function tapCount(filter: Filter, from: number, to: number): number {
  return weightsOf(filter, from, to)(0)[1].length;
}

/** A `TapTable`'s `total`, without making one. */
export function tapTotal(filter: Filter, from: number, to: number): number {
  return weightsOf(filter, from, to)(0)[1].reduce((sum, weight) => sum + weight);
}

export function tapTable(filter: Filter, wrap: Wrap, from: number, to: number): TapTable {
  const weightsAt = weightsOf(filter, from, to);
  const texels = Array.from({ length: to }, (_, x) => weightsAt(x));
  const count = texels.reduce((most, [, weights]) => Math.max(most, weights.length), 0);
  const pairs = new Int32Array(2 * count * to);
  for (const [x, [first, weights]] of texels.entries()) {
    for (let tap = 0; tap < count; tap++) {
      const at = 2 * (x * count + tap);
      pairs[at] = wrapIndex(first + Math.min(tap, weights.length - 1), from, wrap);
      pairs[at + 1] = weights[tap] ?? 0;
    }
  }
  return { count, total: tapTotal(filter, from, to), pairs };
}

export function hasNegativeWeight({ pairs }: TapTable): boolean {
  return pairs.some((value) => value < 0);
}
