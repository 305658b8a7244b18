// Many PNG files for the price of one: they share the compressed form of all rows but the last.

import { constants, crc32, deflateSync, deflateRawSync, inflateSync } from 'node:zlib';
import type { Image } from '../core/texture.ts';
import { png } from './images.ts';

/** As libpng and sharp cut them. */
const IDAT_BYTES = 8192;

function word(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function adler32(bytes: Uint8Array, before = 1): number {
  let [sum, sums] = [before & 0xffff, before >>> 16];
  for (let at = 0; at < bytes.length; at++) {
    sum = (sum + bytes[at]) % 65521;
    sums = (sums + sum) % 65521;
  }
  return sums * 0x10000 + sum;
}

function idatChunks(stream: Buffer): Buffer[] {
  return Array.from({ length: Math.ceil(stream.length / IDAT_BYTES) }, (_, index) => {
    const data = stream.subarray(index * IDAT_BYTES, (index + 1) * IDAT_BYTES);
    return [word(data.length), Buffer.from('IDAT'), data, word(crc32(data, crc32('IDAT')))];
  }).flat();
}

/** Returns a function that makes the file of `source` with another last row. */
export async function pngSeries(source: Image): Promise<(lastRow: Uint8Array) => Buffer> {
  const file = await png(source);
  const [start, end] = [file.indexOf('IDAT') - 4, file.lastIndexOf('IEND') - 4];
  const pieces: Buffer[] = [];
  for (let at = start; at < end; at += 12 + file.readUInt32BE(at))
    pieces.push(file.subarray(at + 8, at + 8 + file.readUInt32BE(at)));
  const lines = inflateSync(Buffer.concat(pieces)).subarray(0, -(1 + 4 * source.width));
  const shared = deflateSync(lines, { finishFlush: constants.Z_FULL_FLUSH });
  const sharedSum = adler32(lines);

  return (lastRow) => {
    // Filter 0: the row as it is.
    const line = Buffer.concat([Buffer.of(0), lastRow]);
    const stream = Buffer.concat([shared, deflateRawSync(line), word(adler32(line, sharedSum))]);
    return Buffer.concat([file.subarray(0, start), ...idatChunks(stream), file.subarray(end)]);
  };
}
