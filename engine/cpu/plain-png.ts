// A quicker way through large 8-bit PNG files: Node's zlib inflates on one core while another undoes the
// filters. Anything unusual or damaged is left to sharp, which has the last word on what a file means.

import { Readable } from 'node:stream';
import { createInflate, crc32 } from 'node:zlib';
import { createImage, type Image } from '../../core/texture.ts';
import { compileKernels, copyShared, createWindow, WINDOW_START, windowBytes } from './wasm.ts';

/** The event loop unfilters this much in a turn, which takes about a millisecond. */
const PIECE_BYTES = 1 << 20;
const LEAST_TEXELS = 1 << 20;
const CHANNELS: Record<number, number | undefined> = { 2: 3, 6: 4 };

type Unfilter = (from: number, to: number, width: number, rows: number, channels: number) => number;

/** There is one window. While it is in use the other cores are better spent on other files, by sharp. */
let busy = false;
let window: { memory: WebAssembly.Memory; unfilter: Unfilter } | undefined;

function openWindow(): NonNullable<typeof window> {
  const memory = createWindow();
  const { exports } = new WebAssembly.Instance(compileKernels(), { env: { memory } });
  return { memory, unfilter: exports.unfilterPng as Unfilter };
}

/** The IDAT stream in pieces. Throws at a wrong checksum, at tRNS, and where the file does not end in IEND. */
function* deflated(file: Buffer): Generator<Buffer> {
  let parts: Buffer[] = [];
  let length = 0;
  for (let at = 8, type = ''; type !== 'IEND';) {
    const end = at + 8 + file.readUInt32BE(at);
    type = file.toString('latin1', at + 4, at + 8);
    let sum = crc32(file.subarray(at + 4, at + 8));
    for (at += 8; at < Math.min(end, file.length); at += PIECE_BYTES) {
      const part = file.subarray(at, Math.min(at + PIECE_BYTES, end));
      sum = crc32(part, sum);
      if (type !== 'IDAT') continue;
      parts.push(part);
      length += part.length;
      if (length < PIECE_BYTES) continue;
      yield Buffer.concat(parts);
      [parts, length] = [[], 0];
    }
    if (type === 'tRNS' || sum !== file.readUInt32BE(end)) throw new Error('not a plain PNG');
    at = end + 4;
  }
  yield Buffer.concat(parts);
}

async function unfiltered(file: Buffer, image: Image, channels: number): Promise<Image | undefined> {
  const { width, height, data } = image;
  const [lineBytes, rowBytes] = [1 + width * channels, 4 * width];
  const { memory, unfilter } = (window ??= openWindow());
  const lines = WINDOW_START;
  const texels = lines + PIECE_BYTES + lineBytes + rowBytes;
  const bytes = windowBytes(memory, texels + 2 * (PIECE_BYTES + lineBytes)).fill(
    0,
    texels - rowBytes,
    texels,
  );

  const source = Readable.from(deflated(file), { highWaterMark: 1 });
  // Room for several pieces on each side keeps zlib from waiting for us.
  const options = { chunkSize: PIECE_BYTES, highWaterMark: 4 * PIECE_BYTES };
  const inflate = createInflate(options);
  source.on('error', (error) => inflate.destroy(error)).pipe(inflate);
  let [held, y] = [0, 0];
  for await (const inflated of inflate as AsyncIterable<Buffer>) {
    for (let at = 0; at < inflated.length; at += PIECE_BYTES) {
      const piece = inflated.subarray(at, at + PIECE_BYTES);
      copyShared(piece, bytes, lines + held);
      held += piece.length;
      const rows = Math.floor(held / lineBytes);
      if (y + rows > height || !unfilter(lines, texels, width, rows, channels)) return undefined;
      const end = texels + rows * rowBytes;
      copyShared(bytes.subarray(texels, end), data, y * rowBytes);
      bytes.copyWithin(texels - rowBytes, end - rowBytes, end);
      bytes.copyWithin(lines, lines + rows * lineBytes, lines + held);
      [held, y] = [held - rows * lineBytes, y + rows];
    }
  }
  return y === height && held === 0 && source.readableEnded ? image : undefined;
}

/** The file's texels as `rgba8unorm`, or nothing where sharp should read it. Its header has been checked. */
export async function decodePlainPng({ buffer, byteOffset, length }: Uint8Array): Promise<Image | undefined> {
  const file = Buffer.from(buffer, byteOffset, length);
  const [width, height] = [file.readUInt32BE(16), file.readUInt32BE(20)];
  const [depth, colourType, , , interlaced] = file.subarray(24, 29);
  const channels = CHANNELS[colourType];
  if (busy || !channels || depth !== 8 || interlaced || width * height < LEAST_TEXELS) return undefined;
  busy = true;
  try {
    return await unfiltered(file, createImage({ format: 'rgba8unorm', width, height }), channels);
  } catch {
    return undefined;
  } finally {
    busy = false;
  }
}
