// The moments of any set of a 4×4 block's texels.

import { add, loadVec, mul, storeVec, Vec, w, x, y, yzwx, z, zwxy } from '../../shared/vector.as';
import { ACROSS, axisOfCovariance, errorOfCovariance, NEXT, OWN, setCovariance, SUMS } from './covariance.as';

/** A vector for each row, with R and G in the halves of a texel's lane; then the same with B and A. */
export const ROWS = memory.data(128, 16);

/** The moments of each of the 16 sets of each row's texels. */
const ROW_MOMENTS = memory.data(4 * 16 * 64, 16);

/** Takes a block: a vector of codes for each texel. */
export function setTexels(texels: usize): void {
  for (let texel: u32 = 0; texel < 16; texel++) {
    const codes = loadVec(texels, texel);
    store<i32>(ROWS + 4 * texel, x(codes) | (y(codes) << 16));
    store<i32>(ROWS + 4 * texel, z(codes) | (w(codes) << 16), 64);
    const own = mul(codes, codes);
    const next = mul(codes, yzwx(codes));
    const across = mul(codes, zwxy(codes));
    const row = ROW_MOMENTS + 1024 * (texel >> 2);
    const bytes: usize = 64 << (texel & 3);
    for (let without = row; without < row + bytes; without += 64) {
      storeVec(without + bytes, SUMS, add(loadVec(without, SUMS), codes));
      storeVec(without + bytes, OWN, add(loadVec(without, OWN), own));
      storeVec(without + bytes, NEXT, add(loadVec(without, NEXT), next));
      storeVec(without + bytes, ACROSS, add(loadVec(without, ACROSS), across));
    }
  }
}

/** One of the four vectors, for the texels of a mask. */
export function moment(mask: u32, which: u32): Vec {
  const first = ROW_MOMENTS + 16 * which;
  return add(
    add(loadVec(first + ((mask << 6) & 0x3c0)), loadVec(first + 1024 + ((mask << 2) & 0x3c0))),
    add(loadVec(first + 2048 + ((mask >> 2) & 0x3c0)), loadVec(first + 3072 + ((mask >> 6) & 0x3c0))),
  );
}

function covariance(mask: u32, channels: Vec): void {
  const sums = inline.always(moment(mask, SUMS));
  const own = inline.always(moment(mask, OWN));
  const next = inline.always(moment(mask, NEXT));
  const across = inline.always(moment(mask, ACROSS));
  inline.always(setCovariance(popcnt(mask), sums, own, next, across, channels));
}

export function principalAxis(mask: u32, channels: Vec): Vec {
  inline.always(covariance(mask, channels));
  return inline.always(axisOfCovariance());
}

export function estimatedError(mask: u32, channels: Vec, indexBits: u32): i32 {
  inline.always(covariance(mask, channels));
  return inline.always(errorOfCovariance(popcnt(mask), indexBits));
}
