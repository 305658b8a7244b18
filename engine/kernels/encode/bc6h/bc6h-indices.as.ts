// BC6H's texels and their indices. Distances are taken from the middle of the block's range, in units that keep them
// within 12 bits. The axis and the partitions come from a copy that is cut to 8 bits.

import { choose, clamp, greatestOf, lanesOf, sumOf, sums } from '../../shared/lanes.as';
import { word } from '../../shared/memory.as';
import {
  add,
  and,
  dotHalves,
  greater,
  halvesXy,
  halvesZw,
  lesser,
  loadVec,
  mul,
  shl,
  shr,
  splat,
  storeVec,
  sub,
  Vec,
  vec4,
  x,
  y,
  z,
} from '../../shared/vector.as';
import { NO_KEY } from '../../structs.as.generated';
import { halfOf } from './bc6h-modes.as';
import { blockParams, hasTexel, inside, TEXELS } from '../block.as';
import { leastSquares, SOLVED } from '../lines/endpoints.as';
import { INDICES } from '../lines/indices.as';
import { bitLength } from '../lines/covariance.as';
import { setTexels } from '../lines/moments.as';

const MIDDLE = memory.data(16, 16);
const NARROW = memory.data(256, 16);
/** A vector for each texel. */
const OFFSETS = memory.data(256, 16);
/** The same, laid out as `ROWS`. */
const OFFSET_ROWS = memory.data(128, 16);
/** Of all entries so far, then of the lower half. */
const KEYS = memory.data(128, 16);

export let unitBits: i32 = 0;

function offsetOf(halves: Vec): Vec {
  return clamp(shr(sub(halves, loadVec(MIDDLE)), unitBits), splat(-4095), splat(4095));
}

export function loadHalves(): void {
  let low = loadVec(TEXELS);
  let high = low;
  for (let texel: u32 = 1; texel < 16; texel++) {
    low = lesser(low, loadVec(TEXELS, texel));
    high = greater(high, loadVec(TEXELS, texel));
  }
  const rangeBits = bitLength(greatestOf(sub(high, low)));
  storeVec(MIDDLE, 0, shr(add(low, high), 1));
  unitBits = max(rangeBits, 12) - 12;
  for (let texel: u32 = 0; texel < 16; texel++) {
    storeVec(NARROW, texel, shr(sub(loadVec(TEXELS, texel), low), max(rangeBits, 8) - 8));
    const offset = offsetOf(loadVec(TEXELS, texel));
    storeVec(OFFSETS, texel, offset);
    store<i32>(OFFSET_ROWS + 4 * texel, (x(offset) & 0xffff) | (y(offset) << 16));
    store<i32>(OFFSET_ROWS + 4 * texel, z(offset) & 0xffff, 64);
  }
  setTexels(NARROW);
}

function halvesWithinRange(offset: Vec): Vec {
  const scaled = shl(clamp(offset, splat(-8191), splat(8191)), unitBits);
  const halves = add(add(loadVec(MIDDLE), scaled), splat((1 << unitBits) >> 1));
  return and(clamp(halves, splat(blockParams().least), splat(blockParams().most)), vec4(-1, -1, -1, 0));
}

/** In 64ths. */
function weightOf(index: i32, lastIndex: i32): i32 {
  return (index * (lastIndex === 7 ? 2340 : 1092) + 128) >> 8;
}

/** Writes the two endpoints that suit `INDICES`, in the order that gives the anchor an index with no highest bit. */
export function fitHalves(subset: u32, lastIndex: i32, into: usize): void {
  let total = splat(0);
  let weighted = total;
  let sum = 0;
  let squares = 0;
  for (let left = subset & inside; left; left &= left - 1) {
    const weight = weightOf(word(INDICES, ctz(left)), lastIndex);
    total = add(total, loadVec(OFFSETS, ctz(left)));
    weighted = add(weighted, mul(loadVec(OFFSETS, ctz(left)), splat(weight)));
    sum += weight;
    squares += weight * weight;
  }
  leastSquares(popcnt(subset & inside), 64, sum, squares, total, weighted);
  const anchor = subset >> 16;
  const swap = hasTexel(inside, anchor) && 2 * <i32>word(INDICES, anchor) > lastIndex;
  storeVec(into, u32(swap), halvesWithinRange(loadVec(SOLVED, 0)));
  storeVec(into, u32(!swap), halvesWithinRange(loadVec(SOLVED, 1)));
}

/** Between unquantized endpoints. */
export function decodedHalves(first: Vec, second: Vec, lastIndex: i32, index: i32): Vec {
  const weight = splat(weightOf(index, lastIndex));
  return halfOf(add(first, shr(add(mul(sub(second, first), weight), splat(32)), 6)));
}

/** Writes the subset's `indices`, and returns their whole error. */
export function chooseHalfIndices(first: Vec, second: Vec, subset: u32, lastIndex: i32, indices: usize): i32 {
  for (let row: u32 = 0; row < 4; row++) storeVec(KEYS, row, splat(NO_KEY));
  for (let index = 0; index <= lastIndex; index++) {
    const entry = offsetOf(decodedHalves(first, second, lastIndex, index));
    const base = add(shl(sums(mul(entry, entry)), 4), splat(index));
    for (let row: u32 = 0; row < 4; row++) {
      const dots = add(
        dotHalves(loadVec(OFFSET_ROWS, row), halvesXy(entry)),
        dotHalves(loadVec(OFFSET_ROWS + 64, row), halvesZw(entry)),
      );
      const keys = lesser(loadVec(KEYS, row), sub(base, shl(dots, 5)));
      storeVec(KEYS, row, keys);
      if (index === lastIndex >> 1) storeVec(KEYS + 64, row, keys);
    }
  }
  let errors = splat(0);
  for (let row: u32 = 0; row < 4; row++) {
    const counted = lanesOf((subset & inside) >> (4 * row));
    const keys = choose(
      loadVec(KEYS, row),
      loadVec(KEYS + 64, row),
      lanesOf((1 << (subset >> 16)) >> (4 * row)),
    );
    const redGreen = loadVec(OFFSET_ROWS, row);
    const blue = loadVec(OFFSET_ROWS + 64, row);
    storeVec(indices, row, choose(loadVec(indices, row), and(keys, splat(15)), counted));
    errors = add(
      errors,
      and(add(shr(keys, 4), add(dotHalves(redGreen, redGreen), dotHalves(blue, blue))), counted),
    );
  }
  return sumOf(errors);
}
