// One pass over the blocks. Each takes the selector, and then the endpoint, with the least sum of its squared error and
// `lambda` for each bit. A symbol's bits follow from how often the pass before used it.

import {
  HISTORY_SIZE,
  PREDICTION,
  predictionOf,
  selectorHistory,
  symbolCounts,
  type Entries,
} from '../../../codecs/basis/etc1s-bitstream.ts';
import { fillErrors, fillPalette, fillSums, loadBlock, type SourceSlice } from './block.ts';
import { nearbySearch } from './clusters.ts';
import { endpointPoints, selectorPoints, type Tallies } from './codebooks.ts';

/** About what each `PREDICTION` takes. */
const PREDICTION_BITS = [1, 2, 3, 1.5];
/** About what a selector takes in its codebook. The blocks that use it share that. */
const ENTRY_BITS = 28;
/** Of a block that goes on with a run of selectors. */
const RUN_BITS = 0.5;

const ENDPOINTS_A_CLUSTER = 8;
const NEAR_ENDPOINT_CLUSTERS = 3;

/** In eighths, so that the last bit of a logarithm changes nothing. */
function bitsOf(counts: number[]): Float64Array {
  const total = counts.reduce((sum, count) => sum + count + 0.5, 0);
  return Float64Array.from(counts, (count) => Math.round(8 * Math.log2(total / (count + 0.5))) / 8);
}

type SelectorChooser = (
  errors: Int32Array,
  ranks: Uint8Array,
  own: number,
  recent: Uint16Array,
  inRun: boolean,
  lambda: number,
) => number;

/** `pairs` has the error of each two texels, for the 16 ranks that they can have. */
function selectorError(pairs: Int32Array, word: number): number {
  const upper =
    pairs[word & 15] +
    pairs[16 | ((word >> 4) & 15)] +
    pairs[32 | ((word >> 8) & 15)] +
    pairs[48 | ((word >> 12) & 15)];
  const lower =
    pairs[64 | ((word >> 16) & 15)] +
    pairs[80 | ((word >> 20) & 15)] +
    pairs[96 | ((word >> 24) & 15)] +
    pairs[112 | (word >>> 28)];
  return (upper + lower) | 0;
}

/** It tries the block's own selector, the recent ones, and those of the clusters nearest to the block's best ranks. */
function selectorChooser(selectors: number[], counts: number[], searched: number): SelectorChooser {
  const words = Int32Array.from(selectors);
  const bits = bitsOf(counts).map((own, at) =>
    at < words.length ? own + ENTRY_BITS / (counts[at] + 1) : own,
  );
  const { clusters, search } = nearbySearch(selectorPoints(selectors), Math.sqrt(2 * words.length), searched);
  const pairs = new Int32Array(8 * 16);
  return (errors, ranks, own, recent, inRun, lambda) => {
    for (let at = 0; at < 8 * 16; at++)
      pairs[at] = errors[8 * (at >> 4) + (at & 3)] + errors[8 * (at >> 4) + 4 + ((at >> 2) & 3)];
    let best = own;
    let least = selectorError(pairs, words[own]) + lambda * bits[own];
    // Where bits are free, being recent gains nothing.
    for (let place = 0; lambda > 0 && place < HISTORY_SIZE; place++) {
      const rate = inRun && place === 0 ? RUN_BITS : bits[words.length + place];
      const cost = selectorError(pairs, words[recent[place]]) + lambda * rate;
      if (cost >= least) continue;
      best = recent[place];
      least = cost;
    }
    const found = search(ranks, 0);
    for (let rank = 0; rank < found.length; rank++) {
      const { members } = clusters[found[rank]];
      for (let at = 0; at < members.length; at++) {
        const selector = members[at];
        const cost = selectorError(pairs, words[selector]) + lambda * bits[selector];
        if (cost >= least) continue;
        best = selector;
        least = cost;
      }
    }
    return best;
  };
}

/** `sums` are those of `fillSums`, and each rank takes four of them. */
function endpointError(sums: Int32Array, palettes: Int32Array, endpoint: number): number {
  let error = 0;
  for (let at = 0, entry = 16 * endpoint; at < 16; at += 4, entry += 4) {
    const half = Math.imul(sums[at], palettes[entry]) + Math.imul(sums[at + 1], palettes[entry + 1]);
    error =
      (error +
        half +
        Math.imul(sums[at + 2], palettes[entry + 2]) +
        Math.imul(sums[at + 3], palettes[entry + 3])) |
      0;
  }
  return error;
}

