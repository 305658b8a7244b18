// The two codebooks: a first guess from clusters of the blocks, and a better one once blocks have chosen their entries.

import type { Entries } from '../../../codecs/basis/etc1s-bitstream.ts';
import { widened } from '../decode/block.ts';
import { LARGE_MODIFIERS } from '../decode/etc2.ts';
import { bestEndpoint, bestSelector, endpointOf, loadBlock, type SourceSlice } from './block.ts';
import { clustersOf, type Points } from './clusters.ts';
import type { Etc1sKernels } from './kernels.ts';
import type { Limits } from './limits.ts';

/** The first two entries of each codebook give exact black and exact white, which as alpha are clear and opaque. */
const FIXED: Entries = { endpoints: [0, 0x7fff], selectors: [0, -1] };

/** The selectors are first clustered from about this many blocks at most. */
const SAMPLED_BLOCKS = 1 << 16;

/** What `bestEndpoint` and `bestSelector` take, for each entry, over the blocks that chose it. */
export interface Tallies {
  endpoints: Float64Array;
  selectors: Float64Array;
}

/** A table counts as half its large modifier, so that distances are about those between decoded texels. */
export function endpointPoints(endpoints: number[], weights = endpoints.map(() => 1)): Points {
  const values = endpoints.flatMap((endpoint) => [
    ...[0, 5, 10].map((shift) => widened((endpoint >> shift) & 31, 5)),
    LARGE_MODIFIERS[endpoint >> 15] >> 1,
  ]);
  return { size: 4, values: Uint8Array.from(values), weights };
}

export function selectorPoints(selectors: number[], weights = selectors.map(() => 1)): Points {
  const values = new Uint8Array(16 * selectors.length);
  for (let at = 0; at < values.length; at++) values[at] = (selectors[at >> 4] >> (2 * (at & 15))) & 3;
  return { size: 16, values, weights };
}

function selectorOf(ranks: Float64Array): number {
  let selector = 0;
  for (let texel = 0; texel < 16; texel++) selector |= Math.round(ranks[texel]) << (2 * texel);
  return selector;
}

function nearestTable(large: number): number {
  let table = 0;
  while (table < 7 && 2 * large > LARGE_MODIFIERS[table] + LARGE_MODIFIERS[table + 1]) table++;
  return table;
}

/** Codebooks of about these sizes at most. It gives each block of the slices an endpoint to start from. */
export function firstEntries(slices: SourceSlice[], limits: Limits, kernels: Etc1sKernels): Entries {
  const blocks = slices.reduce((sum, { endpoints }) => sum + endpoints.length, 0);
  const stride = Math.floor(blocks / SAMPLED_BLOCKS) | 1;
  const { texels } = kernels.load({});
  const [uses, weights] = [new Map<number, number>(), new Map<number, number>()];
  let seen = 0;
  const own = slices.map((slice) =>
    Int32Array.from(slice.endpoints, (_, block) => {
      loadBlock(slice, block, texels);
      const endpoint = kernels.fitEtc1sBlock();
      uses.set(endpoint, (uses.get(endpoint) ?? 0) + 1);
      if (seen++ % stride === 0) {
        const selector = texels[48];
        weights.set(selector, (weights.get(selector) ?? 0) + LARGE_MODIFIERS[endpoint >> 15] ** 2);
      }
      return endpoint;
    }),
  );

  const distinct = [...uses.keys()];
  const colors = clustersOf(endpointPoints(distinct, [...uses.values()]), limits.endpoints);
  const places = new Map(
    colors.flatMap(({ members }, place) => Array.from(members, (point) => [distinct[point], place] as const)),
  );
  for (const [at, { endpoints }] of slices.entries())
    for (let block = 0; block < endpoints.length; block++)
      endpoints[block] = FIXED.endpoints.length + places.get(own[at][block])!;
  const patterns = clustersOf(selectorPoints([...weights.keys()], [...weights.values()]), limits.selectors);
  return {
    endpoints: [
      ...FIXED.endpoints,
      ...colors.map(({ mean: [red, green, blue, half] }) =>
        endpointOf(red, green, blue, nearestTable(2 * half)),
      ),
    ],
    selectors: [...FIXED.selectors, ...patterns.map(({ mean }) => selectorOf(mean))],
  };
}

/** Fits each entry to the blocks that chose it. Unused and repeated entries go, and the slices are renumbered. */
export function refittedEntries(slices: SourceSlice[], tallies: Tallies): Entries {
  function refitted(book: keyof Entries, size: number, best: (tally: Float64Array) => number): number[] {
    const places = new Map(FIXED[book].map((entry, place) => [entry, place]));
    const moved = Uint16Array.from({ length: tallies[book].length / size }, (_, place) => {
      const tally = tallies[book].subarray(size * place, size * (place + 1));
      if (place < FIXED[book].length) return place;
      const entry = tally.some(Boolean) ? best(tally) : FIXED[book][0];
      if (!places.has(entry)) places.set(entry, places.size);
      return places.get(entry)!;
    });
    for (const { [book]: chosen } of slices)
      for (let block = 0; block < chosen.length; block++) chosen[block] = moved[chosen[block]];
    return [...places.keys()];
  }
  return {
    endpoints: refitted('endpoints', 16, bestEndpoint),
    selectors: refitted('selectors', 64, bestSelector),
  };
}
