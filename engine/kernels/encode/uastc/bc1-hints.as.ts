// A transcoder to BC1 may take a block's own endpoints and indices, or only its indices, or start from its texels.
// Each hint allows one of those short cuts, where that loses next to nothing.

import { clamp, lanesOf, sumOf } from '../../shared/lanes.as';
import { params, word } from '../../shared/memory.as';
import { add, and, divide, loadVec, mul, shr, splat, storeVec, sub, Vec, vec4 } from '../../shared/vector.as';
import { BC1_HINT_MARGIN, UastcParams } from '../../structs.as.generated';
import { DECODED } from '../block.as';
import { leastSquares, SOLVED } from '../lines/endpoints.as';
import { INDICES } from '../lines/indices.as';
import { OWN, SUMS } from '../lines/covariance.as';
import { moment, principalAxis } from '../lines/moments.as';
import { project, startIndices } from '../lines/starts.as';

// Of `INDICES`: their sum, that of their squares, and that of the texels weighted by them.
let sum: i32 = 0;
let squares: i32 = 0;
const WEIGHTED = memory.data(16, 16);

/** What the nearest codes of 5, 6 and 5 bits stand for. */
function nearest565(values: Vec): Vec {
  const codes = divide(add(mul(clamp(values, splat(0), splat(255)), vec4(31, 63, 31, 0)), splat(127)), 255);
  return shr(mul(codes, vec4(132, 65, 132, 0)), 4);
}

/** Nine times the squared error, for the indices that `fittedError` last saw. */
function bc1Error(firstValues: Vec, secondValues: Vec): i32 {
  const step = sub(nearest565(secondValues), nearest565(firstValues));
  const first = mul(nearest565(firstValues), splat(3));
  const ofFirst = sub(
    add(mul(first, splat(16)), mul(step, splat(2 * sum))),
    mul(moment(0xffff, SUMS), splat(6)),
  );
  const ofStep = sub(mul(step, splat(squares)), mul(loadVec(WEIGHTED), splat(6)));
  const errors = add(mul(moment(0xffff, OWN), splat(9)), add(mul(first, ofFirst), mul(step, ofStep)));
  return sumOf(and(errors, lanesOf(7)));
}

/** For `INDICES` from 0 to 3. */
function fittedError(): i32 {
  let weighted = splat(0);
  sum = squares = 0;
  for (let texel: u32 = 0; texel < 16; texel++) {
    const index = word(INDICES, texel);
    sum += index;
    squares += index * index;
    weighted = add(weighted, mul(loadVec(DECODED, texel), splat(index)));
  }
  storeVec(WEIGHTED, 0, weighted);
  leastSquares(16, 3, sum, squares, moment(0xffff, SUMS), weighted);
  return bc1Error(loadVec(SOLVED, 0), loadVec(SOLVED, 1));
}

/** The hint for the endpoints, below that for the indices. It is given the first subset's values and the first plane. */
export function bc1Hints(first: Vec, second: Vec, indices: usize, lastIndex: i32): u32 {
  project(0xffff, principalAxis(0xffff, lanesOf(7)));
  startIndices(0xffff, 3, changetype<UastcParams>(params).search.rough, 0);
  const afresh = fittedError();
  for (let row: u32 = 0; row < 4; row++)
    storeVec(INDICES, row, shr(add(mul(loadVec(indices, row), splat(3072 / lastIndex)), splat(512)), 10));
  const withIndices = fittedError();
  const allowed = afresh + (afresh >> 4) - <i32>BC1_HINT_MARGIN;
  return u32(bc1Error(first, second) <= allowed) + 2 * u32(withIndices <= allowed);
}
