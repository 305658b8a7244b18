// A block takes the selector, and then the endpoint, with the least sum of its squared error and lambda for each bit.

import { leastOf, sumOf } from '../shared/lanes.as';
import { lookUp, word } from '../shared/memory.as';
import {
  add,
  dotHalves,
  forgetVectors,
  lesser,
  loadVec,
  mul,
  shl,
  splat,
  storeVec,
  vec4,
} from '../shared/vector.as';
import { bestRanks, codeOf, ERRORS, fillErrors, fillPalette } from './block.as';
import {
  DELTA_BITS,
  ENDPOINT_TALLIES,
  ENDPOINTS,
  FREE,
  MEANS,
  MEMBERS,
  NEAR_ENDPOINTS,
  PALETTES,
  RECENT,
  ROW_ERRORS,
  SELECTOR_BITS,
  SELECTOR_TALLIES,
  SELECTORS,
  SETTINGS,
} from './tables.as';

// As in choices.ts.
const IS_ALPHA = 1;
const IN_RUN = 2;
const HAS_LEFT = 4;
const HAS_ABOVE = 8;

const HISTORY_SIZE: u32 = 64;

// About what these take, in eighths of a bit: going on with a run of selectors, and each source of an endpoint.
const RUN_BITS = 4;
const LEFT_BITS = 8;
const ABOVE_BITS = 16;
const ABOVE_LEFT_BITS = 24;
const DELTA_FLAG_BITS = 12;

/** For each cluster, its distance above its number. There are fewer than 256. */
const KEYS = memory.data(1024, 16);
/** By rank: the sums of R, G and B over the texels that have it, and their count. */
const SUMS = memory.data(64, 16);

let lambda: i32 = 0;
/** The least cost so far, above its entry. */
let best: i64 = 0;

function consider(entry: u32, error: i32, bits: i32): void {
  best = min(best, ((<i64>(error + ((lambda * bits) >> 8))) << 16) | <i64>entry);
}

function fillRowErrors(): void {
  for (let row: u32 = 0, at: u32 = 0; row < 4; row++) {
    const errors = ERRORS + 64 * row;
    for (let right: u32 = 0; right < 16; right++) {
      const last = word(errors, 8 + (right & 3)) + word(errors, 12 + (right >> 2));
      for (let second: u32 = 0; second < 4; second++, at++)
        storeVec(lookUp(ROW_ERRORS), at, add(loadVec(errors), splat(last + word(errors, 4 + second))));
    }
  }
}

function considerSelector(selector: u32, bits: i32): void {
  const rows = lookUp(ROW_ERRORS);
  const ranks = word(lookUp(SELECTORS), selector);
  const upper = word(rows, ranks & 255) + word(rows + 1024, (ranks >> 8) & 255);
  consider(selector, upper + word(rows + 2048, (ranks >> 16) & 255) + word(rows + 3072, ranks >> 24), bits);
}

function fillKeys(vectors: u32): void {
  for (let at: u32 = 0; at < vectors; at++) storeVec(KEYS, at, loadVec(lookUp(MEANS), 9 * at + 8));
  for (let pair: u32 = 0; pair < 8; pair++) {
    const ranks = splat(((bestRanks >> (4 * pair)) & 3) | (((bestRanks >> (4 * pair + 2)) & 3) << 16));
    for (let at: u32 = 0; at < vectors; at++)
      storeVec(KEYS, at, add(loadVec(KEYS, at), dotHalves(loadVec(lookUp(MEANS), 9 * at + pair), ranks)));
  }
  for (let at: u32 = 0; at < vectors; at++)
    storeVec(KEYS, at, add(shl(loadVec(KEYS, at), 8), add(splat(4 * at), vec4(0, 1, 2, 3))));
}

/** It tries the block's own selector, the recent ones, and those of the clusters nearest to the block's best ranks. */
function chooseSelector(own: u32, inRun: bool): u32 {
  const settings = lookUp(SETTINGS);
  const bits = lookUp(SELECTOR_BITS);
  const members = lookUp(MEMBERS);
  fillRowErrors();
  best = i64.MAX_VALUE;
  considerSelector(own, word(bits, own));
  for (let place: u32 = 0; place < HISTORY_SIZE; place++) {
    const symbol = word(settings, 4) + place;
    considerSelector(word(lookUp(RECENT), place), inRun && place === 0 ? RUN_BITS : <i32>word(bits, symbol));
  }
  const vectors = word(settings, 2) / 4;
  fillKeys(vectors);
  for (let turn: u32 = 0; turn < word(settings, 1); turn++) {
    let keys = loadVec(KEYS);
    for (let at: u32 = 1; at < vectors; at++) keys = lesser(keys, loadVec(KEYS, at));
    const cluster = leastOf(keys) & 255;
    store<i32>(KEYS + 4 * cluster, i32.MAX_VALUE);
    for (let at = word(members, cluster), end = word(members, cluster + 1); at < end; at++)
      considerSelector(word(members, at), word(bits, word(members, at)));
  }
  return <u32>best & 0xffff;
}

