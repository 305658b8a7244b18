// The twin of bc4-search.wgsl.

import { choose, clamp, greatestOf, lanesOf, leastOf, sumOf } from '../../shared/lanes.as';
import {
  add,
  and,
  greater,
  isBelow,
  lesser,
  loadVec,
  mul,
  shr,
  splat,
  storeVec,
  sub,
  Vec,
} from '../../shared/vector.as';
import {
  ChannelLimits,
  EXACT_WEIGHT,
  MARGIN_PARTS,
  RAMP_FRACTION,
  RAMP_SLACK,
} from '../../structs.as.generated';
import {
  CHANNEL_VALUES,
  endDistances,
  endpointPitch,
  packRamp,
  placeRamp,
  RAMP_CODE,
  rampMisses,
  rampPositions,
  takeChannelFormat,
  threshold,
  topEndpoint,
  topValue,
} from './bc4-ramp.as';
import { blockParams, inside, TEXELS } from '../block.as';

/** The furthest that each value can miss. */
const BOUNDS = memory.data(64, 16);
/** The last position for a value of the span, and 0 for the others. */
const LAST_POSITIONS = memory.data(64, 16);
/** The last ramp that was tried and the number of its span, by the low bits of its endpoints. */
const TRIED = memory.data(2048, 16);

let spans: u64 = 0;
let steps: i32 = 0;
let count: i32 = 0;
let total: i32 = 0;
let least: i32 = 0;
let most: i32 = 0;

let bestLow: i32 = 0;
let bestHigh: i32 = 0;
let bestSteps: i32 = 0;
let bestCost: u32 = 0;

function takeSpan(spanSteps: i32, margin: i32): void {
  spans++;
  steps = spanSteps;
  let counts = splat(0);
  let totals = splat(0);
  let lows = splat(topValue);
  let highs = splat(0);
  for (let row: u32 = 0; row < 4; row++) {
    const values = loadVec(CHANNEL_VALUES, row);
    const bounds = and(steps === 7 ? splat(1 << 30) : endDistances(values), lanesOf(inside >> (4 * row)));
    const inSpan = isBelow(splat(RAMP_CODE * margin), bounds);
    storeVec(BOUNDS, row, bounds);
    storeVec(LAST_POSITIONS, row, and(splat(steps), inSpan));
    counts = sub(counts, inSpan);
    totals = add(totals, and(values, inSpan));
    lows = lesser(lows, choose(lows, values, inSpan));
    highs = greater(highs, and(values, inSpan));
  }
  count = sumOf(counts);
  total = sumOf(totals);
  least = leastOf(lows);
  most = greatestOf(highs);
}

function squaredCodes(misses: Vec, rounding: i32): Vec {
  const codes = shr(add(misses, splat(rounding)), RAMP_FRACTION);
  return mul(codes, codes);
}

function rowMisses(row: u32): Vec {
  const values = loadVec(CHANNEL_VALUES, row);
  const bounds = loadVec(BOUNDS, row);
  return clamp(rampMisses(values, rampPositions(values)), sub(splat(0), bounds), bounds);
}

function squaredErrors(a: Vec, b: Vec, c: Vec, d: Vec, rounding: i32): Vec {
  const upper = add(squaredCodes(a, rounding), squaredCodes(b, rounding));
  return add(upper, add(squaredCodes(c, rounding), squaredCodes(d, rounding)));
}

/** Starts often lead to the same ramp, which cannot win a second time. A GPU gains nothing by skipping it. */
function wasTried(low: i32, high: i32): bool {
  const slot = TRIED + 8 * (((low & 15) << 4) | (high & 15));
  const key = (spans << 16) | ((low << 8) | high);
  const tried = load<u64>(slot) === key;
  store<u64>(slot, key);
  return tried;
}

