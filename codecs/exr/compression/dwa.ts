// DWAA and DWAB. Rules in each chunk say, by name and type, which channels are lossy, run-length coded or deflated.

import { textAt, viewOf } from '../../file-bytes.ts';
import { unsupportedFile } from '../../refusals.ts';
import { layerOf, suffixOf } from '../channel-choice.ts';
import { FLOAT_BITS_OF_HALF } from '../halves.ts';
import { LABEL, SAMPLE_TYPES, type Channel } from '../header.ts';
import { blockBytes, cutter, damaged, planeOf, type Block, type Decompressor, type Plane } from './block.ts';
import { decodeCosines, LINEAR_OF_CODED, type Coefficients } from './dwa-cosines.ts';
import { decodeHuffman } from './huffman.ts';
import { expandRuns, fromDifferences, inflate } from './zip.ts';

const FIELDS = [
  'version',
  'plainBytes',
  'plainStored',
  'acStored',
  'dcStored',
  'runsStored',
  'runsBytes',
  'runsExpanded',
  'acCount',
  'dcCount',
  'acDeflated',
] as const;
const SCHEMES = ['plain', 'lossy', 'runs'] as const;

type Sizes = Record<(typeof FIELDS)[number], number>;

interface Rule {
  scheme: (typeof SCHEMES)[number];
  /** 0, 1 or 2 for red, green or blue, and otherwise −1. */
  color: number;
}

const PLAIN: Rule = { scheme: 'plain', color: -1 };

/** The last rule that fits each channel. A rule is a suffix, a byte of flags and a sample type. */
function rulesFor(channels: Channel[], data: Uint8Array): Rule[] {
  const rules = channels.map(() => PLAIN);
  for (let at = 0; at < data.length;) {
    const end = data.indexOf(0, at);
    const flags = data[end + 1];
    const scheme = SCHEMES.at((flags >> 2) & 3);
    if (end < 0 || end + 3 > data.length || !scheme) throw damaged('DWA rules');
    const suffix = textAt(data, at, end - at);
    for (const [index, { name, type }] of channels.entries()) {
      const fits = suffix === (flags & 1 ? suffixOf(name).toLowerCase() : suffixOf(name));
      if (fits && type === SAMPLE_TYPES[data[end + 2]]) rules[index] = { scheme, color: (flags >> 4) - 1 };
    }
    at = end + 3;
  }
  return rules;
}

/** Lossy channels in coded order: each layer's red, green and blue (see dwa-layer-order.ts), then the others. */
function lossyGroups(channels: Channel[], rules: Rule[]): Channel[][] {
  const lossy = new Set(channels.filter((_, index) => rules[index].scheme === 'lossy'));
  const layers = new Map<string, Channel[]>();
  for (const [index, channel] of channels.entries()) {
    const { color } = rules[index];
    const layer = layers.get(layerOf(channel.name)) ?? [];
    if (color >= 0 && color < 3 && lossy.has(channel)) layer[color] = channel;
    layers.set(layerOf(channel.name), layer);
  }
  const triples = [...layers.values()].filter((layer) => layer.flat().length === 3);
  for (const channel of triples.flat()) lossy.delete(channel);
  return [...triples, ...[...lossy].map((channel) => [channel])];
}

function wordsOf(bytes: Uint8Array): Uint16Array {
  return new Uint16Array(new Uint8Array(bytes).buffer);
}

function readCoefficients(take: (length: number) => Uint8Array, sizes: Sizes, squares: number): Coefficients {
  const { acStored, acCount, acDeflated, dcStored, dcCount } = sizes;
  if (dcCount !== squares || acCount > 63 * squares) throw damaged('DWA sizes');
  return {
    ac: acDeflated ? wordsOf(inflate(take(acStored), 2 * acCount)) : decodeHuffman(take(acStored), acCount),
    dc: wordsOf(fromDifferences(inflate(take(dcStored), 2 * dcCount))),
    acUsed: 0,
    dcUsed: 0,
  };
}

function lossyPlanes(stream: Coefficients, groups: Channel[][], block: Block): Map<Channel, Plane> {
  const planes = new Map<Channel, Plane>();
  for (const group of groups) {
    for (const [index, halves] of decodeCosines(stream, block, group.length).entries()) {
      const channel = group[index];
      if (group.length === 3 || !channel.perceptuallyLinear) {
        for (let i = 0; i < halves.length; i++) halves[i] = LINEAR_OF_CODED[halves[i]];
      }
      const samples =
        channel.type === 'half' ? halves : new Uint32Array(halves).map((half) => FLOAT_BITS_OF_HALF[half]);
      planes.set(channel, planeOf(samples, block));
    }
  }
  return planes;
}

/** Run-length coded channels hold the first byte of every sample, then the second, and so on. */
function joinBytes(split: Uint8Array, sampleBytes: number): Uint8Array {
  const joined = new Uint8Array(split.length);
  for (let byte = 0, from = 0; byte < sampleBytes; byte++) {
    for (let to = byte; to < joined.length; to += sampleBytes) joined[to] = split[from++];
  }
  return joined;
}

export const dwa: Decompressor = (data, block) => {
  const { width, height, channels } = block;
  const take = cutter(data, 'DWA sizes');
  const sizes = Object.fromEntries(
    FIELDS.map((name) => [name, Number(viewOf(take(8)).getBigUint64(0, true))]),
  ) as Sizes;
  if (sizes.version > 0xff) throw damaged('DWA sizes');
  if (sizes.version !== 2)
    throw unsupportedFile(LABEL, `uses version ${sizes.version} of DWA`, 'save it again');
  const rules = rulesFor(channels, take(Math.max(0, viewOf(take(2)).getUint16(0, true) - 2)));
  const bytesOf = (scheme: Rule['scheme']): number =>
    blockBytes({ width, height, channels: channels.filter((_, index) => rules[index].scheme === scheme) });
  // Run-length coding at most doubles its input.
  if (sizes.runsBytes > 2 * bytesOf('runs')) throw damaged('DWA sizes');

  const groups = lossyGroups(channels, rules);
  const squares = groups.flat().length * Math.ceil(width / 8) * Math.ceil(height / 8);
  const takePlain = cutter(inflate(take(sizes.plainStored), bytesOf('plain')), 'DWA sizes');
  const lossy = lossyPlanes(readCoefficients(take, sizes, squares), groups, block);
  const takeRuns = cutter(
    expandRuns(inflate(take(sizes.runsStored), sizes.runsBytes), bytesOf('runs')),
    'DWA sizes',
  );
  return channels.map((channel, index) => {
    const length = width * height * channel.bytes;
    if (rules[index].scheme === 'runs') return planeOf(joinBytes(takeRuns(length), channel.bytes), block);
    return lossy.get(channel) ?? planeOf(takePlain(length), block);
  });
};