function fillSums(ranks: u32): void {
  for (let at: u32 = 0; at < 4; at++) storeVec(SUMS, at, splat(0));
  for (let texel: u32 = 0; texel < 16; texel++) {
    for (let channel: u32 = 0; channel < 4; channel++) {
      const at = SUMS + 16 * channel + 4 * ((ranks >> (2 * texel)) & 3);
      store<i32>(at, load<i32>(at) + (channel < 3 ? codeOf(texel, channel) : 1));
    }
  }
}

function considerEndpoint(endpoint: u32, bits: i32): void {
  const palette = lookUp(PALETTES) + 64 * endpoint;
  const redGreen = add(
    dotHalves(loadVec(palette, 0), loadVec(SUMS, 0)),
    dotHalves(loadVec(palette, 1), loadVec(SUMS, 1)),
  );
  const rest = add(
    dotHalves(loadVec(palette, 2), loadVec(SUMS, 2)),
    mul(loadVec(palette, 3), loadVec(SUMS, 3)),
  );
  consider(endpoint, sumOf(add(redGreen, rest)), bits);
}

/** It tries the endpoints of the block's neighbours, and those near its own. */
function chooseEndpoint(own: u32, before: u32, above: u32, flags: i32): u32 {
  const near = lookUp(NEAR_ENDPOINTS);
  best = i64.MAX_VALUE;
  for (let at = word(near, own), end = word(near, own + 1); at < end; at++) {
    const endpoint = word(near, at);
    const delta = endpoint - before + (endpoint < before ? word(lookUp(SETTINGS), 3) : 0);
    considerEndpoint(endpoint, DELTA_FLAG_BITS + word(lookUp(DELTA_BITS), delta));
  }
  if (flags & HAS_LEFT) considerEndpoint(before, LEFT_BITS);
  if (flags & HAS_ABOVE) considerEndpoint(above & 0xffff, ABOVE_BITS);
  if (flags & HAS_LEFT && flags & HAS_ABOVE) considerEndpoint(above >> 16, ABOVE_LEFT_BITS);
  return <u32>best & 0xffff;
}

function addTo(tallies: usize, values: usize, count: u32, weight: i32): void {
  for (let at: u32 = 0; at < count; at++)
    store<f64>(tallies + 8 * at, load<f64>(tallies + 8 * at) + <f64>(weight * load<i32>(values + 4 * at)));
}

export function startEtc1sPass(): void {
  for (let at: u32 = 0; at < word(lookUp(SETTINGS), 3); at++)
    fillPalette(word(lookUp(ENDPOINTS), at), lookUp(PALETTES) + 64 * at);
}

/**
 * Takes the block's entries so far, the endpoint of the block before, and those above it and above to the left as the
 * halves of a word. Returns its new endpoint and selector as such halves, and adds the block to their tallies.
 */
export function chooseEtc1sEntries(
  ownEndpoint: u32,
  ownSelector: u32,
  before: u32,
  above: u32,
  flags: i32,
): u32 {
  forgetVectors(lookUp(FREE));
  // As grey, an alpha's error is counted three times.
  const weight = flags & IS_ALPHA ? 1 : 3;
  lambda = (<i32>word(lookUp(SETTINGS), 0) * 3) / weight;
  fillErrors(lookUp(PALETTES) + 64 * ownEndpoint);
  const selector = chooseSelector(ownSelector, (flags & IN_RUN) !== 0);
  fillSums(word(lookUp(SELECTORS), selector));
  const endpoint = chooseEndpoint(ownEndpoint, before, above, flags);
  if (endpoint !== ownEndpoint) fillErrors(lookUp(PALETTES) + 64 * endpoint);
  addTo(lookUp(ENDPOINT_TALLIES) + 128 * endpoint, SUMS, 16, weight);
  addTo(lookUp(SELECTOR_TALLIES) + 512 * selector, ERRORS, 64, weight);
  return endpoint | (selector << 16);
}
