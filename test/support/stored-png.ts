import { inflateSync } from 'node:zlib';
import type { Image } from '../../core/texture.ts';
import { ADAM7 } from '../../fixtures/png.ts';

const CHANNELS = [1, 0, 3, 1, 2, 0, 4];

function predict(filter: number, left: number, up: number, corner: number): number {
  if (filter === 0) return 0;
  if (filter === 1) return left;
  if (filter === 2) return up;
  if (filter === 3) return (left + up) >> 1;
  const toLeft = Math.abs(up - corner);
  const toUp = Math.abs(left - corner);
  const toCorner = Math.abs(left + up - 2 * corner);
  if (toLeft <= toUp && toLeft <= toCorner) return left;
  return toUp <= toCorner ? up : corner;
}

function readChunks(file: Buffer) {
  const chunks: Record<string, Buffer[]> = {};
  for (let offset = 8; !chunks.IEND; offset += 12 + file.readUInt32BE(offset)) {
    const data = file.subarray(offset + 8, offset + 8 + file.readUInt32BE(offset));
    (chunks[file.toString('latin1', offset + 4, offset + 8)] ??= []).push(data);
  }
  return chunks;
}

function readSamples(header: Buffer, filtered: Buffer) {
  const [width, height, depth, channels] = [
    header.readUInt32BE(0),
    header.readUInt32BE(4),
    header[8],
    CHANNELS[header[9]],
  ];
  const texelBytes = Math.ceil((channels * depth) / 8);
  const samples = new Uint16Array(width * height * channels);
  let offset = 0;
  for (const [firstX, firstY, stepX, stepY] of header[12] ? ADAM7 : [[0, 0, 1, 1]]) {
    if (firstX >= width) continue;
    let above: Buffer = Buffer.alloc(Math.ceil((Math.ceil((width - firstX) / stepX) * channels * depth) / 8));
    for (let y = firstY; y < height; y += stepY) {
      const line = filtered.subarray(offset + 1, offset + 1 + above.length);
      for (let i = 0; i < line.length; i++) {
        const back = i - texelBytes;
        line[i] += predict(filtered[offset], back < 0 ? 0 : line[back], above[i], back < 0 ? 0 : above[back]);
      }
      for (let x = firstX, bit = 0; x < width; x += stepX) {
        for (let channel = 0; channel < channels; channel++, bit += depth) {
          samples[(y * width + x) * channels + channel] =
            depth === 16
              ? line.readUInt16BE(bit >> 3)
              : (line[bit >> 3] >> (8 - depth - (bit & 7))) & ((1 << depth) - 1);
        }
      }
      above = line;
      offset += 1 + line.length;
    }
  }
  return { width, height, depth, channels, samples };
}

/** A PNG's stored values in the format that `SourceInfo` promises, decoded from the specification without sharp. */
export function storedPng(bytes: Uint8Array): Image {
  const chunks = readChunks(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  const { width, height, depth, channels, samples } = readSamples(
    chunks.IHDR[0],
    inflateSync(Buffer.concat(chunks.IDAT)),
  );
  const palette = chunks.IHDR[0][9] === 3 ? chunks.PLTE[0] : undefined;
  const transparency = chunks.tRNS?.[0];
  if (depth === 16 && channels === 1 && !transparency) {
    return { format: 'r16unorm', width, height, data: new Uint8Array(samples.buffer) };
  }
  const white = depth === 16 ? 65535 : 255;
  const scale = white / (2 ** depth - 1);
  const rgba = depth === 16 ? new Uint16Array(width * height * 4) : new Uint8Array(width * height * 4);
  for (let texel = 0; texel < width * height; texel++) {
    const first = texel * channels;
    let keyed = transparency !== undefined && !palette;
    for (let channel = 0; channel < 3; channel++) {
      const source = channels < 3 ? 0 : channel;
      const sample = samples[first + source];
      rgba[4 * texel + channel] = palette ? palette[3 * sample + channel] : sample * scale;
      keyed &&= transparency.readUInt16BE(2 * source) === sample;
    }
    if (palette) rgba[4 * texel + 3] = transparency?.[samples[first]] ?? white;
    else if (channels % 2 === 0) rgba[4 * texel + 3] = samples[first + channels - 1];
    else rgba[4 * texel + 3] = keyed ? 0 : white;
  }
  return {
    format: depth === 16 ? 'rgba16unorm' : 'rgba8unorm',
    width,
    height,
    data: new Uint8Array(rgba.buffer),
  };
}
