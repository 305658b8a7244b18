// KTX File Format Specification 2.0, "BasisLZ/ETC1S Bitstream": from codebooks, and each block's entries in them, to bytes.

import type { Codebooks } from '../ktx2/basis-lz.ts';
import { bitsWritten, histogram, huffmanCode, putSymbol, putTable, type PutBits } from './huffman.ts';

export const HISTORY_SIZE = 64;
const SHORTEST_RUN = 3;
const REPEAT_PREDICTIONS = 256;
const LONG_RUN = 63;

/** Where a block's endpoint comes from: a neighbour, or a difference from the block before. */
const PREDICTION = { left: 0, above: 1, aboveLeft: 2, delta: 3 };

export interface Entries {
  /** Five bits each of R, G and B from the lowest up, and then the modifier table's number. */
  endpoints: number[];
  /** Two bits for each texel, in rows from the lowest up: the rank of its modifier. */
  selectors: number[];
}

/** The colour or the alpha of one image, as each block's place in the two codebooks. */
export interface Slice {
  columns: number;
  endpoints: Uint16Array;
  selectors: Uint16Array;
}

/** In the order of their tables. */
const MODELS = ['predictions', 'deltas', 'selectors', 'runs'] as const;

type Model = (typeof MODELS)[number];
type PutModelSymbol = (model: Model, symbol: number) => void;

/**
 * Keeps the selectors that a slice has used lately in `recent`, where they have symbols of their own. The function that it
 * returns takes the next selector, and gives the place that it had, or −1.
 */
export function selectorHistory(
  recent: Int32Array = new Int32Array(HISTORY_SIZE),
): (selector: number) => number {
  let next = HISTORY_SIZE / 2;
  return (selector) => {
    const place = recent.indexOf(selector);
    if (place < 0) {
      recent[next] = selector;
      next = next + 1 < HISTORY_SIZE ? next + 1 : HISTORY_SIZE / 2;
    } else {
      recent[place] = recent[place >> 1];
      recent[place >> 1] = selector;
    }
    return place;
  };
}

function predictionOf({ columns, endpoints }: Slice, block: number): number {
  const endpoint = endpoints[block];
  const hasLeft = block % columns > 0;
  if (hasLeft && endpoints[block - 1] === endpoint) return PREDICTION.left;
  if (block < columns) return PREDICTION.delta;
  if (endpoints[block - columns] === endpoint) return PREDICTION.above;
  return hasLeft && endpoints[block - columns - 1] === endpoint ? PREDICTION.aboveLeft : PREDICTION.delta;
}

/** A symbol for each 2×2 blocks. */
function predictionSymbols(slice: Slice): Uint8Array {
  const { columns, endpoints } = slice;
  const across = Math.ceil(columns / 2);
  const symbols = new Uint8Array(across * Math.ceil(endpoints.length / columns / 2));
  for (let block = 0; block < endpoints.length; block++) {
    const x = block % columns;
    const y = (block - x) / columns;
    symbols[(y >> 1) * across + (x >> 1)] |= predictionOf(slice, block) << (2 * (x & 1) + 4 * (y & 1));
  }
  return symbols;
}

/** How often `symbol` repeats from `start`, or 0 where that is too few to code as a run. */
function runLength(symbols: Uint8Array | Uint16Array, start: number, symbol: number): number {
  let end = start;
  while (end < symbols.length && symbols[end] === symbol) end++;
  return end - start < SHORTEST_RUN ? 0 : end - start;
}

/** In pieces of `bits`, each with a further bit that says whether more follow. */
function putVariable(put: PutBits, value: number, bits: number): void {
  const rest = value >>> bits;
  put((value % 2 ** bits) + (rest > 0 ? 2 ** bits : 0), bits + 1);
  if (rest > 0) putVariable(put, rest, bits);
}

