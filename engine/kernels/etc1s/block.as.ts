// The errors of one block of ETC1S. They leave out the squares of the texels' own codes, which no choice changes.

import { clamp, leastOf } from '../shared/lanes.as';
import { lookUp, word } from '../shared/memory.as';
import { add, dotHalves, forgetVectors, loadVec, mul, shl, splat, storeVec, vec4 } from '../shared/vector.as';
import { FREE, MODIFIERS, TEXELS } from './tables.as';

/** For each texel, its error at each rank. */
export const ERRORS = memory.data(256, 16);
/** The selector of each texel's best rank. */
export let bestRanks: u32 = 0;

const PALETTE = memory.data(64, 16);
let bestEndpoint: i32 = 0;
let leastError: i32 = 0;

export function codeOf(texel: u32, channel: u32): i32 {
  return word(lookUp(TEXELS), 3 * texel + channel);
}

/** By rank: −2 R, −2 G, −2 B and the sum of their squares. Its dot product with (R, G, B, 1) is a texel's error. */
export function fillPalette(endpoint: i32, palette: usize): void {
  forgetVectors(lookUp(FREE));
  let squares = splat(0);
  for (let channel = 0; channel < 3; channel++) {
    const code = (endpoint >> (5 * channel)) & 31;
    const modified = add(splat((code << 3) | (code >> 2)), loadVec(lookUp(MODIFIERS), endpoint >> 15));
    const entries = clamp(modified, splat(0), splat(255));
    storeVec(palette, channel, mul(entries, splat(-2)));
    squares = add(squares, dotHalves(entries, entries));
  }
  storeVec(palette, 3, squares);
}

/** Fills `ERRORS` and `bestRanks`, and returns the error with those. */
export function fillErrors(palette: usize): i32 {
  let sum = 0;
  let ranks: u32 = 0;
  for (let texel: u32 = 0; texel < 16; texel++) {
    const red = dotHalves(loadVec(palette, 0), splat(codeOf(texel, 0)));
    const green = dotHalves(loadVec(palette, 1), splat(codeOf(texel, 1)));
    const blue = dotHalves(loadVec(palette, 2), splat(codeOf(texel, 2)));
    const errors = add(add(red, green), add(blue, loadVec(palette, 3)));
    storeVec(ERRORS, texel, errors);
    const key = leastOf(add(shl(errors, 2), vec4(0, 1, 2, 3)));
    ranks |= (key & 3) << (2 * texel);
    sum += key >> 2;
  }
  bestRanks = ranks;
  return sum;
}

function consider(endpoint: i32): void {
  fillPalette(endpoint, PALETTE);
  const error = fillErrors(PALETTE);
  if (error >= leastError) return;
  bestEndpoint = endpoint;
  leastError = error;
  store<u32>(lookUp(TEXELS) + 4 * 48, bestRanks);
}

/** Of the sum of 48 codes. */
function nearestCode(sum: i32): i32 {
  return min(max((sum * 31 + 24 * 255) / (48 * 255), 0), 31);
}

function largeModifier(table: i32): i32 {
  return word(lookUp(MODIFIERS), 4 * table + 3);
}

/** Returns the block's own endpoint, and leaves its selector after the texels. */
export function fitEtc1sBlock(): i32 {
  let red = 0;
  let green = 0;
  let blue = 0;
  let darkest = 765;
  let brightest = 0;
  for (let texel: u32 = 0; texel < 16; texel++) {
    const brightness = codeOf(texel, 0) + codeOf(texel, 1) + codeOf(texel, 2);
    red += codeOf(texel, 0);
    green += codeOf(texel, 1);
    blue += codeOf(texel, 2);
    darkest = min(darkest, brightness);
    brightest = max(brightest, brightness);
  }
  let table = 0;
  while (table < 7 && brightest - darkest > 3 * (largeModifier(table) + largeModifier(table + 1))) table++;
  leastError = i32.MAX_VALUE;
  // Moving the colour along grey changes how its channels round, and the modifiers make up for it.
  for (let turn = -1; turn < 3; turn++) {
    const shift = turn < 2 ? 3 * 48 * turn : 8 * (brightest + darkest) - red - green - blue;
    const redGreen = nearestCode(3 * red + shift) | (nearestCode(3 * green + shift) << 5);
    consider(redGreen | (nearestCode(3 * blue + shift) << 10) | (table << 15));
  }
  const color = bestEndpoint & 0x7fff;
  if (table > 0) consider(color | ((table - 1) << 15));
  if (table < 7) consider(color | ((table + 1) << 15));
  return bestEndpoint;
}
