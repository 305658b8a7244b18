// A candidate's weights, and its error.

import { choose, sumOf } from '../../shared/lanes.as';
import { lookUp, word } from '../../shared/memory.as';
import {
  add,
  and,
  dotHalves,
  loadVec,
  mul,
  or,
  shl,
  shr,
  splat,
  storeVec,
  sub,
  Vec,
  vec4,
  w,
} from '../../shared/vector.as';
import { ASTC_PENALTY, MOST_BLOCK_TEXELS, NO_KEY, OUTSIDE, TO_POINTS } from '../../structs.as.generated';
import { TEXELS } from '../block.as';
import {
  alphaOf,
  candidate,
  channelsOf,
  ENDS,
  hasSides,
  highLeast,
  isHigh,
  lowMost,
  planeCount,
  pointCount,
  subsetOf,
  texelCount,
  weightAt,
  WEIGHTS,
  width,
} from './candidate.as';
import { FILTERED, fitGrid, idealOf } from './ideal.as';
import { gridOf, options, tables, weightQuantizer, weightRangeOf } from './tables.as';

/** A vector for each texel: each channel's weight in sixteenths, plus 8 for rounding. */
export const INFILLED = memory.data(16 * MOST_BLOCK_TEXELS, 16);
/** A vector for each texel. A lane's halves give 64 times a channel's error: what a weight adds, and its value at 0. */
const ERROR_LINES = memory.data(16 * MOST_BLOCK_TEXELS, 16);

/** Where its list starts in the table. */
function sharesOf(point: u32): u32 {
  const shares = gridOf(candidate.mode).shares;
  return shares + lookUp(shares + point);
}

function moveWeights(point: u32, by: Vec): void {
  for (let at = sharesOf(point), end = sharesOf(point + 1); at < end; at++) {
    const texel = lookUp(at) >> 8;
    storeVec(INFILLED, texel, add(loadVec(INFILLED, texel), mul(splat(lookUp(at) & 255), by)));
  }
}

export function infill(): void {
  const planes = planeCount();
  const lone = channelsOf(1);
  for (let texel: u32 = 0; texel < texelCount; texel++) storeVec(INFILLED, texel, splat(8));
  for (let point: u32 = 0, points = pointCount(); point < points; point++) {
    const at = planes * point;
    inline.always(moveWeights(point, choose(splat(weightAt(at)), splat(weightAt(at + planes - 1)), lone)));
  }
}

export function infillIdeal(): void {
  const lone = channelsOf(1);
  for (let texel: u32 = 0; texel < texelCount; texel++) {
    const weights = choose(splat(word(idealOf(0), texel)), splat(word(idealOf(1), texel)), lone);
    storeVec(INFILLED, texel, add(weights, splat(8)));
  }
}

/** Rounds the grid that fits best. Its outermost weights lie `inset` sixteenths of a step beyond the line's ends. */
export function startWeights(inset: i32): void {
  const grid = gridOf(candidate.mode);
  const quantizer = weightQuantizer(candidate.mode);
  const planes = planeCount();
  // In quarters of a weight.
  const beyond = (16 * inset) / (tables().ranges[weightRangeOf(candidate.mode)].levels - 1);
  for (let plane: u32 = 0; plane < planes; plane++) {
    fitGrid(plane, grid, TO_POINTS);
    let low = <i32>NO_KEY;
    let high = -low;
    let points: u32 = 0;
    // This also closes the gaps between the grid's rows.
    for (let y: u32 = 0; y < grid.size.y; y++) {
      for (let x: u32 = 0; x < grid.size.x; x++) {
        const value = <i32>word(FILTERED, y * width + x);
        store<i32>(FILTERED + 4 * points++, value);
        low = min(low, value);
        high = max(high, value);
      }
    }
    const scale = ((256 + 2 * beyond) << 16) / max(high - low, 1);
    for (let point: u32 = 0; point < points; point++) {
      const wanted = min(max((((<i32>word(FILTERED, point) - low) * scale + 0x8000) >> 16) - beyond, 0), 256);
      const around = <i32>lookUp(quantizer + (wanted >> 2));
      const below = around & 255;
      const above = (around >> 8) & 255;
      store<u8>(WEIGHTS + planes * point + plane, select(above, below, wanted > 2 * (below + above)));
    }
  }
  infill();
}