function putSlice(slice: Slice, entries: Entries, putIn: PutModelSymbol, put: PutBits): void {
  const { columns, endpoints } = slice;
  const [endpointCount, firstRecent] = [entries.endpoints.length, entries.selectors.length];
  const predictions = predictionSymbols(slice);
  const use = selectorHistory();
  const selectors = slice.selectors.map((selector) => {
    const place = use(selector);
    return place < 0 ? selector : firstRecent + place;
  });

  /** These two return how many symbols they have put. */
  function putPredictions(at: number): number {
    const run = at > 0 ? runLength(predictions, at, predictions[at - 1]) : 0;
    putIn('predictions', run ? REPEAT_PREDICTIONS : predictions[at]);
    if (run) putVariable(put, run - SHORTEST_RUN, 4);
    return run || 1;
  }
  function putSelectors(at: number): number {
    const run = runLength(selectors, at, firstRecent);
    putIn('selectors', run ? firstRecent + HISTORY_SIZE : selectors[at]);
    if (run) putIn('runs', Math.min(run - SHORTEST_RUN, LONG_RUN));
    if (run - SHORTEST_RUN >= LONG_RUN) putVariable(put, run - SHORTEST_RUN, 7);
    return run || 1;
  }

  for (let block = 0, group = 0, groupsPut = 0, selectorsPut = 0; block < endpoints.length; block++) {
    const startsGroup = (block % columns) % 2 === 0 && Math.floor(block / columns) % 2 === 0;
    if (startsGroup && group++ === groupsPut) groupsPut += putPredictions(groupsPut);
    if (predictionOf(slice, block) === PREDICTION.delta) {
      const before = block > 0 ? endpoints[block - 1] : 0;
      putIn('deltas', (endpoints[block] - before + endpointCount) % endpointCount);
    }
    if (block === selectorsPut) selectorsPut += putSelectors(block);
  }
}

/** How often the slices use each symbol. Those of `selectors` are the codebook's, the history's, and one for runs. */
export function symbolCounts(slices: Slice[], entries: Entries): Record<Model, number[]> {
  const counts = {
    predictions: histogram([], REPEAT_PREDICTIONS + 1),
    deltas: histogram([], entries.endpoints.length),
    selectors: histogram([], entries.selectors.length + HISTORY_SIZE + 1),
    runs: histogram([], LONG_RUN + 1),
  };
  const count: PutModelSymbol = (model, symbol) => counts[model][symbol]++;
  for (const slice of slices) putSlice(slice, entries, count, () => {});
  return counts;
}

/** Each field is a difference from the entry before. A channel's code depends on how bright that was. */
function putEndpoints(put: PutBits, endpoints: number[]): void {
  const middleGrey = 0x4210;
  const symbols = endpoints.flatMap((endpoint, at) => {
    const before = endpoints[at - 1] ?? middleGrey;
    const channels = [0, 5, 10].map((shift) => {
      const code = (before >> shift) & 31;
      return { model: code < 10 ? 0 : code < 22 ? 1 : 2, symbol: ((endpoint >> shift) - code) & 31 };
    });
    return [{ model: 3, symbol: ((endpoint >> 15) - (before >> 15)) & 7 }, ...channels];
  });
  const counts = [32, 32, 32, 8].map((size) => histogram([], size));
  for (const { model, symbol } of symbols) counts[model][symbol]++;
  const codes = counts.map((ofModel) => huffmanCode(ofModel));
  for (const code of codes) putTable(put, code);
  const isGrey = 0;
  put(isGrey, 1);
  for (const { model, symbol } of symbols) putSymbol(put, codes[model], symbol);
}

/** Each row after the first entry's is coded by the bits in which it differs from the entry before. */
function putSelectorEntries(put: PutBits, selectors: number[]): void {
  const rowsOf = (word: number): number[] => [0, 8, 16, 24].map((shift) => (word >> shift) & 255);
  const symbols = selectors.slice(1).flatMap((selector, at) => rowsOf(selector ^ selectors[at]));
  const code = huffmanCode(histogram(symbols, 256));
  const flags = 0;
  put(flags, 3);
  putTable(put, code);
  for (const row of rowsOf(selectors[0])) put(row, 8);
  for (const symbol of symbols) putSymbol(put, code, symbol);
}

export function writeEtc1s(slices: Slice[], entries: Entries): { codebooks: Codebooks; coded: Uint8Array[] } {
  const counts = symbolCounts(slices, entries);
  const codes = Object.fromEntries(MODELS.map((model) => [model, huffmanCode(counts[model])]));
  const codebooks = {
    endpointCount: entries.endpoints.length,
    endpoints: bitsWritten((put) => putEndpoints(put, entries.endpoints)),
    selectorCount: entries.selectors.length,
    selectors: bitsWritten((put) => putSelectorEntries(put, entries.selectors)),
    tables: bitsWritten((put) => {
      for (const model of MODELS) putTable(put, codes[model]);
      put(HISTORY_SIZE, 13);
    }),
    video: false,
  };
  const coded = slices.map((slice) =>
    bitsWritten((put) =>
      putSlice(slice, entries, (model, symbol) => putSymbol(put, codes[model], symbol), put),
    ),
  );
  return { codebooks, coded };
}
