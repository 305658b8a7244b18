import { BitReader } from './bits.ts';
import { rgba, widened, type BlockDecoder } from './block.ts';
import { interpolated, partitions, readWeights } from './bptc.ts';

/** `pBits` is how many the block has. The other fields but `subsets` are widths in bits. */
const MODES = [
  { subsets: 3, partition: 4, rotation: 0, selection: 0, color: 4, alpha: 0, pBits: 6, index: 3, index2: 0 },
  { subsets: 2, partition: 6, rotation: 0, selection: 0, color: 6, alpha: 0, pBits: 2, index: 3, index2: 0 },
  { subsets: 3, partition: 6, rotation: 0, selection: 0, color: 5, alpha: 0, pBits: 0, index: 2, index2: 0 },
  { subsets: 2, partition: 6, rotation: 0, selection: 0, color: 7, alpha: 0, pBits: 4, index: 2, index2: 0 },
  { subsets: 1, partition: 0, rotation: 2, selection: 1, color: 5, alpha: 6, pBits: 0, index: 2, index2: 3 },
  { subsets: 1, partition: 0, rotation: 2, selection: 0, color: 7, alpha: 8, pBits: 0, index: 2, index2: 2 },
  { subsets: 1, partition: 0, rotation: 0, selection: 0, color: 7, alpha: 7, pBits: 2, index: 4, index2: 0 },
  { subsets: 2, partition: 6, rotation: 0, selection: 0, color: 5, alpha: 5, pBits: 4, index: 2, index2: 0 },
];

/** Channel c of endpoint e is at 4e + c. */
function readEndpoints(block: BitReader, mode: (typeof MODES)[number], endpoints: Int32Array): void {
  const count = 2 * mode.subsets;
  for (let channel = 0; channel < 4; channel++) {
    const bits = channel < 3 ? mode.color : mode.alpha;
    for (let end = 0; end < count; end++) endpoints[4 * end + channel] = block.read(bits);
  }
  const pBits = block.read(mode.pBits);
  const extra = mode.pBits > 0 ? 1 : 0;
  for (let end = 0; end < count; end++) {
    const low = (pBits >> (mode.pBits === count ? end : end >> 1)) & 1;
    for (let channel = 0, at = 4 * end; channel < 4; channel++, at++) {
      const bits = channel < 3 ? mode.color : mode.alpha;
      endpoints[at] = bits === 0 ? 255 : widened((endpoints[at] << extra) | low, bits + extra);
    }
  }
}

/** Alpha changes places with the channel at bit `shift`. */
function rotate(texels: Int32Array, shift: number): void {
  for (let texel = 0; texel < 16; texel++) {
    const difference = ((texels[texel] >> shift) ^ (texels[texel] >> 24)) & 255;
    texels[texel] ^= (difference << shift) | (difference << 24);
  }
}

export function bc7Decoder(): BlockDecoder {
  const [block, table, ends] = [new BitReader(), partitions(), new Int32Array(24)];
  const [weights, weights2] = [new Uint8Array(16), new Uint8Array(16)];
  return (file, at, texels) => {
    // The lowest set bit gives the mode. A block without one is reserved, and is clear black.
    const head = file.getUint8(at);
    if (head === 0) return void texels.fill(0);
    const number = 31 - Math.clz32(head & -head);
    const mode = MODES[number];
    block.start(file, at);
    block.read(number + 1);
    const partition = table[mode.subsets][block.read(mode.partition)];
    const rotation = block.read(mode.rotation);
    const selection = block.read(mode.selection);
    readEndpoints(block, mode, ends);
    readWeights(block, mode.index, partition, weights);
    if (mode.index2) readWeights(block, mode.index2, partition, weights2);

    const colorWeights = selection ? weights2 : weights;
    const alphaWeights = mode.index2 && !selection ? weights2 : weights;
    for (let texel = 0; texel < 16; texel++) {
      const first = 8 * partition.subsets[texel];
      const weight = colorWeights[texel];
      texels[texel] = rgba(
        interpolated(ends[first], ends[first + 4], weight),
        interpolated(ends[first + 1], ends[first + 5], weight),
        interpolated(ends[first + 2], ends[first + 6], weight),
        interpolated(ends[first + 3], ends[first + 7], alphaWeights[texel]),
      );
    }
    if (rotation > 0) rotate(texels, 8 * (rotation - 1));
  };
}
