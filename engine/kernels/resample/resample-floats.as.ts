// The weighted mean of float texels, in float32 and in the order of the GPU kernel.

import { coverageOf, loadFloat, setValue, storeFloats } from '../shared/floats.as';
import { Format, ResampleParams } from '../structs.as.generated';
import { resample, tapAt, unpackedAt } from './resample.as';

/** What `sum` found. */
@unmanaged
class Sum {
  total: f32;
  weight: f32;
  low: f32;
  high: f32;
}

const SUM = memory.data(16, 16);

function unpack(format: Format, _options: ResampleParams, texel: usize, into: usize): void {
  for (let channel: u32 = 0; channel < format.channels; channel++) {
    store<f32>(into + (channel << 2), loadFloat(format, texel, channel));
  }
}

function sum(
  options: ResampleParams,
  columns: usize,
  rows: usize,
  channel: u32,
  scale: f32,
  byAlpha: bool,
): Sum {
  let total: f32 = 0;
  let weights: f32 = 0;
  let low: f32 = f32.MAX_VALUE;
  let high: f32 = -f32.MAX_VALUE;
  for (let j: u32 = 0; j < options.levels[0].tapCounts.y; j++) {
    const row = tapAt(rows, j);
    for (let i: u32 = 0; i < options.levels[0].tapCounts.x; i++) {
      const column = tapAt(columns, i);
      const texel = unpackedAt(options, column, row);
      let weight = <f32>(row.weight * column.weight) * scale;
      if (byAlpha) weight *= coverageOf(load<f32>(texel, 12));
      if (weight === 0) continue;
      const value = load<f32>(texel + (channel << 2));
      total += weight * value;
      weights += weight;
      low = min(low, value);
      high = max(high, value);
    }
  }
  const result = changetype<Sum>(SUM);
  result.total = total;
  result.weight = weights;
  result.low = low;
  result.high = high;
  return result;
}

function alphaIsUneven(options: ResampleParams, columns: usize, rows: usize): bool {
  let first: f32 = -1;
  for (let j: u32 = 0; j < options.levels[0].tapCounts.y; j++) {
    for (let i: u32 = 0; i < options.levels[0].tapCounts.x; i++) {
      if (tapAt(rows, j).weight * tapAt(columns, i).weight === 0) continue;
      const alpha = coverageOf(load<f32>(unpackedAt(options, tapAt(columns, i), tapAt(rows, j)), 12));
      if (first >= 0 && alpha !== first) return true;
      first = alpha;
    }
  }
  return false;
}

function meanOf(options: ResampleParams, columns: usize, rows: usize, channel: u32, uneven: bool): f32 {
  // Where weights ring, partial sums can pass the result, so they are kept at a quarter of their size.
  const headroom: f32 = options.rings ? 0.25 : 1;
  const scale = options.levels[0].inverseTotal * headroom;
  let low = -f32.MAX_VALUE;
  let high = f32.MAX_VALUE;
  if (uneven) {
    const weighted = sum(options, columns, rows, channel, scale, true);
    low = weighted.low;
    high = weighted.high;
    if (weighted.weight > 0) {
      return isFinite(low) && isFinite(high)
        ? min(max(weighted.total / weighted.weight, low), high)
        : weighted.total;
    }
  }
  const plain = sum(options, columns, rows, channel, scale, false);
  if (!isFinite(plain.low) || !isFinite(plain.high)) return plain.total;
  let mean = plain.total / headroom;
  // Holding the mean to its terms' range keeps a constant image constant.
  if (!options.rings || plain.low === plain.high) mean = min(max(mean, plain.low), plain.high);
  return min(max(mean, plain.low >= 0 ? max<f32>(low, 0) : low), high);
}

function reduce(format: Format, options: ResampleParams, columns: usize, rows: usize, out: usize): void {
  const uneven = options.alphaWeighted !== 0 && alphaIsUneven(options, columns, rows);
  for (let channel: u32 = 0; channel < format.channels; channel++) {
    setValue(channel, meanOf(options, columns, rows, channel, uneven && channel < 3));
  }
  storeFloats(format, out, 0);
}

export function resampleFloats(): void {
  resample(unpack, reduce);
}
