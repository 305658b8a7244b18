// The twin of eac.wgsl.

import { clamp, leastOf } from '../../shared/lanes.as';
import { lookUp, TABLE, word } from '../../shared/memory.as';
import {
  add,
  and,
  dotHalves,
  isBelow,
  lesser,
  loadVec,
  magnitude,
  mul,
  shl,
  splat,
  storeVec,
  sub,
  Vec,
  vec4,
  xor,
} from '../../shared/vector.as';
import { CROSSING_ERROR, EAC_ROWS, EacLimits } from '../../structs.as.generated';
import { blockParams, DECODED, forgetAllVectors, inside, TEXELS } from '../block.as';

const CODES = memory.data(64, 16);
const ENTRIES = memory.data(32, 16);
let scale: i32 = 1;

function setEntries(setting: i32): void {
  forgetAllVectors();
  const step = splat(max(((setting >> 4) & 15) * scale, 1));
  const base = splat((setting >> 8) * scale + (scale >> 1));
  for (let half: u32 = 0; half < 2; half++) {
    const modifiers = loadVec(TABLE + 4 * EAC_ROWS, 2 * (setting & 15) + half);
    storeVec(ENTRIES, half, clamp(add(base, mul(step, modifiers)), splat(0), splat(256 * scale - 1)));
  }
}

function errorsOf(entries: Vec, code: i32, threshold: i32): Vec {
  const distances = magnitude(sub(entries, splat(code)));
  const squares = dotHalves(distances, distances);
  if (threshold === 0) return squares;
  const crosses = xor(isBelow(entries, splat(threshold)), splat(-i32(code < threshold)));
  return add(squares, and(crosses, splat(CROSSING_ERROR)));
}

/** The error of the nearest entry, above its index. */
function nearest(texel: u32): i32 {
  const code = <i32>word(CODES, texel);
  const threshold = blockParams().alphaThreshold;
  const lower = add(shl(errorsOf(loadVec(ENTRIES, 0), code, threshold), 3), vec4(0, 1, 2, 3));
  return leastOf(
    lesser(lower, add(shl(errorsOf(loadVec(ENTRIES, 1), code, threshold), 3), vec4(4, 5, 6, 7))),
  );
}

function bestSetting(least: i32, most: i32, limits: EacLimits): i32 {
  let best = 0;
  let bestError = i32.MAX_VALUE;
  for (let row = 0; row < 16 && bestError > 0; row++) {
    const span = 2 * <i32>lookUp(EAC_ROWS + 8 * row + 7) + 1;
    const fitting = min((most - least) / (span * scale), 14);
    const last = min(fitting + 1 + limits.multipliers, 15);
    for (
      let multiplier = max(fitting - limits.multipliers, i32(scale === 1));
      multiplier <= last;
      multiplier++
    ) {
      const middle = (least + most + max(multiplier * scale, 1)) / (2 * scale);
      for (let offset = -limits.bases; offset <= limits.bases; offset++) {
        const setting =
          256 * min(max(middle + offset * (1 + multiplier / 4), 0), 255) + 16 * multiplier + row;
        setEntries(setting);
        let error = 0;
        for (let rest = inside; rest !== 0 && error < bestError; rest &= rest - 1)
          error += nearest(ctz(rest)) >> 3;
        if (error >= bestError) continue;
        best = setting;
        bestError = error;
      }
    }
  }
  return best;
}

/** It fills that channel of `DECODED`. */
export function encodeEac(channel: u32, limits: EacLimits): u64 {
  scale = channel === 3 ? 1 : 8;
  const one = blockParams().most;
  let least = i32.MAX_VALUE;
  let most = 0;
  for (let texel: u32 = 0; texel < 16; texel++) {
    const code = (<i32>word(TEXELS, 4 * texel + channel) * (256 * scale - 1) + one / 2) / one;
    store<i32>(CODES + 4 * texel, code);
    least = min(least, code);
    most = max(most, code);
  }
  let bits = <u64>bestSetting(least, most, limits);
  setEntries(<i32>bits);
  for (let place: u32 = 0; place < 16; place++) {
    const texel = 4 * (place & 3) + (place >> 2);
    const index = <u32>nearest(texel) & 7;
    const code = word(ENTRIES, index);
    store<u32>(DECODED + 16 * texel + 4 * channel, scale === 1 ? code : (code << 5) | (code >> 6));
    bits = (bits << 3) | index;
  }
  return bits;
}
