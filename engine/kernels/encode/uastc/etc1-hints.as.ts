// A transcoder to ETC1 takes each subblock's mean as its colour, and chooses a texel's modifier by its luma. The hints
// are a bit for how the block is split, one for how the colours are coded, three for each subblock's table, and a bias
// for the colours. The four settings of the first two bits are ranked without a bias, and the best are tried with each.

import { choose, clamp, lanesOf, sumOf } from '../../shared/lanes.as';
import { lookUp, params, TABLE } from '../../shared/memory.as';
import {
  add,
  and,
  divide,
  dotHalves,
  isBelow,
  lesser,
  loadVec,
  mul,
  shl,
  shr,
  splat,
  sub,
  Vec,
  vec4,
  w,
  x,
  y,
  yzwx,
  z,
} from '../../shared/vector.as';
import { LUMA_WEIGHTS, NO_BIAS, NO_KEY, UastcParams } from '../../structs.as.generated';
import { DECODED } from '../block.as';
import { SUMS } from '../lines/covariance.as';
import { moment } from '../lines/moments.as';
import { clearRanking, keyAt, rank, RANKING_BYTES } from '../lines/ranking.as';

/** For each flip and subblock: two vectors of its texels' R, two of their G, of their B, and of their luma. */
const SUBBLOCKS = memory.data(4 * 128, 16);
const UNBIASED = memory.data(RANKING_BYTES, 16);

function options(): UastcParams {
  return changetype<UastcParams>(params);
}

function bytesOf(word: u32): Vec {
  return vec4(word & 255, (word >> 8) & 255, (word >> 16) & 255, 0);
}

function inRange(values: Vec): Vec {
  return clamp(values, splat(0), splat(255));
}

function largestCode(differential: u32): i32 {
  return 15 + 16 * differential;
}

function etc1Color(codes: Vec, differential: u32): Vec {
  return shr(mul(codes, splat(differential ? 33 : 68)), 2);
}

/** A code at either end of its range moves inwards by one as well, and one that would fall below 0 becomes 3. */
function biased(codes: Vec, largest: i32, bias: u32, subblock: u32): Vec {
  if (bias === NO_BIAS) return codes;
  const addends = sub(bytesOf(lookUp(options().biases + 2 * bias + subblock)), splat(2));
  const moved = add(clamp(codes, splat(1), splat(largest - 1)), addends);
  return choose(moved, splat(3), isBelow(moved, splat(0)));
}

function storeTexel(subblock: u32, place: u32, color: Vec): void {
  const at = SUBBLOCKS + 128 * subblock + 4 * place;
  store<i32>(at, x(color));
  store<i32>(at, y(color), 32);
  store<i32>(at, z(color), 64);
  store<i32>(at, sumOf(dotHalves(color, bytesOf(LUMA_WEIGHTS))), 96);
}

function splitBlock(): void {
  for (let texel: u32 = 0; texel < 16; texel++) {
    storeTexel((texel >> 1) & 1, 2 * (texel >> 2) + (texel & 1), loadVec(DECODED, texel));
    storeTexel(2 + (texel >> 3), texel & 7, loadVec(DECODED, texel));
  }
}

function weightedEntries(value: i32, modifiers: Vec, channel: u32): Vec {
  return dotHalves(inRange(add(splat(value), modifiers)), splat((LUMA_WEIGHTS >> (8 * channel)) & 255));
}

function squaredMisses(value: i32, modifiers: Vec, values: Vec): Vec {
  const misses = sub(inRange(add(splat(value), modifiers)), values);
  return mul(misses, misses);
}

/** For each texel, the lane of `values` that the first bound above twice its luma has. */
function chosenByLuma(values: Vec, bounds: Vec, lumas: Vec): Vec {
  const doubled = shl(lumas, 1);
  const lower = choose(splat(y(values)), splat(x(values)), isBelow(doubled, splat(x(bounds))));
  const upper = choose(splat(w(values)), splat(z(values)), isBelow(doubled, splat(z(bounds))));
  return choose(upper, lower, isBelow(doubled, splat(y(bounds))));
}

/** The eye sees luma most, so its error counts as much as those of R, G and B together. */
function subblockError(texels: usize, color: Vec, number: i32): i32 {
  const modifiers = loadVec(TABLE + 4 * options().etc1Modifiers, number);
  const lumas = add(
    add(weightedEntries(x(color), modifiers, 0), weightedEntries(y(color), modifiers, 1)),
    weightedEntries(z(color), modifiers, 2),
  );
  const bounds = add(lumas, yzwx(lumas));
  let errors = splat(0);
  let lumaErrors = errors;
  for (let row: u32 = 0; row < 2; row++) {
    const ownLumas = loadVec(texels, 6 + row);
    const chosen = inline.always(chosenByLuma(modifiers, bounds, ownLumas));
    const misses = shr(sub(inline.always(chosenByLuma(lumas, bounds, ownLumas)), ownLumas), 4);
    errors = add(errors, squaredMisses(x(color), chosen, loadVec(texels, row)));
    errors = add(errors, squaredMisses(y(color), chosen, loadVec(texels, 2 + row)));
    errors = add(errors, squaredMisses(z(color), chosen, loadVec(texels, 4 + row)));
    lumaErrors = add(lumaErrors, mul(misses, misses));
  }
  return sumOf(errors) + 3 * (sumOf(lumaErrors) >> 8);
}

