// The endpoints' codes that suit given indices, by least squares. endpoints.wgsl explains the terms.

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
  shl,
  shr,
  splat,
  storeVec,
  sub,
  Vec,
  vec4,
  w,
  x,
  xor,
  y,
  zwxy,
} from '../../shared/vector.as';
import { NO_KEY, NO_P_BITS, SHARED_P_BIT } from '../../structs.as.generated';
import { INDICES } from './indices.as';
import { codesBelow, line, widened } from './line.as';
import { ROWS } from './moments.as';

/** The two endpoints that `leastSquares` found, and then the codes that `fitEndpoints` made of them. */
export const SOLVED = memory.data(32, 16);

/** `sum` and `squares` are of the indices. Where all texels have one index, both ends are their mean. */
export function leastSquares(count: i32, last: i32, sum: i32, squares: i32, total: Vec, weighted: Vec): void {
  const determinant = count * squares - sum * sum;
  const first = determinant > 0 ? sub(mul(total, splat(squares)), mul(weighted, splat(sum))) : total;
  const second = add(first, sub(mul(weighted, splat(last * count)), mul(total, splat(last * sum))));
  const divisor = determinant > 0 ? determinant : count;
  storeVec(SOLVED, 0, divide(first, divisor));
  storeVec(SOLVED, 1, divide(second, divisor));
}

function lowerCodes(below: Vec, pBit: Vec, parity: Vec): Vec {
  return lesser(greater(sub(below, and(xor(below, pBit), parity)), pBit), line.largestCodes);
}

function upperCodes(lower: Vec, pBit: Vec, parity: Vec): Vec {
  return greater(lesser(add(add(lower, splat(1)), parity), add(sub(line.largestCodes, parity), pBit)), lower);
}

/** The sum of the lanes' low halves and that of their high halves, twice over. All four would pass 16 bits. */
function sumsOfHalves(a: Vec): Vec {
  const pairs = add(a, zwxy(a));
  const low = (x(pairs) & 0xffff) + (y(pairs) & 0xffff);
  const high = (x(pairs) >>> 16) + (y(pairs) >>> 16);
  return vec4(low, high, low, high);
}

/** `total` is the sum of the line's texels, in its channels, and `totalSquares` that of their squares. */
export function fitEndpoints(total: Vec, totalSquares: Vec): void {
  let redGreen = splat(0);
  let blueAlpha = redGreen;
  let own = redGreen;
  for (let row: u32 = 0; row < 4; row++) {
    const indices = and(loadVec(INDICES, row), lanesOf(line.texels >> (4 * row)));
    redGreen = add(redGreen, mul(indices, loadVec(ROWS, row)));
    blueAlpha = add(blueAlpha, mul(indices, loadVec(ROWS + 64, row)));
    own = add(own, add(indices, shl(dotHalves(indices, indices), 16)));
  }
  const weighted = and(
    choose(sumsOfHalves(redGreen), sumsOfHalves(blueAlpha), lanesOf(12)),
    isBelow(splat(0), line.largestCodes),
  );
  const count = popcnt<i32>(line.texels);
  const last = line.lastIndex;
  const sum = sumOf(own) & 0xffff;
  const squares = sumOf(own) >> 16;

  leastSquares(count, last, sum, squares, total, weighted);
  const first = codesBelow(clamp(loadVec(SOLVED, 0), splat(0), splat(255)));
  const second = codesBelow(clamp(loadVec(SOLVED, 1), splat(0), splat(255)));

  const aa = splat(4 * (last * (last * count - 2 * sum) + squares));
  const ab = splat(8 * (last * sum - squares));
  const bb = splat(4 * squares);
  const bx = mul(weighted, splat(8 * last));
  const ax = sub(mul(total, splat(8 * last * last)), bx);
  const xx = mul(totalSquares, splat(4 * last * last));

  const exact = line.highLeast === 255 && line.pBits !== NO_P_BITS;
  const exactPBits = i32(2 * w(first) > w(line.largestCodes)) + 2 * i32(2 * w(second) > w(line.largestCodes));
  const lastPBits = exact ? exactPBits : line.pBits === NO_P_BITS ? 0 : 3;
  const parity = splat(i32(line.pBits !== NO_P_BITS));
  let least = <i32>NO_KEY;
  for (let p = exact ? exactPBits : 0; p <= lastPBits; p += line.pBits === SHARED_P_BIT ? 3 : 1) {
    const firstLower = lowerCodes(first, splat(p & 1), parity);
    const firstUpper = upperCodes(firstLower, splat(p & 1), parity);
    const secondLower = lowerCodes(second, splat(p >> 1), parity);
    const secondUpper = upperCodes(secondLower, splat(p >> 1), parity);
    const a0 = widened(firstLower);
    const a1 = widened(firstUpper);
    const b0 = widened(secondLower);
    const b1 = widened(secondUpper);
    const ofA0 = mul(a0, sub(mul(aa, a0), ax));
    const ofA1 = add(mul(a1, sub(mul(aa, a1), ax)), splat(1));
    const ofB0 = add(xx, mul(b0, sub(mul(bb, b0), bx)));
    const ofB1 = add(xx, add(mul(b1, sub(mul(bb, b1), bx)), splat(2)));
    const keys = lesser(
      lesser(add(add(ofA0, ofB0), mul(a0, mul(ab, b0))), add(add(ofA1, ofB0), mul(a1, mul(ab, b0)))),
      lesser(add(add(ofA0, ofB1), mul(a0, mul(ab, b1))), add(add(ofA1, ofB1), mul(a1, mul(ab, b1)))),
    );
    const error = sumOf(shr(keys, 2));
    if (error >= least) continue;
    least = error;
    storeVec(SOLVED, 0, choose(firstLower, firstUpper, shr(shl(keys, 31), 31)));
    storeVec(SOLVED, 1, choose(secondLower, secondUpper, shr(shl(keys, 30), 31)));
  }
}
