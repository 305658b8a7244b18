// One pass over the blocks, in which each chooses its entries. A symbol's bits follow from how often the pass before used it.

import {
  HISTORY_SIZE,
  selectorHistory,
  symbolCounts,
  type Entries,
} from '../../../codecs/basis/etc1s-bitstream.ts';
import { loadBlock, type SourceSlice } from './block.ts';
import { clustersOf, nearestClusters, type Cluster } from './clusters.ts';
import { endpointPoints, selectorPoints, type Tallies } from './codebooks.ts';
import type { Etc1sKernels } from './kernels.ts';

/** As in choices.as.ts. */
const FLAG = { isAlpha: 1, inRun: 2, hasLeft: 4, hasAbove: 8 };

/** About what a selector takes in its codebook. The blocks that use it share that. */
const ENTRY_BITS = 28;

const ENDPOINTS_A_CLUSTER = 12;
const NEAR_ENDPOINT_CLUSTERS = 3;

/** In eighths, so that the last bit of a logarithm changes nothing. The first `shared` symbols pay for their entries. */
function bitsOf(counts: number[], shared = 0): number[] {
  const total = counts.reduce((sum, count) => sum + count + 0.5, 0);
  return counts.map(
    (count, symbol) =>
      Math.round(8 * Math.log2(total / (count + 0.5))) +
      (symbol < shared ? Math.round((8 * ENTRY_BITS) / (count + 1)) : 0),
  );
}

/** The place of each list's first item and of their end, and then the items. */
function joined(lists: number[][]): number[] {
  let end = lists.length + 1;
  return [end].concat(
    lists.map(({ length }) => (end += length)),
    ...lists,
  );
}

function nearEndpoints(endpoints: number[]): number[][] {
  const points = endpointPoints(endpoints);
  const clusters = clustersOf(points, endpoints.length / ENDPOINTS_A_CLUSTER);
  const members = clusters.map((cluster) => Array.from(cluster.members));
  return endpoints.map((_, own) =>
    [own].concat(
      ...nearestClusters(points, own, clusters, NEAR_ENDPOINT_CLUSTERS).map((near) => members[near]),
    ),
  );
}

/** As `MEANS` of tables.as.ts. Lanes without a cluster are farther than any that have one. */
function meanTable(clusters: Cluster[]): Int32Array {
  const table = new Int32Array(36 * Math.ceil(clusters.length / 4)).map((_, at) =>
    at % 36 < 32 ? 0 : 1 << 20,
  );
  for (const [index, { mean }] of clusters.entries()) {
    const at = 36 * (index >> 2) + (index & 3);
    const sixteenths = mean.map((rank) => Math.round(16 * rank));
    for (let pair = 0; pair < 8; pair++)
      table[at + 4 * pair] =
        ((-32 * sixteenths[2 * pair]) & 0xffff) | ((-32 * sixteenths[2 * pair + 1]) << 16);
    table[at + 32] = sixteenths.reduce((sum, rank) => sum + rank * rank, 0);
  }
  return table;
}

function chooseIn(slice: SourceSlice, kernels: Etc1sKernels, texels: Int32Array, recent: Int32Array): void {
  const { endpoints, selectors, columns, isAlpha } = slice;
  const use = selectorHistory(recent.fill(0));
  for (let block = 0, inRun = false; block < endpoints.length; block++) {
    const sum = loadBlock(slice, block, texels);
    if (sum === 0 || sum === 48 * 255) {
      // Black and white have the first two entries of each codebook.
      endpoints[block] = selectors[block] = Math.sign(sum);
    } else {
      const up = Math.max(block - columns, 0);
      const above = endpoints[up] | (endpoints[Math.max(up - 1, 0)] << 16);
      const place = (block % columns > 0 ? FLAG.hasLeft : 0) | (block >= columns ? FLAG.hasAbove : 0);
      const flags = place | (isAlpha ? FLAG.isAlpha : 0) | (inRun ? FLAG.inRun : 0);
      const before = block > 0 ? endpoints[block - 1] : 0;
      const chosen = kernels.chooseEtc1sEntries(endpoints[block], selectors[block], before, above, flags);
      endpoints[block] = chosen & 0xffff;
      selectors[block] = chosen >> 16;
    }
    inRun = use(selectors[block]) === 0;
  }
}

/** Changes the slices' choices. `searched` is how many clusters of selectors a block tries. */
export function chooseEntries(
  slices: SourceSlice[],
  entries: Entries,
  { lambda, searched }: { lambda: number; searched: number },
  kernels: Etc1sKernels,
): Tallies {
  const { endpoints, selectors } = entries;
  const counts = symbolCounts(slices, entries);
  const clusters = clustersOf(selectorPoints(selectors), Math.sqrt(2 * selectors.length));
  const lanes = 4 * Math.ceil(clusters.length / 4);
  const tables = kernels.load({
    settings: [
      Math.round(32 * lambda),
      Math.min(searched, clusters.length),
      lanes,
      endpoints.length,
      selectors.length,
    ],
    recent: HISTORY_SIZE,
    endpoints,
    palettes: 16 * endpoints.length,
    nearEndpoints: joined(nearEndpoints(endpoints)),
    deltaBits: bitsOf(counts.deltas),
    selectors,
    selectorBits: bitsOf(counts.selectors, selectors.length),
    means: meanTable(clusters),
    members: joined(clusters.map(({ members }) => Array.from(members))),
    rowErrors: 4 * 256,
    endpointTallies: 2 * 16 * endpoints.length,
    selectorTallies: 2 * 64 * selectors.length,
  });
  kernels.startEtc1sPass();
  for (const slice of slices) chooseIn(slice, kernels, tables.texels, tables.recent);
  const floats = ({ buffer, byteOffset, length }: Int32Array): Float64Array =>
    new Float64Array(buffer, byteOffset, length / 2);
  return { endpoints: floats(tables.endpointTallies), selectors: floats(tables.selectorTallies) };
}
