// The endpoints that suit a candidate's weights. astc-endpoints.wgsl explains the terms.

import { choose, clamp, lanesOf, sumOf } from '../../shared/lanes.as';
import {
  add,
  and,
  divide,
  dotHalves,
  greater,
  isBelow,
  lesser,
  loadVec,
  mul,
  quotients,
  shl,
  shr,
  splat,
  storeVec,
  sub,
  Vec,
  vec4,
  w,
  x,
  y,
  z,
} from '../../shared/vector.as';
import {
  BASE_QUANTIZER,
  DIRECT_ENDS,
  GREY_ENDS,
  NO_KEY,
  OFFSET_ENDS,
  OFFSET_QUANTIZER,
  SCALED_ENDS,
} from '../../structs.as.generated';
import { TEXELS } from '../block.as';
import { SUMS } from '../lines/covariance.as';
import {
  candidate,
  ENDS,
  hasSides,
  highLeast,
  lowMost,
  opaque,
  STORED,
  subsetOf,
  texelCount,
} from './candidate.as';
import { countOf, momentOf } from './layouts.as';
import { endpointQuantizer, levelsOf, lookUpEach, tables } from './tables.as';
import { INFILLED } from './weights.as';

// An aim is five vectors.
const A = 0;
const B = 1;
const AA = 2;
const AB = 3;
const BB = 4;
const AIM_BYTES = 80;

const AIMS = memory.data(3 * AIM_BYTES, 16);
const STORED_AIM = memory.data(AIM_BYTES, 16);
/** The two vectors that `quantize` chose. */
const PAIR = memory.data(32, 16);

function setAim(aim: usize, a: Vec, b: Vec, aa: Vec, ab: Vec, bb: Vec): void {
  storeVec(aim, A, a);
  storeVec(aim, B, b);
  storeVec(aim, AA, aa);
  storeVec(aim, AB, ab);
  storeVec(aim, BB, bb);
}

function inRange(quarters: Vec): Vec {
  return clamp(quarters, splat(0), splat(1020));
}

function rgbSum(values: Vec): i32 {
  return x(values) + y(values) + z(values);
}

function withAlpha(color: Vec, alpha: Vec): Vec {
  return choose(color, alpha, vec4(0, 0, 0, -1));
}

export function aimEndpoints(subset: u32): void {
  let sum = splat(0);
  let squares = sum;
  let weighted = sum;
  for (let texel: u32 = 0; texel < texelCount; texel++) {
    const weights = and(shr(loadVec(INFILLED, texel), 4), splat(-i32(subsetOf(texel) === subset)));
    sum = add(sum, weights);
    squares = add(squares, dotHalves(weights, weights));
    weighted = add(weighted, dotHalves(weights, loadVec(TEXELS, texel)));
  }
  const count = max(countOf(subset), 1);
  const total = momentOf(subset, SUMS);
  const variance = greater(sub(squares, divide(mul(sum, sum), count)), splat(1));
  const covariance = sub(weighted, divide(mul(sum, total), count));
  const slope = clamp(quotients(shl(covariance, 8), variance), splat(-2048), splat(2048));
  const a = divide(add(sub(shl(total, 8), mul(slope, sum)), splat(32 * count)), 64 * count);
  const b = add(a, slope);
  const bb = add(divide(squares, 4 * count), splat(1));
  const ab = greater(sub(divide(shl(sum, 4), count), bb), splat(0));
  const aa = greater(sub(splat(1024), add(bb, shl(ab, 1))), splat(1));
  // Where one end is out of range, the other makes up for it.
  const first = inRange(add(a, quotients(mul(ab, sub(b, inRange(b))), aa)));
  const second = inRange(add(b, quotients(mul(ab, sub(a, inRange(a))), bb)));
  setAim(AIMS + AIM_BYTES * subset, first, second, aa, ab, bb);
}

function costsOf(aim: usize, first: Vec, second: Vec): Vec {
  const a = clamp(sub(shl(first, 2), loadVec(aim, A)), splat(-255), splat(255));
  const b = clamp(sub(shl(second, 2), loadVec(aim, B)), splat(-255), splat(255));
  const ofA = add(mul(a, loadVec(aim, AA)), shl(mul(b, loadVec(aim, AB)), 1));
  return add(mul(a, ofA), mul(mul(b, b), loadVec(aim, BB)));
}

/** A quantizer's words for the first values. */
export function firstWords(first: Vec): Vec {
  const bases = candidate.endpointMode === OFFSET_ENDS ? BASE_QUANTIZER : 0;
  return lookUpEach(endpointQuantizer(candidate.endpointRange) + bases, first);
}

/** Its words for the second values, given the first. An offset is from −32 to 31. */
export function secondWords(first: Vec, second: Vec): Vec {
  const quantizer = endpointQuantizer(candidate.endpointRange);
  if (candidate.endpointMode !== OFFSET_ENDS) return lookUpEach(quantizer, second);
  const offsets = clamp(add(sub(second, first), splat(32)), splat(0), splat(63));
  return lookUpEach(quantizer + OFFSET_QUANTIZER, add(shl(shr(first, 7), 6), offsets));
}

