// The twins of bc1.wgsl and bc3.wgsl, and of bc1-colors.wgsl, which they share.

import { lookUp, params, word } from '../../shared/memory.as';
import {
  add,
  and,
  divide,
  loadVec,
  or,
  shr,
  splat,
  storeVec,
  Vec,
  vec4,
  x,
  y,
  z,
} from '../../shared/vector.as';
import { Bc1Params, Bc3Params, ColorLimits, NO_KEY, NO_P_BITS } from '../../structs.as.generated';
import { encodeChannel } from '../bc4/bc4-search.as';
import { blockParams, DECODED, encodeBlocks, hasTexel, inside, TEXELS } from '../block.as';
import { fit, fitLine, resetFit, tryCodes } from '../lines/fit.as';
import { SUMS } from '../lines/covariance.as';
import { chooseIndices, INDICES } from '../lines/indices.as';
import { interpolate, line, setBits, setPalette, setSides, widened } from '../lines/line.as';
import { moment, setTexels } from '../lines/moments.as';

function tryFlatCodes(): void {
  const count = popcnt<i32>(line.texels);
  const mean = divide(add(moment(line.texels, SUMS), splat(count >> 1)), count);
  const at = add(mean, splat(256 * (line.lastIndex - 2)));
  const pairs = vec4(lookUp(x(at)), lookUp(y(at)) >> 16, lookUp(z(at)), 0);
  tryCodes(and(pairs, splat(255)), and(shr(pairs, 8), splat(255)));
}

function packedColor(codes: Vec): u32 {
  return (x(codes) << 11) | (y(codes) << 5) | z(codes);
}

function packColors(block: usize, one: Vec, other: Vec): void {
  // The order of the endpoints tells the two palettes apart. Where they are equal, every index is 0.
  const swap = packedColor(one) < packedColor(other) === (line.lastIndex === 3);
  const first = swap ? other : one;
  const second = swap ? one : other;
  chooseIndices(first, second);
  // The endpoints are stored as 0 and 1, and the entries between them after those.
  const order: u32 = line.lastIndex === 3 ? 0x78 : 0x18;
  let stored: u32 = 0;
  for (let texel: u32 = 0; texel < 16; texel++) {
    if (hasTexel(line.texels, texel)) {
      const index = word(INDICES, texel);
      stored |= ((order >> (2 * index)) & 3) << (2 * texel);
      storeVec(DECODED, texel, or(interpolate(widened(first), widened(second), index), vec4(0, 0, 0, 255)));
    } else if (hasTexel(inside, texel)) {
      stored |= 3 << (2 * texel);
      // A clear texel's colour does not count.
      storeVec(DECODED, texel, and(loadVec(TEXELS, texel), vec4(255, 255, 255, 0)));
    }
  }
  store<u32>(block, packedColor(first) | (packedColor(second) << 16));
  store<u32>(block, stored, 4);
}

/** The other texels are clear. `leastLast` is 2 where the format has a palette of three entries, and otherwise 3. */
function encodeColors(block: usize, texels: u32, leastLast: i32, limits: ColorLimits): void {
  setTexels(TEXELS);
  line.texels = texels;
  line.pBits = NO_P_BITS;
  setBits(7, 5, 6);
  setSides(0, 255, 0);
  let error = <i32>NO_KEY;
  let first = splat(0);
  let second = first;
  let last = 2;
  for (let tried = texels === inside ? 3 : 2; tried >= leastLast && texels !== 0; tried--) {
    setPalette(tried, 12);
    resetFit();
    tryFlatCodes();
    fitLine(tried === 2 && texels === inside ? limits.threeEntries : limits.fourEntries);
    if (fit.error >= error) continue;
    error = fit.error;
    first = fit.first;
    second = fit.second;
    last = tried;
  }
  setPalette(last, 12);
  packColors(block, first, second);
}

function encodeBc1Block(block: usize): void {
  let covered: u32 = 0;
  for (let texel: u32 = 0; texel < 16; texel++)
    covered |= u32(load<i32>(TEXELS + 16 * texel, 12) >= blockParams().alphaThreshold) << texel;
  encodeColors(block, covered & inside, 2, changetype<Bc1Params>(params).colors);
}

function encodeBc3Block(block: usize): void {
  encodeColors(block + 8, inside, 3, changetype<Bc3Params>(params).colors);
  encodeChannel(3, changetype<Bc3Params>(params).alpha, block);
}

export function encodeBc1(): void {
  encodeBlocks(8, encodeBc1Block);
}

export function encodeBc3(): void {
  encodeBlocks(16, encodeBc3Block);
}
