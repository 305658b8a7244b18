// UASTC, as a transcoder decodes it to 8 bits. It takes only legal blocks, such as those of our own encoder.

import { endpointValues, rangeOf, weightValues } from '../encode/astc/ranges.ts';
import { UASTC_MODES, type UastcMode } from '../encode/uastc/uastc-modes.ts';
import { uastcPartitionTable } from '../encode/uastc/uastc-partitions.ts';
import { once } from '../shared/pass.ts';
import { BitReader } from './bits.ts';
import type { BlockDecoder } from './block.ts';
import { partitionOf, type Partition } from './bptc.ts';

const FLAT_PREFIX_BITS = 5;

interface Mode extends UastcMode {
  partitions: Partition[];
  /** By code. */
  endpoints: number[];
  weights: number[];
}

function partitionsOf({ subsets, firstVariant, variants }: UastcMode, table: number[]): Partition[] {
  if (subsets === 1) return [partitionOf([0xffff])];
  return Array.from({ length: variants }, (_, variant) => {
    const first = 3 * (64 * (subsets - 2) + firstVariant + variant);
    return partitionOf(table.slice(first, first + subsets));
  });
}

const modesByFirstByte = once(() => {
  const table = [...uastcPartitionTable()];
  const modes = UASTC_MODES.map((mode): Mode => ({
    ...mode,
    partitions: partitionsOf(mode, table),
    endpoints: endpointValues(mode.range),
    weights: weightValues(rangeOf(1 << mode.indexBits)),
  }));
  return Array.from({ length: 256 }, (_, byte) =>
    modes.find(({ prefix, prefixBits }) => byte % (1 << prefixBits) === prefix),
  );
});

/** A flat block has none. */
export function uastcModeAt(file: DataView, at: number): Mode | undefined {
  return modesByFirstByte()[file.getUint8(at)];
}

/** The number of the block's partition, or the channel that has a plane of its own. Mode 17's is always alpha. */
export function uastcVariant(file: DataView, at: number, mode: UastcMode): number {
  if (mode.planes > 1 && mode.variantBits === 0) return 3;
  const first = mode.prefixBits + mode.hintBits;
  return (file.getUint16(at + (first >> 3), true) >> (first & 7)) & ((1 << mode.variantBits) - 1);
}

/** All the digits come first, as many to a number as fit a byte, and then each code's bits. */
function readValues(block: BitReader, mode: Mode, values: Int32Array): void {
  const { base, bits } = mode.range;
  const count = 2 * mode.channels.length * mode.subsets;
  const group = base === 3 ? 5 : 3;
  for (let first = 0; first < count; first += group) {
    const end = Math.min(first + group, count);
    let numbers = 1;
    for (let at = first; at < end; at++) numbers *= base;
    let digits = block.read(32 - Math.clz32(numbers - 1));
    for (let at = first; at < end; at++, digits = (digits / base) | 0) values[at] = digits % base;
  }
  for (let at = 0; at < count; at++) values[at] = mode.endpoints[(values[at] << bits) | block.read(bits)];
}

export function uastcDecoder(): BlockDecoder {
  const [block, values] = [new BitReader(), new Int32Array(18)];
  return (file, at, texels) => {
    const mode = uastcModeAt(file, at);
    block.start(file, at);
    if (!mode) {
      block.seek(FLAT_PREFIX_BITS);
      return void texels.fill(block.read(16) | (block.read(16) << 16));
    }
    const variant = uastcVariant(file, at, mode);
    const { subsets, anchors } = mode.partitions[mode.subsets > 1 ? variant : 0];
    const loneChannel = mode.planes > 1 ? variant : -1;
    const pairs = mode.channels.length;
    block.seek(mode.prefixBits + mode.hintBits + mode.variantBits);
    readValues(block, mode, values);

    for (let texel = 0; texel < 16; texel++) {
      const bits = mode.indexBits - ((anchors >> texel) & 1);
      const weight = mode.weights[block.read(bits)];
      const loneWeight = loneChannel < 0 ? 0 : mode.weights[block.read(bits)];
      let color = pairs === 3 ? 255 << 24 : 0;
      for (let channel = 0; channel < (pairs === 3 ? 3 : 4); channel++) {
        const pair = 2 * (pairs * subsets[texel] + (pairs === 2 ? Number(channel === 3) : channel));
        const own = channel === loneChannel ? loneWeight : weight;
        const mixed = (64 - own) * values[pair] + own * values[pair + 1];
        color |= ((257 * mixed + 32) >> 14) << (8 * channel);
      }
      texels[texel] = color;
    }
  };
}