/** Writes the best of the levels around `STORED_AIM`, for each channel. */
function quantize(): void {
  const firsts = inline.always(firstWords(shr(inRange(loadVec(STORED_AIM, A)), 2)));
  let least = splat(NO_KEY);
  let bestFirst = least;
  let bestSecond = least;
  for (let firstAbove = 0; firstAbove < 2; firstAbove++) {
    const first = levelsOf(firsts, firstAbove === 1);
    const seconds = inline.always(secondWords(first, shr(inRange(loadVec(STORED_AIM, B)), 2)));
    const base = candidate.endpointMode === OFFSET_ENDS ? sub(first, splat(32)) : splat(0);
    for (let secondAbove = 0; secondAbove < 2; secondAbove++) {
      const second = add(base, levelsOf(seconds, secondAbove === 1));
      const costs = inline.always(costsOf(STORED_AIM, first, second));
      bestFirst = choose(bestFirst, first, isBelow(costs, least));
      bestSecond = choose(bestSecond, second, isBelow(costs, least));
      least = lesser(least, costs);
    }
  }
  storeVec(PAIR, 0, bestFirst);
  storeVec(PAIR, 1, bestSecond);
}

function endpointStep(): i32 {
  return tables().ranges[candidate.endpointRange].step;
}

/** An end's alpha keeps half a step from the other side. */
function onItsSide(end: Vec): Vec {
  if (!hasSides) return end;
  const margin = endpointStep() / 2 + 4;
  const high = w(end) > 2 * (lowMost + highLeast);
  return withAlpha(
    end,
    inRange(splat(high ? max(w(end), 4 * highLeast + margin) : min(w(end), 4 * lowMost - margin))),
  );
}

/** The first value is a scale, which is rounded down or up, and the second the colour that suits it. */
function aimScaled(a: Vec, b: Vec, aa: Vec, ab: Vec, bb: Vec, above: bool): void {
  const scale = levelsOf(firstWords(splat(min((256 * (rgbSum(a) + 6)) / max(rgbSum(b), 1), 255))), above);
  const ofA = add(shr(mul(aa, scale), 8), ab);
  const ofB = add(shr(mul(ab, scale), 8), bb);
  const color = quotients(add(mul(ofA, add(a, splat(2))), mul(ofB, b)), add(shr(mul(ofA, scale), 8), ofB));
  const first = withAlpha(shl(scale, 2), a);
  setAim(STORED_AIM, first, withAlpha(color, b), withAlpha(splat(1024), aa), withAlpha(splat(0), ab), bb);
}

function contracted(values: Vec): Vec {
  return choose(values, shr(add(values, splat(z(values))), 1), lanesOf(3));
}

function expanded(quarters: Vec, blue: i32): Vec {
  return choose(quarters, sub(shl(quarters, 1), splat(4 * blue - 2)), lanesOf(3));
}

function isContracted(): bool {
  return candidate.endpointMode >= DIRECT_ENDS && rgbSum(loadVec(PAIR, 0)) > rgbSum(loadVec(PAIR, 1));
}

/** What the stored values should be. Each mode but grey has two ways, and the second follows from the first's `PAIR`. */
function aimStored(aim: usize, secondWay: bool, apart: i32): void {
  const a = onItsSide(loadVec(aim, A));
  const b = onItsSide(loadVec(aim, B));
  const aa = loadVec(aim, AA);
  const ab = loadVec(aim, AB);
  const bb = loadVec(aim, BB);
  const push = vec4(apart, apart, apart, 0);
  if (candidate.endpointMode === GREY_ENDS)
    setAim(STORED_AIM, withAlpha(splat(rgbSum(a) / 3), a), withAlpha(splat(rgbSum(b) / 3), b), aa, ab, bb);
  else if (candidate.endpointMode === SCALED_ENDS) aimScaled(a, b, aa, ab, bb, secondWay);
  else if (secondWay)
    setAim(STORED_AIM, expanded(b, z(loadVec(PAIR, 1))), expanded(a, z(loadVec(PAIR, 0))), bb, ab, aa);
  else setAim(STORED_AIM, sub(a, push), add(b, push), aa, ab, bb);
}

/** What one end of `PAIR` decodes to. */
function decodedEnd(end: u32): Vec {
  let values = loadVec(PAIR, end);
  if (candidate.endpointMode === GREY_ENDS) values = withAlpha(splat(x(values)), values);
  else if (isContracted()) values = contracted(loadVec(PAIR, 1 - end));
  else if (candidate.endpointMode === SCALED_ENDS && end === 0)
    values = withAlpha(shr(mul(splat(x(values)), loadVec(PAIR, 1)), 8), values);
  return clamp(values, vec4(0, 0, 0, opaque ? 255 : 0), splat(255));
}

/** Keeps the better of the mode's ways. Ends that come out in the wrong order for the first are pushed apart. */
export function quantizeEndpoints(subset: u32): void {
  const aim = AIMS + AIM_BYTES * subset;
  let least = <i32>NO_KEY;
  for (let way: u32 = 0, apart = 0; way <= min(candidate.endpointMode, 1);) {
    aimStored(aim, way === 1, apart);
    quantize();
    if (way === 0 && isContracted()) {
      apart += 1 + apart / 2 + endpointStep() / 8;
      continue;
    }
    const first = decodedEnd(0);
    const second = decodedEnd(1);
    const cost = sumOf(costsOf(aim, first, second));
    if (cost < least && (way === 0 || candidate.endpointMode === SCALED_ENDS || isContracted())) {
      least = cost;
      storeVec(ENDS, 2 * subset, first);
      storeVec(ENDS, 2 * subset + 1, second);
      storeVec(STORED, 2 * subset, loadVec(PAIR, 0));
      storeVec(STORED, 2 * subset + 1, loadVec(PAIR, 1));
    }
    way++;
  }
}
