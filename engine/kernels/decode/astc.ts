// ASTC, as a GPU decodes it. It takes the blocks that our own encoder writes: legal ones, of up to three subsets that
// share an LDR endpoint mode. Files that others wrote are decoded by Basis Universal.

import type { Format } from '../../../core/formats.ts';
import { blockModes, gridShares, type BlockMode, type Size } from '../encode/astc/block-modes.ts';
import { patternOf } from '../encode/astc/patterns.ts';
import { endpointValues, RANGES, sequenceBits, weightValues, type Range } from '../encode/astc/ranges.ts';
import { once, remembered } from '../shared/pass.ts';
import { readSequence } from './astc-sequence.ts';
import { BitReader } from './bits.ts';
import { clamped, rgba, signExtended, type BlockDecoder } from './block.ts';

export interface AstcMode extends BlockMode {
  range: Range;
  /** By code, from 0 to 64. */
  weights: number[];
  points: number;
  /** In threes: a texel, a point of the grid, and the sixteenths of the texel's weight that come from there. */
  shares: Uint8Array;
}

/** Gives the mode of a block, unless that is of one colour. */
export const astcModes = remembered((size: Size): ((file: DataView, at: number) => AstcMode | undefined) => {
  const completed = (mode: BlockMode): AstcMode => ({
    ...mode,
    range: RANGES[mode.weightRange],
    weights: weightValues(RANGES[mode.weightRange]),
    points: mode.grid[0] * mode.grid[1],
    shares: Uint8Array.from(
      gridShares(size, mode.grid).flatMap((own, point) =>
        own.flatMap(([texel, share]) => [texel, point, share]),
      ),
    ),
  });
  const modes = new Map(blockModes(size).map((mode) => [mode.bits, once(() => completed(mode))]));
  return (file, at) => modes.get(file.getUint16(at, true) & 0x7ff)?.();
});

/** By the pairs of values and by the bits that there are for them: the finest range that fits. */
const endpointRanges = once(() => {
  const ranges = RANGES.map((range) => ({ ...range, values: range.levels < 6 ? [] : endpointValues(range) }));
  return Array.from({ length: 10 }, (_, pairs) =>
    Array.from({ length: 128 }, (__, bits) =>
      ranges.findLast((range) => sequenceBits(range, 2 * pairs) <= bits)!,
    ),
  );
});

function contracted(red: number, green: number, blue: number, alpha: number): number {
  return rgba(
    clamped((red + blue) >> 1, 0, 255),
    clamped((green + blue) >> 1, 0, 255),
    clamped(blue, 0, 255),
    alpha,
  );
}

/** Each pair of a base and an offset becomes two values. */
function addOffsets(values: Int32Array, count: number): void {
  for (let at = 0; at < count; at += 2) {
    values[at] = (values[at] >> 1) | (values[at + 1] & 128);
    values[at + 1] = values[at] + signExtended(values[at + 1] >> 1, 6);
  }
}

/** Writes a subset's endpoints as RGBA8. Modes 0 and 4 are grey, 6 and 10 scale a colour, and 9 and 13 have offsets. */
function setEndpoints(endpointMode: number, v: Int32Array, ends: Int32Array, first: number): void {
  const count = 2 + 2 * (endpointMode >> 2);
  if (endpointMode & 1) addOffsets(v, count);
  const hasAlpha = endpointMode === 4 || endpointMode >= 10;
  const a0 = hasAlpha ? v[count - 2] : 255;
  const a1 = hasAlpha ? clamped(v[count - 1], 0, 255) : 255;
  if (endpointMode <= 4) {
    ends[first] = rgba(v[0], v[0], v[0], a0);
    ends[first + 1] = rgba(v[1], v[1], v[1], a1);
  } else if (endpointMode & 2) {
    ends[first] = rgba((v[0] * v[3]) >> 8, (v[1] * v[3]) >> 8, (v[2] * v[3]) >> 8, a0);
    ends[first + 1] = rgba(v[0], v[1], v[2], a1);
  } else if (v[1] + v[3] + v[5] >= v[0] + v[2] + v[4]) {
    ends[first] = rgba(v[0], v[2], v[4], a0);
    ends[first + 1] = rgba(clamped(v[1], 0, 255), clamped(v[3], 0, 255), clamped(v[5], 0, 255), a1);
  } else {
    ends[first] = contracted(v[1], v[3], v[5], a1);
    ends[first + 1] = contracted(v[0], v[2], v[4], a0);
  }
}

