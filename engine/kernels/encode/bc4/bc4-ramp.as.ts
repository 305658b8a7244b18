// The twin of bc4-ramp.wgsl.

import { choose, clamp } from '../../shared/lanes.as';
import {
  add,
  and,
  divide,
  greater,
  isBelow,
  lesser,
  loadVec,
  magnitude,
  mul,
  shl,
  shr,
  splat,
  storeVec,
  sub,
  Vec,
  vec4,
} from '../../shared/vector.as';
import { INDICES_OF_5_STEPS, INDICES_OF_7_STEPS, RAMP_FRACTION } from '../../structs.as.generated';
import { blockParams, DECODED } from '../block.as';

export const RAMP_CODE: i32 = 1 << RAMP_FRACTION;

/** A vector for each row of the block. */
export const CHANNEL_VALUES = memory.data(64, 16);
const POSITIONS = memory.data(64, 16);
const PALETTE = memory.data(32, 16);

export let topEndpoint: i32 = 0;
export let topValue: i32 = 0;
export let endpointPitch: i32 = 0;
export let threshold: i32 = 0;
/** Values from this one on may take the top end of the range. The others may take the bottom. */
let pivot: i32 = 0;

export function takeChannelFormat(): void {
  const block = blockParams();
  topEndpoint = block.least < 0 ? 254 : 255;
  topValue = block.most - block.least;
  endpointPitch = (topValue * RAMP_CODE) / topEndpoint;
  threshold = block.source.channels === 4 ? block.alphaThreshold : 0;
  pivot = threshold > 0 ? threshold : topValue / 2 + 1;
}

function leanHigh(values: Vec): Vec {
  return isBelow(splat(pivot - 1), values);
}

export function endDistances(values: Vec): Vec {
  return shl(choose(values, sub(splat(topValue), values), leanHigh(values)), RAMP_FRACTION);
}

let start: i32 = 0;
let length: i32 = 0;
let stride: i32 = 0;
let shift: i32 = 0;
let scale: i32 = 0;
let firstPassing: i32 = 0;
let lastFailing: i32 = 0;

/** Sets the ramp that `rampPositions` and `rampMisses` work on. */
export function placeRamp(low: i32, high: i32, steps: i32): void {
  const range = high - low;
  start = low * endpointPitch;
  length = range * endpointPitch;
  stride = steps === 7 ? <u32>(length + 3) / 7 : <u32>(length + 2) / 5;
  shift = 17 - clz(length);
  scale = <u32>(steps << 28) / <u32>(length >> shift);
  if (threshold === 0) return;
  const cut = (threshold - low) * steps;
  firstPassing = min((cut + range - 1) / range, steps);
  lastFailing = max((cut - steps) / range, 0);
}

export function rampPositions(values: Vec): Vec {
  const along = clamp(sub(shl(values, RAMP_FRACTION), splat(start)), splat(0), splat(length));
  const nearest = shr(add(mul(shr(along, shift), splat(scale)), splat(1 << 27)), 28);
  if (threshold === 0) return nearest;
  return choose(lesser(nearest, splat(lastFailing)), greater(nearest, splat(firstPassing)), leanHigh(values));
}

export function rampMisses(values: Vec, positions: Vec): Vec {
  return sub(mul(positions, splat(stride)), sub(shl(values, RAMP_FRACTION), splat(start)));
}

function rowPositions(low: i32, high: i32, steps: i32, values: Vec): Vec {
  const positions = rampPositions(values);
  if (steps === 7) return positions;
  const leaning = leanHigh(values);
  const keepsSide = choose(
    splat(-i32(threshold === 0 || low < threshold)),
    splat(-i32(high >= threshold)),
    leaning,
  );
  const nearer = isBelow(magnitude(rampMisses(values, positions)), endDistances(values));
  return choose(sub(splat(6), leaning), positions, and(keepsSide, nearer));
}

/** The code of each position. */
function fillPalette(low: i32, high: i32, steps: i32): void {
  const divisor = steps * topEndpoint;
  for (let half: u32 = 0; half < 2; half++) {
    const mixed = add(splat(low * steps), mul(add(vec4(0, 1, 2, 3), splat(4 * half)), splat(high - low)));
    const codes = divide(add(mul(mixed, splat(topValue)), splat(divisor / 2)), divisor);
    storeVec(PALETTE, half, add(codes, splat(blockParams().least)));
  }
  if (steps === 7) return;
  store<i32>(PALETTE, blockParams().least, 4 * 6);
  store<i32>(PALETTE, blockParams().most, 4 * 7);
}

/** Writes the ramp's 8 bytes at `block`, and what they decode to into a channel of `DECODED`. */
export function packRamp(low: i32, high: i32, steps: i32, channel: u32, block: usize): void {
  placeRamp(low, high, steps);
  fillPalette(low, high, steps);
  for (let row: u32 = 0; row < 4; row++)
    storeVec(POSITIONS, row, rowPositions(low, high, steps, loadVec(CHANNEL_VALUES, row)));
  const table = steps === 7 ? INDICES_OF_7_STEPS : INDICES_OF_5_STEPS;
  let indices: u64 = 0;
  for (let texel: u32 = 0; texel < 16; texel++) {
    const position = load<u32>(POSITIONS + 4 * texel);
    indices = (indices >> 3) | ((<u64>(table >> (3 * position))) << 61);
    store<i32>(DECODED + 16 * texel + 4 * channel, load<i32>(PALETTE + 4 * position));
  }
  const zero = blockParams().least < 0 ? 127 : 0;
  store<u64>(block, indices);
  store<u8>(block, (steps === 7 ? high : low) - zero);
  store<u8>(block, (steps === 7 ? low : high) - zero, 1);
}