type EndpointChooser = (sums: Int32Array, slice: SourceSlice, block: number, lambda: number) => number;

/** It tries the endpoints of the block's neighbours, and those near its own. */
function endpointChooser(endpoints: number[], palettes: Int32Array, counts: number[]): EndpointChooser {
  const bits = bitsOf(counts);
  const points = endpointPoints(endpoints);
  const { clusters, search } = nearbySearch(
    points,
    endpoints.length / ENDPOINTS_A_CLUSTER,
    NEAR_ENDPOINT_CLUSTERS,
  );
  const nearby = endpoints.map((_, own) =>
    [own].concat(
      ...Array.from(search(points.values, 4 * own), (cluster) => Array.from(clusters[cluster].members)),
    ),
  );
  return (sums, slice, block, lambda) => {
    const chosen = slice.endpoints;
    const before = block > 0 ? chosen[block - 1] : 0;
    let best = 0;
    let least = Infinity;
    for (const endpoint of nearby[chosen[block]]) {
      const delta = endpoint - before + (endpoint < before ? bits.length : 0);
      const cost =
        endpointError(sums, palettes, endpoint) + lambda * (PREDICTION_BITS[PREDICTION.delta] + bits[delta]);
      if (cost >= least) continue;
      best = endpoint;
      least = cost;
    }
    for (const back of [1, slice.columns, slice.columns + 1]) {
      const endpoint = chosen[Math.max(block - back, 0)];
      const prediction = predictionOf(slice, block, endpoint);
      const cost = endpointError(sums, palettes, endpoint) + lambda * PREDICTION_BITS[prediction];
      if (cost >= least || prediction === PREDICTION.delta) continue;
      best = endpoint;
      least = cost;
    }
    return best;
  };
}

/** Changes the slices' choices. `searched` is how many clusters of selectors a block tries. */
export function chooseEntries(
  slices: SourceSlice[],
  entries: Entries,
  lambda: number,
  searched: number,
): Tallies {
  const { endpoints, selectors } = entries;
  const palettes = new Int32Array(16 * endpoints.length);
  for (const [place, endpoint] of endpoints.entries()) fillPalette(endpoint, palettes, 16 * place);
  const counts = symbolCounts(slices, entries);
  const chooseSelector = selectorChooser(selectors, counts.selectors, searched);
  const chooseEndpoint = endpointChooser(endpoints, palettes, counts.deltas);
  const tallies = {
    endpoints: new Float64Array(16 * endpoints.length),
    selectors: new Float64Array(64 * selectors.length),
  };
  const [texels, errors, sums] = [48, 64, 16].map((length) => new Int32Array(length));
  const ranks = new Uint8Array(16);

  function choose(slice: SourceSlice, block: number, recent: Uint16Array, inRun: boolean): void {
    const sum = loadBlock(slice, block, texels);
    if (sum === 0 || sum === 48 * 255) {
      slice.endpoints[block] = slice.selectors[block] = Math.sign(sum);
      return;
    }
    // As grey, an alpha's error is counted three times.
    const weight = slice.isAlpha ? 1 : 3;
    const own = slice.endpoints[block];
    fillErrors(texels, palettes, 16 * own, errors, ranks);
    const selector = chooseSelector(
      errors,
      ranks,
      slice.selectors[block],
      recent,
      inRun,
      (3 * lambda) / weight,
    );
    fillSums(texels, selectors[selector], sums);
    const endpoint = chooseEndpoint(sums, slice, block, (3 * lambda) / weight);
    if (endpoint !== own) fillErrors(texels, palettes, 16 * endpoint, errors, ranks);
    for (let at = 0; at < 16; at++) tallies.endpoints[16 * endpoint + at] += weight * sums[at];
    for (let at = 0; at < 64; at++) tallies.selectors[64 * selector + at] += weight * errors[at];
    slice.endpoints[block] = endpoint;
    slice.selectors[block] = selector;
  }

  for (const slice of slices) {
    const history = selectorHistory();
    for (let block = 0, inRun = false; block < slice.endpoints.length; block++) {
      choose(slice, block, history.recent, inRun);
      inRun = history.use(slice.selectors[block]) === 0;
    }
  }
  return tallies;
}
