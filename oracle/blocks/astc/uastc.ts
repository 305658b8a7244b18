// UASTC: 19 of ASTC's kinds of 4×4 block, stored as plain fields. Its hints are for transcoders, and change no texel.

import { bitReader, TEXELS, type BitReader } from '../bits.ts';
import { paired, type Endpoints } from './endpoints.ts';
import { partitionsOf } from './footprint.ts';
import { ERROR_COLOR, interpolated, UNORM8 } from './interpolation.ts';
import { ENDPOINT_VALUES, rangeOf, WEIGHTS } from './ranges.ts';

/** The partitions that a mode can name, as the seeds that give them in ASTC. */
interface Patterns {
  subsets: number;
  bits: number;
  seeds: number[];
}

const ONE_SUBSET: Patterns = { subsets: 1, bits: 0, seeds: [0] };

// prettier-ignore
const TWO_SUBSETS: Patterns = { subsets: 2, bits: 5, seeds: [
  28, 20, 16, 29, 91, 9, 107, 72, 149, 204, 50, 114, 496, 17, 78,
  39, 252, 828, 43, 156, 116, 210, 476, 273, 684, 359, 246, 195, 694, 524,
] };

// prettier-ignore
const THREE_SUBSETS: Patterns = { subsets: 3, bits: 4, seeds: [260, 74, 32, 156, 183, 15, 745, 0, 335, 902, 254] };

// prettier-ignore
const MODE_7_SUBSETS: Patterns = { subsets: 2, bits: 5, seeds: [
  36, 48, 61, 137, 161, 183, 226, 281, 302, 307, 479, 495, 593, 594, 605, 799, 812, 988, 993,
] };

interface Mode {
  /** The block's first bits, as a number and their count. */
  prefix: [value: number, bits: number];
  hintBits: number;
  /** 2 is grey and alpha. */
  channels: number;
  /** Of the endpoints' range. */
  levels: number;
  weightBits: number;
  patterns?: Patterns;
  /** The channel that takes a second plane of weights: one that the block names, or alpha. */
  dualChannel?: 'stored' | 'alpha';
}

const SOLID_COLOR_PREFIX = 0x17;

/** Mode 8 is the solid colour, and mode 19 is reserved. */
// prettier-ignore
const MODES: Mode[] = Object.values({
  0: { prefix: [0x01, 4], hintBits: 15, channels: 3, levels: 192, weightBits: 4 },
  1: { prefix: [0x35, 6], hintBits: 15, channels: 3, levels: 256, weightBits: 2 },
  2: { prefix: [0x1d, 5], hintBits: 15, channels: 3, levels: 16, weightBits: 3, patterns: TWO_SUBSETS },
  3: { prefix: [0x03, 5], hintBits: 15, channels: 3, levels: 12, weightBits: 2, patterns: THREE_SUBSETS },
  4: { prefix: [0x13, 5], hintBits: 15, channels: 3, levels: 40, weightBits: 2, patterns: TWO_SUBSETS },
  5: { prefix: [0x0b, 5], hintBits: 15, channels: 3, levels: 256, weightBits: 3 },
  6: { prefix: [0x1b, 5], hintBits: 15, channels: 3, levels: 160, weightBits: 2, dualChannel: 'stored' },
  7: { prefix: [0x07, 5], hintBits: 15, channels: 3, levels: 40, weightBits: 2, patterns: MODE_7_SUBSETS },
  9: { prefix: [0x0f, 5], hintBits: 23, channels: 4, levels: 16, weightBits: 2, patterns: TWO_SUBSETS },
  10: { prefix: [0x02, 3], hintBits: 17, channels: 4, levels: 48, weightBits: 4 },
  11: { prefix: [0x00, 2], hintBits: 17, channels: 4, levels: 48, weightBits: 2, dualChannel: 'stored' },
  12: { prefix: [0x06, 3], hintBits: 17, channels: 4, levels: 192, weightBits: 3 },
  13: { prefix: [0x1f, 5], hintBits: 23, channels: 4, levels: 256, weightBits: 1, dualChannel: 'stored' },
  14: { prefix: [0x0d, 5], hintBits: 23, channels: 4, levels: 256, weightBits: 2 },
  15: { prefix: [0x05, 7], hintBits: 23, channels: 2, levels: 256, weightBits: 4 },
  16: { prefix: [0x15, 6], hintBits: 23, channels: 2, levels: 256, weightBits: 2, patterns: TWO_SUBSETS },
  17: { prefix: [0x25, 6], hintBits: 23, channels: 2, levels: 256, weightBits: 2, dualChannel: 'alpha' },
  18: { prefix: [0x09, 4], hintBits: 15, channels: 3, levels: 32, weightBits: 5 },
});

/** All the trits or quints come first, five or three to a number, and then each value's plain bits. */
function readEndpoints(read: BitReader, { channels, levels }: Mode, subsets: number): Endpoints[] {
  const { base, bits } = rangeOf(levels);
  const count = 2 * channels * subsets;
  const digits: number[] = [];
  while (digits.length < count) {
    const size = Math.min(base === 5 ? 3 : 5, count - digits.length);
    const packed = read(Math.ceil(Math.log2(base ** size)));
    for (let place = 0; place < size; place++) digits.push(Math.floor(packed / base ** place) % base);
  }
  const values = digits.map((digit) => ENDPOINT_VALUES[levels][(digit << bits) | read(bits)]);
  return Array.from({ length: subsets }, () => paired(values.splice(0, 2 * channels)));
}

/** An illegal block gives nothing. */
function interpolatedTexels(block: Uint8Array): number[][] | undefined {
  const mode = MODES.find(({ prefix: [value, bits] }) => block[0] % (1 << bits) === value);
  if (!mode) return undefined;
  const { patterns = ONE_SUBSET, weightBits } = mode;
  const read = bitReader(block, mode.prefix[1] + mode.hintBits);
  const seed = patterns.seeds.at(read(patterns.bits));
  if (seed === undefined) return undefined;
  const dualChannel = mode.dualChannel && (mode.dualChannel === 'stored' ? read(2) : 3);
  const endpoints = readEndpoints(read, mode, patterns.subsets);

  return partitionsOf({ blockWidth: 4, blockHeight: 4 }, patterns.subsets, seed).map((subset, texel, all) => {
    // The first texel of each subset is its anchor, whose top bit is 0 and is not stored.
    const bits = all.indexOf(subset) === texel ? weightBits - 1 : weightBits;
    const weight = WEIGHTS[1 << weightBits][read(bits)];
    const dualWeight = mode.dualChannel ? WEIGHTS[1 << weightBits][read(bits)] : weight;
    const [first, second] = endpoints[subset];
    return first.map((value, c) =>
      interpolated(UNORM8, value, second[c], c === dualChannel ? dualWeight : weight),
    );
  });
}

export function decodeUastc(block: Uint8Array): number[][] {
  const read = bitReader(block);
  if (read(5) !== SOLID_COLOR_PREFIX) return interpolatedTexels(block) ?? TEXELS.map(() => ERROR_COLOR);
  const color = [read(8), read(8), read(8), read(8)];
  return TEXELS.map(() => color);
}