/** By 64 times the exact value: the code nearest to its half, which keeps 11 of 16 bits. */
const halfCodes = once(() =>
  Uint8Array.from({ length: 64 * 255 + 1 }, (_, mixed) => {
    const wide = (257 * mixed + 32) >> 6;
    const dropped = Math.max(21 - Math.clz32(wide), 0);
    return (255 * ((wide >> dropped) << dropped) + 0x8000) >> 16;
  }),
);

const srgbCodes = once(() => Uint8Array.from({ length: 64 * 255 + 1 }, (_, mixed) => (mixed + 32) >> 6));

/** The channel that has a plane of its own, which is stored below the weights, or −1. */
export function astcLoneChannel(file: DataView, at: number, { planes, weightBits }: AstcMode): number {
  const first = 126 - weightBits;
  return planes > 1 ? (file.getUint16(at + (first >> 3), true) >> (first & 7)) & 3 : -1;
}

export function astcDecoder({ blockWidth, blockHeight, encoding }: Format): BlockDecoder {
  const size: Size = [blockWidth, blockHeight];
  const area = blockWidth * blockHeight;
  const [modeAt, ranges] = [astcModes(size), endpointRanges()];
  const [colorCodes, alphaCodes] = [encoding === 'srgb' ? srgbCodes() : halfCodes(), halfCodes()];
  const [block, codes, values, ends] = [
    new BitReader(),
    new Uint8Array(64),
    new Int32Array(8),
    new Int32Array(6),
  ];
  /** For each plane and texel, in sixteenths. */
  const weights = new Int32Array(2 * area);
  const patterns = new Map<number, Uint8Array>();

  /** Fills `ends`, and returns each texel's subset. */
  function readEndpoints(mode: AstcMode): Uint8Array {
    block.seek(11);
    const subsets = 1 + block.read(2);
    const seed = subsets > 1 ? block.read(12) : 0;
    const endpointMode = block.read(4);
    const pairs = 1 + (endpointMode >> 2);
    const range = ranges[pairs * subsets][(subsets > 1 ? 99 : 111) - mode.weightBits - 2 * (mode.planes - 1)];
    readSequence(block, range, 2 * pairs * subsets, codes);
    for (let subset = 0; subset < subsets; subset++) {
      for (let at = 0; at < 2 * pairs; at++) values[at] = range.values[codes[2 * pairs * subset + at]];
      setEndpoints(endpointMode, values, ends, 2 * subset);
    }
    const key = 4 * seed + subsets;
    if (!patterns.has(key)) patterns.set(key, patternOf(size, subsets, seed));
    return patterns.get(key)!;
  }

  function readWeights({ range, planes, points, shares, weights: byCode }: AstcMode): void {
    readSequence(block, range, planes * points, codes);
    weights.fill(8);
    for (let plane = 0; plane < planes; plane++) {
      for (let at = 0; at < shares.length; at += 3)
        weights[plane * area + shares[at]] += shares[at + 2] * byCode[codes[planes * shares[at + 1] + plane]];
    }
  }

  return (file, at, texels) => {
    const mode = modeAt(file, at);
    if (!mode) {
      const top = (channel: number): number => file.getUint8(at + 9 + 2 * channel);
      return void texels.fill(rgba(top(0), top(1), top(2), top(3)));
    }
    block.start(file, at);
    const subsets = readEndpoints(mode);
    block.startReversed(file, at);
    readWeights(mode);
    const loneChannel = astcLoneChannel(file, at, mode);
    for (let texel = 0; texel < area; texel++) {
      const first = ends[2 * subsets[texel]];
      const second = ends[2 * subsets[texel] + 1];
      let color = 0;
      for (let channel = 0, shift = 0; channel < 4; channel++, shift += 8) {
        const weight = weights[channel === loneChannel ? area + texel : texel] >> 4;
        const mixed = (64 - weight) * ((first >> shift) & 255) + weight * ((second >> shift) & 255);
        color |= (channel < 3 ? colorCodes : alphaCodes)[mixed] << shift;
      }
      texels[texel] = color;
    }
  };
}