/** An alpha keeps its side before rounding, so it does on every decoder. */
function penaltyAt(texel: u32, scaledErrors: Vec): Vec {
  const mixed = w(scaledErrors) - options().rounding.w + 64 * alphaOf(texel);
  const wrong = isHigh(texel) ? mixed < 64 * highLeast : mixed > 64 * lowMost;
  return vec4(0, 0, 0, wrong && subsetOf(texel) !== OUTSIDE ? ASTC_PENALTY : 0);
}

function texelErrors(texel: u32, sixteenths: Vec, sides: bool): Vec {
  const scaled = dotHalves(loadVec(ERROR_LINES, texel), or(shr(sixteenths, 4), splat(1 << 16)));
  const squares = mul(shr(scaled, 6), shr(scaled, 6));
  return sides ? add(squares, penaltyAt(texel, scaled)) : squares;
}

export function blockError(): i32 {
  const rounding = loadVec(changetype<usize>(options().rounding));
  let sum = splat(0);
  for (let texel: u32 = 0; texel < texelCount; texel++) {
    const subset = subsetOf(texel);
    const first = loadVec(ENDS, 2 * subset);
    const slope = and(sub(loadVec(ENDS, 2 * subset + 1), first), splat(0xffff));
    const atZero = add(shl(sub(first, loadVec(TEXELS, texel)), 6), rounding);
    storeVec(ERROR_LINES, texel, subset === OUTSIDE ? splat(0) : or(slope, shl(atZero, 16)));
    sum = add(sum, inline.always(texelErrors(texel, loadVec(INFILLED, texel), hasSides)));
  }
  return sumOf(sum);
}

function improvePlane(plane: u32, sides: bool): i32 {
  const quantizer = weightQuantizer(candidate.mode);
  const channels = channelsOf(plane);
  const planes = planeCount();
  let gained = 0;
  for (let point: u32 = 0, points = pointCount(); point < points; point++) {
    const weight = weightAt(planes * point + plane);
    const down = <i32>(lookUp(quantizer + max(weight - 1, 0)) & 255);
    const up = <i32>((lookUp(quantizer + weight) >> 8) & 255);
    const downs = and(splat(down - weight), channels);
    const ups = and(splat(up - weight), channels);
    let gainsDown = splat(0);
    let gainsUp = gainsDown;
    for (let at = sharesOf(point), end = sharesOf(point + 1); at < end; at++) {
      const texel = lookUp(at) >> 8;
      const share = splat(lookUp(at) & 255);
      const now = loadVec(INFILLED, texel);
      const errors = inline.always(texelErrors(texel, now, sides));
      gainsDown = add(
        gainsDown,
        sub(errors, inline.always(texelErrors(texel, add(now, mul(share, downs)), sides))),
      );
      gainsUp = add(
        gainsUp,
        sub(errors, inline.always(texelErrors(texel, add(now, mul(share, ups)), sides))),
      );
    }
    const gainDown = sumOf(gainsDown);
    const gain = max(gainDown, sumOf(gainsUp));
    if (gain <= 0) continue;
    gained += gain;
    store<u8>(WEIGHTS + planes * point + plane, gain === gainDown ? down : up);
    inline.always(moveWeights(point, gain === gainDown ? downs : ups));
  }
  return gained;
}

/** Moves each weight a step down or up where that helps, and returns what the error loses. It follows `blockError`. */
export function improveWeights(): i32 {
  let gained = 0;
  for (let plane: u32 = 0; plane < planeCount(); plane++)
    gained += hasSides ? improvePlane(plane, true) : inline.always(improvePlane(plane, false));
  return gained;
}
