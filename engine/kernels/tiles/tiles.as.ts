// Statistics of square blocks, at up to six levels. A block's total is those of its quarters, in the shader's order.
// Lanes are channels. A total is four floats, whatever the channels of the image.

import { clamp } from '../shared/float-lanes.as';
import {
  add,
  choose,
  isBelow,
  loadFloats,
  loadSplat,
  mul,
  negated,
  splat,
  storeFloats,
  VECTOR_BYTES,
} from '../shared/float-vector.as';
import { dest, params, source } from '../shared/memory.as';
import { TilesParams } from '../structs.as.generated';

// In the order of CHANNEL_REDUCTIONS. Those up to WEIGHTED are sums.
const AVERAGE: u32 = 1;
const WEIGHT: u32 = 2;
const WEIGHTED: u32 = 3;
const MAX: u32 = 5;
const ARGMAX: u32 = 7;
const PAYLOAD: u32 = 8;

/** Sums are kept this much smaller, so that 64×64 of the largest float32 do not overflow. The scaling is exact. */
const HEADROOM: f32 = 16384;
const LARGEST_TERM: f32 = f32.MAX_VALUE / HEADROOM;

// For each channel: 1 if it is a sum; 1 if it is weighted; and −1 if the greater value wins, or else 1.
const SUMS = memory.data(16, 16);
const WEIGHTEDS = memory.data(16, 16);
const ORDERS = memory.data(16, 16);
/** One for each level: the quarter that is being made. */
const PARTS = memory.data(7 * 16, 16);

let weightOffset: u32 = 0;
let hasPayloads = false;

function loadTexel(options: TilesParams, x: u32, y: u32, total: usize): void {
  const size = options.sourceSize;
  const texel = source + 4 * options.channels * (min(y, size.y - 1) * size.x + min(x, size.x - 1));
  const largest = splat(LARGEST_TERM);
  for (let at: u32 = 0; at < 4 * options.channels; at += VECTOR_BYTES) {
    const value = loadFloats(texel + at);
    const weight = choose(
      splat(1),
      loadSplat(texel + weightOffset),
      isBelow(splat(0), loadFloats(WEIGHTEDS + at)),
    );
    const term = clamp(mul(value, mul(weight, splat(1 / HEADROOM))), negated(largest), largest);
    storeFloats(total + at, choose(value, term, isBelow(splat(0), loadFloats(SUMS + at))));
  }
}

/** Gives both totals the payloads that win. A payload follows the channel before it, and decides only after a tie. */
function settlePayloads(options: TilesParams, total: usize, part: usize): void {
  let verdict = 0;
  for (let at: u32 = 0; at < 4 * options.channels; at += 4) {
    const isPayload = options.reductions[at / 4] === PAYLOAD;
    const own = load<f32>(total + at) * load<f32>(ORDERS + at);
    const other = load<f32>(part + at) * load<f32>(ORDERS + at);
    if (!isPayload || verdict === 0) verdict = i32(other < own) - i32(other > own);
    if (isPayload && verdict > 0) store<f32>(total + at, load<f32>(part + at));
    else if (isPayload) store<f32>(part + at, load<f32>(total + at));
  }
}

function combine(options: TilesParams, total: usize, part: usize): void {
  if (hasPayloads) settlePayloads(options, total, part);
  for (let at: u32 = 0; at < 4 * options.channels; at += VECTOR_BYTES) {
    const own = loadFloats(total + at);
    const other = loadFloats(part + at);
    const order = loadFloats(ORDERS + at);
    const winner = choose(own, other, isBelow(mul(other, order), mul(own, order)));
    storeFloats(total + at, choose(winner, add(own, other), isBelow(splat(0), loadFloats(SUMS + at))));
  }
}

function heldTo(value: f32, largest: f32): f32 {
  return abs(value) > largest ? copysign(largest, value) : value;
}

function normalized(reduction: u32, total: f32, weight: f32, count: u32): f32 {
  if (reduction > WEIGHTED) return total;
  if (reduction === WEIGHTED) return weight === 0 ? 0 : heldTo(total / weight, f32.MAX_VALUE);
  return heldTo(reduction === AVERAGE ? total / <f32>count : total, LARGEST_TERM) * HEADROOM;
}

function emit(options: TilesParams, level: u32, x: u32, y: u32, total: usize): void {
  const stored = options.levels[level - 1];
  if (x >= stored.size.x || y >= stored.size.y) return;
  const side: u32 = 1 << level;
  const size = options.sourceSize;
  const count = options.clamp ? side * side : min(side, size.x - x * side) * min(side, size.y - y * side);
  const weight = load<f32>(total + weightOffset);
  const out = dest + stored.offset + 4 * options.channels * (y * stored.size.x + x);
  for (let at: u32 = 0; at < 4 * options.channels; at += 4)
    store<f32>(
      out + at,
      inline.always(normalized(options.reductions[at / 4], load<f32>(total + at), weight, count)),
    );
}

/** Makes the total of block (x, y) of a level, and stores it and those inside it. */
function reduce(options: TilesParams, level: u32, x: u32, y: u32, total: usize): void {
  const below = level - 1;
  for (let quarter: u32 = 0; quarter < 4; quarter++) {
    const column: u32 = 2 * x + (quarter & 1);
    const row: u32 = 2 * y + (quarter >> 1);
    const inside = column << below < options.sourceSize.x && row << below < options.sourceSize.y;
    if (!inside && !options.clamp) continue;
    const part = quarter === 0 ? total : PARTS + 16 * below;
    if (below === 0) loadTexel(options, column, row, part);
    else reduce(options, below, column, row, part);
    if (quarter > 0) combine(options, total, part);
  }
  emit(options, level, x, y, total);
}

function readReductions(options: TilesParams): void {
  weightOffset = 0;
  hasPayloads = false;
  for (let at: u32 = 0; at < 4 * options.channels; at += 4) {
    const reduction = options.reductions[at / 4];
    store<f32>(SUMS + at, <f32>(reduction <= WEIGHTED));
    store<f32>(WEIGHTEDS + at, <f32>(reduction === WEIGHTED));
    store<f32>(ORDERS + at, reduction === MAX || reduction === ARGMAX ? -1 : 1);
    if (reduction === WEIGHT) weightOffset = at;
    if (reduction === PAYLOAD) hasPayloads = true;
  }
}

export function tiles(): void {
  const options = changetype<TilesParams>(params);
  const level = options.deepest;
  readReductions(options);
  for (let y: u32 = 0; y << level < options.sourceSize.y; y++) {
    for (let x: u32 = 0; x << level < options.sourceSize.x; x++)
      reduce(options, level, x, y, PARTS + 16 * level);
  }
}
