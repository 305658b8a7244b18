// BC7: eight modes, which spend 128 bits differently on subsets, endpoints and indices.

import { bitReader, TEXELS, widened, type BitReader } from './bits.ts';
import { interpolate, readWeights } from './bptc.ts';
import { PARTITIONS } from './partitions.ts';

/** Widths in bits, of the fields in the order in which they are stored. A field that is left out has none. */
interface Mode {
  subsets: number;
  partition?: number;
  rotation?: number;
  /** If set, the two sets of indices change places. */
  selection?: number;
  color: number;
  alpha?: number;
  /** Who has a P-bit: one more bit below every channel. */
  pBit?: 'endpoint' | 'subset';
  index: number;
  /** A second set of indices, for alpha. */
  alphaIndex?: number;
}

const MODES: Mode[] = [
  { subsets: 3, partition: 4, color: 4, pBit: 'endpoint', index: 3 },
  { subsets: 2, partition: 6, color: 6, pBit: 'subset', index: 3 },
  { subsets: 3, partition: 6, color: 5, index: 2 },
  { subsets: 2, partition: 6, color: 7, pBit: 'endpoint', index: 2 },
  { subsets: 1, rotation: 2, selection: 1, color: 5, alpha: 6, index: 2, alphaIndex: 3 },
  { subsets: 1, rotation: 2, color: 7, alpha: 8, index: 2, alphaIndex: 2 },
  { subsets: 1, color: 7, alpha: 7, pBit: 'endpoint', index: 4 },
  { subsets: 2, partition: 6, color: 5, alpha: 5, pBit: 'endpoint', index: 2 },
];

/** Two RGBA endpoints for each subset. */
function readEndpoints(read: BitReader, { subsets, color, alpha = 0, pBit }: Mode): number[][] {
  const numbers = TEXELS.slice(0, 2 * subsets);
  const widths = [color, color, color, alpha];
  const channels = widths.map((bits) => numbers.map(() => read(bits)));
  let low = 0;
  return numbers.map((endpoint) => {
    if (pBit === 'endpoint' || (pBit === 'subset' && endpoint % 2 === 0)) low = read(1);
    return widths.map((bits, c) => {
      if (bits === 0) return 255;
      const code = channels[c][endpoint];
      return pBit ? widened(2 * code + low, bits + 1) : widened(code, bits);
    });
  });
}

export function decodeBc7(block: Uint8Array): number[][] {
  const read = bitReader(block);
  // The mode's number is the count of zeros before the first one. Eight zeros are reserved.
  const mode = MODES.find(() => read(1) === 1);
  if (!mode) return TEXELS.map(() => [0, 0, 0, 0]);

  const partition = PARTITIONS[mode.subsets][read(mode.partition ?? 0)];
  const rotation = read(mode.rotation ?? 0);
  const selection = read(mode.selection ?? 0);
  const endpoints = readEndpoints(read, mode);
  const primary = readWeights(read, mode.index, partition);
  const secondary = mode.alphaIndex ? readWeights(read, mode.alphaIndex, partition) : primary;
  const [colorWeights, alphaWeights] = selection ? [secondary, primary] : [primary, secondary];

  return partition.subsets.map((subset, texel) => {
    const [first, second] = [endpoints[2 * subset], endpoints[2 * subset + 1]];
    const rgba = first.map((code, c) =>
      interpolate(code, second[c], (c < 3 ? colorWeights : alphaWeights)[texel]),
    );
    if (rotation > 0) [rgba[rotation - 1], rgba[3]] = [rgba[3], rgba[rotation - 1]];
    return rgba;
  });
}