function tryRamp(wantedLow: i32, wantedHigh: i32): void {
  const shortest = topValue > 255 ? 1 : steps;
  const start = least < threshold ? min(wantedLow, threshold - 1) : wantedLow;
  const end = most >= threshold ? max(wantedHigh, threshold) : wantedHigh;
  const low = min(max(start, 0), topEndpoint - shortest);
  const high = min(max(end, low + shortest), topEndpoint);
  if (wasTried(low, high)) return;
  inline.always(placeRamp(low, high, steps));
  const a = inline.always(rowMisses(0));
  const b = inline.always(rowMisses(1));
  const c = inline.always(rowMisses(2));
  const d = inline.always(rowMisses(3));
  let costs = squaredErrors(a, b, c, d, RAMP_CODE / 2);
  if (topValue === 255) costs = add(mul(costs, splat(EXACT_WEIGHT)), squaredErrors(a, b, c, d, RAMP_SLACK));
  const cost = <u32>sumOf(costs);
  if (cost >= bestCost) return;
  bestLow = low;
  bestHigh = high;
  bestSteps = steps;
  bestCost = cost;
}

function tryStart(below: i32, above: i32): void {
  const scale = ((1 << 23) / (most - least)) * (16 * steps + below + above);
  const bias = (8 - below) * (1 << 23) - least * scale;
  let powers = splat(0);
  let products = splat(0);
  for (let row: u32 = 0; row < 4; row++) {
    const values = loadVec(CHANNEL_VALUES, row);
    const unbounded = shr(add(mul(values, splat(scale)), splat(bias)), 27);
    const positions = clamp(unbounded, splat(0), loadVec(LAST_POSITIONS, row));
    powers = add(powers, mul(positions, add(positions, splat(1024))));
    products = add(products, mul(positions, values));
  }
  const positions = sumOf(powers) >> 10;
  const squares = sumOf(powers) & 1023;
  const product = sumOf(products);
  const divisor = (count * squares - positions * positions) * (endpointPitch >> RAMP_FRACTION);
  const low = squares * total - positions * product + divisor / 2;
  const high = low + steps * (count * product - positions * total);
  tryRamp(<u32>max(low, 0) / <u32>divisor, <u32>high / <u32>divisor);
}

function tryStarts(side: i32, spacing: i32): void {
  const first = -((side - 1) * spacing * 5) / 8;
  for (let below = 0; below < side && bestCost > 0; below++)
    for (let above = 0; above < side; above++) tryStart(first + spacing * below, first + spacing * above);
}

function moveEndpoints(moves: i32): void {
  for (let made = 0; made < moves && bestCost > 0; made++) {
    const low = bestLow;
    const high = bestHigh;
    for (let way = 0; way < 9; way++) if (way !== 4) tryRamp(low + way / 3 - 1, high + (way % 3) - 1);
    if (low === bestLow && high === bestHigh) return;
  }
}

function searchSpan(limits: ChannelLimits): void {
  const before = bestCost;
  tryRamp((least * topEndpoint) / topValue, (most * topEndpoint + topValue - 1) / topValue);
  if (most - least > steps) tryStarts(steps === 7 ? limits.starts.x : limits.starts.y, limits.spacing);
  if (bestCost < before) moveEndpoints(limits.moves);
}

/** Writes the 8 bytes for a channel of `TEXELS` at `block`, and fills that channel of `DECODED`. */
export function encodeChannel(channel: u32, limits: ChannelLimits, block: usize): void {
  takeChannelFormat();
  for (let texel: u32 = 0; texel < 16; texel++)
    store<i32>(
      CHANNEL_VALUES + 4 * texel,
      load<i32>(TEXELS + 16 * texel + 4 * channel) - blockParams().least,
    );
  bestCost = u32.MAX_VALUE;
  let range = 0;
  for (let attempt = 0; attempt <= limits.margins && bestCost > 0; attempt++) {
    const lastCount = count;
    takeSpan(attempt === 0 ? 7 : 5, (range * (attempt - 1) * (attempt - 1)) / <i32>MARGIN_PARTS);
    range = max(range, most - least);
    if (attempt < 2 || count < lastCount) searchSpan(limits);
  }
  packRamp(bestLow, bestHigh, bestSteps, channel, block);
}
