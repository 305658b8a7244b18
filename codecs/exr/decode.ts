import { FORMATS } from '../../core/formats.ts';
import type { SourceInfo } from '../../core/source.ts';
import { createImage, levelSize, type Image } from '../../core/texture.ts';
import { viewOf } from '../file-bytes.ts';
import type { NamedChannel } from './channel-choice.ts';
import { checkChunks, chunksOf, compressionOf, type Chunk, type Compression } from './chunks.ts';
import { b44 } from './compression/b44.ts';
import {
  blockBytes,
  damaged,
  planesOfScanlines,
  type Decompressor,
  type Plane,
} from './compression/block.ts';
import { dwa } from './compression/dwa.ts';
import { piz } from './compression/piz.ts';
import { pxr24 } from './compression/pxr24.ts';
import { rle, zip } from './compression/zip.ts';
import { FLOAT_BITS_OF_HALF } from './halves.ts';
import type { ExrHeader, Part, SampleType } from './header.ts';

const DECOMPRESSORS: Partial<Record<Compression['name'], Decompressor>> = { rle, zip, piz, pxr24, b44, dwa };
const ONE = { half: 0x3c00, float: 0x3f80_0000, uint: 1 };

/** A level being filled. Samples move as bits, which keeps every NaN as it is. */
interface Target {
  type: SampleType;
  width: number;
  channels: number;
  samples: Uint16Array | Uint32Array;
}

function targetOf({ format, width, data }: Image): Target {
  const { channels, bits, encoding } = FORMATS[format];
  if (bits[0] === 16) return { type: 'half', width, channels, samples: new Uint16Array(data.buffer) };
  return {
    type: encoding === 'uint' ? 'uint' : 'float',
    width,
    channels,
    samples: new Uint32Array(data.buffer),
  };
}

function decompress({ data, width, height }: Chunk, part: Part): Plane[] {
  const block = { width, height, channels: part.channels };
  // A chunk that compression would not shrink is stored as it is.
  if (data.length === blockBytes(block)) return planesOfScanlines(data, block);
  const decompressor = DECOMPRESSORS[compressionOf(part).name];
  if (!decompressor) throw damaged('sizes');
  return decompressor(data, block);
}

function copyPlane(plane: Plane, type: SampleType, chunk: Chunk, target: Target, channel: number): void {
  const { samples, channels } = target;
  const view = viewOf(plane.bytes);
  const floats = new Float32Array(samples.buffer, 0, samples.byteLength >>> 2);
  const widening = type !== target.type;
  for (let y = 0; y < chunk.height; y++) {
    let to = ((chunk.y + y) * target.width + chunk.x) * channels + channel;
    for (let x = 0, row = y * plane.stride; x < chunk.width; x++, to += channels) {
      if (type === 'half') {
        const half = view.getUint16(row + 2 * x, true);
        samples[to] = widening ? FLOAT_BITS_OF_HALF[half] : half;
      } else if (widening) floats[to] = view.getUint32(row + 4 * x, true);
      else samples[to] = view.getUint32(row + 4 * x, true);
    }
  }
}

function fillAlpha({ samples, type }: Target): void {
  const one = ONE[type];
  for (let at = 3; at < samples.length; at += 4) samples[at] = one;
}

export function decodeChannels(
  bytes: Uint8Array,
  header: ExrHeader,
  chosen: NamedChannel[],
  info: SourceInfo,
): Image[][] {
  const parts = [...new Set(chosen.map(({ part }) => part))];
  for (const part of parts) checkChunks(bytes, header, part, info.levelCount);
  const images = Array.from({ length: info.levelCount }, (_, level) =>
    createImage({ format: info.format, ...levelSize(info, level) }),
  );
  const targets = images.map((image) => targetOf(image));
  for (const part of parts) {
    const sources = chosen.map(({ channel }) => part.channels.indexOf(channel));
    for (const chunk of chunksOf(bytes, header, part, info.levelCount)) {
      const planes = decompress(chunk, part);
      for (const [channel, source] of sources.entries()) {
        if (source >= 0)
          copyPlane(planes[source], part.channels[source].type, chunk, targets[chunk.level], channel);
      }
    }
  }
  if (chosen.length === 3) for (const target of targets) fillAlpha(target);
  return images.map((image) => [image]);
}
