// ASTC's LDR profile. A block has up to four partitions, each with two endpoints, and a grid of weights in one or two planes.
// Endpoints are stored upwards after the header. Weights are stored downwards from the last bit.

import type { Format } from '../../../core/formats.ts';
import { bitReader, field, type BitReader } from '../bits.ts';
import { blockModeOf, type BlockMode } from './block-mode.ts';
import { endpointsOf, valueCount } from './endpoints.ts';
import { eachTexel, infilled, infillOf, partitionsOf } from './footprint.ts';
import { endpointRange, readSequence } from './integer-sequence.ts';
import { decodeModes, ERROR_COLOR, interpolated, type DecodeMode } from './interpolation.ts';
import { ENDPOINT_VALUES, WEIGHTS } from './ranges.ts';

const VOID_EXTENT = 0b111111100;
const NO_EXTENT = 2 ** 13 - 1;
const MAX_ENDPOINT_VALUES = 18;

interface Header {
  seed: number;
  /** The colour endpoint mode of each partition. */
  endpointModes: number[];
  /** The channel that takes the second plane of weights. */
  dualChannel?: number;
  /** The room that is left for the endpoints. */
  endpointBits: number;
}

/** One colour for the whole block, unless the block is HDR or illegal. */
function voidExtentColor(block: Uint8Array, channels: DecodeMode[]): number[] {
  const read = bitReader(block, 9);
  const [hdr, reserved] = [read(1), read(2)];
  const extent = [read(13), read(13), read(13), read(13)];
  const [left, right, top, bottom] = extent;
  const legal = (left < right && top < bottom) || extent.every((edge) => edge === NO_EXTENT);
  return !hdr && reserved === 3 && legal ? channels.map((mode) => mode.code(read(16))) : ERROR_COLOR;
}

/** `read` is just past the block mode. What the header has no room for lies directly below the weights. */
function readHeader(block: Uint8Array, read: BitReader, { planes, weightBits }: BlockMode): Header {
  let top = 128 - weightBits;
  const readBelow = (count: number): number => bitReader(block, (top -= count))(count);
  const partitions = read(2) + 1;
  const seed = partitions > 1 ? read(10) : 0;
  // Unless this is 0, each partition's mode is in this class of four modes or in the one before.
  const upperClass = partitions > 1 ? read(2) : 0;
  const modeBits = read(4) | (upperClass > 0 ? readBelow(3 * partitions - 4) << 4 : 0);
  const endpointModes = Array.from({ length: partitions }, (_, partition) => {
    if (upperClass === 0) return modeBits;
    const at = partitions + 2 * partition;
    return 4 * (upperClass - 1 + field(modeBits, partition)) + field(modeBits, at + 1, at);
  });
  const dualChannel = planes === 2 ? readBelow(2) : undefined;
  return { seed, endpointModes, dualChannel, endpointBits: top - (partitions > 1 ? 29 : 17) };
}

/** The endpoints' values. Too many for the block give nothing. */
function readValues(read: BitReader, { endpointModes, endpointBits }: Header): number[] | undefined {
  const count = endpointModes.reduce((sum, mode) => sum + valueCount(mode), 0);
  const range = endpointRange(count, endpointBits);
  if (!range || count > MAX_ENDPOINT_VALUES) return undefined;
  return readSequence(read, count, range).map((integer) => ENDPOINT_VALUES[range.levels][integer]);
}

/** Each plane's weight for each texel. The planes' weights are stored in turn. */
function readWeights(
  block: Uint8Array,
  { grid, planes, range, weightCount }: BlockMode,
  format: Format,
): number[][] {
  const integers = readSequence(bitReader(block, 127, -1), weightCount, range);
  const weights = integers.map((integer) => WEIGHTS[range.levels][integer]);
  return Array.from({ length: planes }, (_, plane) => {
    const gridWeights = weights.filter((__, at) => at % planes === plane);
    return infillOf(format, grid).map((shares) => infilled(shares, gridWeights));
  });
}

/** An illegal block gives nothing. */
function interpolatedTexels(
  block: Uint8Array,
  format: Format,
  channels: DecodeMode[],
): number[][] | undefined {
  const read = bitReader(block);
  const mode = blockModeOf(read(11));
  if (!mode || mode.grid[0] > format.blockWidth || mode.grid[1] > format.blockHeight) return undefined;
  const header = readHeader(block, read, mode);
  const { seed, endpointModes, dualChannel } = header;
  const values = readValues(read, header);
  if (!values || (endpointModes.length === 4 && mode.planes === 2)) return undefined;

  const endpoints = endpointModes.map((each) => endpointsOf(each, values.splice(0, valueCount(each))));
  const weights = readWeights(block, mode, format);
  return partitionsOf(format, endpoints.length, seed).map((partition, texel) => {
    if (!endpoints[partition]) return ERROR_COLOR;
    const [first, second] = endpoints[partition];
    return channels.map((channel, c) =>
      interpolated(channel, first[c], second[c], weights[c === dualChannel ? 1 : 0][texel]),
    );
  });
}

export function decodeAstc(block: Uint8Array, format: Format): number[][] {
  const channels = decodeModes(format);
  const filled = (rgba: number[]): number[][] => eachTexel(format, () => rgba);
  if (bitReader(block)(9) === VOID_EXTENT) return filled(voidExtentColor(block, channels));
  return interpolatedTexels(block, format, channels) ?? filled(ERROR_COLOR);
}