/**
 * Gives each subblock its best table, of those within `reach` of the one that it has. Returns a key: the error, above
 * the hints without the bias.
 */
function withBestTables(given: i32, bias: u32, reach: i32): i32 {
  const flip = given & 1;
  const differential = (given >> 1) & 1;
  const largest = largestCode(differential);
  let key = given & 3;
  let codes = splat(0);
  for (let subblock = 0; subblock < 2; subblock++) {
    const mask = flip ? 0xff << (8 * subblock) : 0x3333 << (2 * subblock);
    const mean = divide(add(mul(moment(mask, SUMS), splat(largest)), splat(1020)), 2040);
    const own = biased(mean, largest, bias, subblock);
    codes = subblock && differential ? clamp(own, sub(codes, splat(4)), add(codes, splat(3))) : own;

    const texels = SUBBLOCKS + 128 * (2 * flip + subblock);
    const color = etc1Color(codes, differential);
    const place = 2 + 3 * subblock;
    const near = (given >> place) & 7;
    let least = <i32>NO_KEY;
    for (let number = max(near - reach, 0); number <= min(near + reach, 7); number++)
      least = min(least, (inline.always(subblockError(texels, color, number)) << 8) | (number << place));
    key += least;
  }
  return key;
}

export function etc1Hints(hasBias: bool): u32 {
  splitBlock();
  clearRanking(UNBIASED);
  for (let setting = 0; setting < 4; setting++) rank(UNBIASED, withBestTables(setting, NO_BIAS, 7));
  let hints = keyAt(UNBIASED, 0) & 255;
  let least = <i32>NO_KEY;
  for (let turn: u32 = 0; hasBias && turn < NO_BIAS * options().etc1Finalists; turn++) {
    const bias = turn % NO_BIAS;
    const key = withBestTables(keyAt(UNBIASED, turn / NO_BIAS), bias, 1);
    if (key >= least) continue;
    least = key;
    hints = (key & 255) | (bias << 8);
  }
  return hints;
}

/**
 * Hints that keep as much of `given` as pays: all of it, its tables and bias, its bias, or nothing. Each step down that
 * list changes about a byte more, which costs `price` in the error.
 */
export function etc1HintsLike(given: u32, hasBias: bool, price: i32): u32 {
  const fresh = etc1Hints(hasBias);
  const bias = hasBias ? given >> 8 : NO_BIAS;
  let hints = fresh;
  let least = (withBestTables(fresh, hasBias ? fresh >> 8 : NO_BIAS, 0) >> 8) + 3 * price;
  for (let turn: u32 = 0; turn < 8; turn++) {
    const newTables = turn >= 4;
    const key = withBestTables(given ^ (turn & 3), bias, newTables ? 7 : 0);
    const cost = (key >> 8) + price * (i32(turn > 0) + i32(newTables));
    if (cost >= least) continue;
    least = cost;
    hints = (key & 255) | (given & ~255);
  }
  return hints;
}

/** A flat block stores all of ETC1: how the colour is coded, the table, a modifier by its rank, and the codes. */
export function flatEtc1Hints(color: Vec): u32 {
  let least = <i32>NO_KEY;
  let best: u32 = 0;
  for (let choice: u32 = 0; choice < 64 && least > 0; choice++) {
    const differential = choice & 1;
    const largest = splat(largestCode(differential));
    const modifier = splat(lookUp(options().etc1Modifiers + 4 * ((choice >> 1) & 7) + (choice >> 4)));
    const below = divide(mul(inRange(sub(color, modifier)), largest), 255);
    let keys = splat(NO_KEY);
    for (let above = 0; above < 2; above++) {
      const codes = lesser(add(below, splat(above)), largest);
      const miss = sub(inRange(add(etc1Color(codes, differential), modifier)), color);
      keys = lesser(keys, add(shl(mul(miss, miss), 5), codes));
    }
    const error = sumOf(and(shr(keys, 5), lanesOf(7)));
    if (error >= least) continue;
    least = error;
    best = choice | sumOf(mul(and(keys, splat(31)), vec4(1 << 6, 1 << 11, 1 << 16, 0)));
  }
  return best;
}
