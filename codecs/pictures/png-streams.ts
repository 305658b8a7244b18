// A PNG's decoder stops reading a zlib stream once it has enough. This finds streams that hold far more.

import { Readable } from 'node:stream';
import { createInflate } from 'node:zlib';
import { textAt, viewOf } from '../file-bytes.ts';
import { brokenFile } from '../refusals.ts';

/** The most that deflate shrinks data. */
const MAX_RATIO = 1032;
/** What profiles and text may inflate to, and texels beyond the header's size. */
const ALLOWANCE = 2 ** 26;
/** Keeps the walk short. A surplus that lies past it is only left uninflated. */
const MAX_CHUNKS = 2 ** 15;
const MAX_NAME_BYTES = 80;
const HEADER_CHUNK = 8;
/** By colour type. */
const SAMPLES = [1, 0, 3, 1, 2, 0, 4];

/** The zlib stream in a chunk of text or a profile, after its name and flags. */
function noteStream(type: string, data: Uint8Array): Uint8Array | undefined {
  const flag = data.subarray(0, MAX_NAME_BYTES).indexOf(0) + 1;
  if (type === 'iCCP' || type === 'zTXt') return data.subarray(flag + 1);
  if (type !== 'iTXt' || data[flag] !== 1) return undefined;
  // A language and a translated name come first.
  const rest = data.subarray(flag + 2, flag + 1024);
  return data.subarray(flag + 3 + rest.indexOf(0, rest.indexOf(0) + 1));
}

function streamsOf(bytes: Uint8Array): { texels: Uint8Array[]; notes: Uint8Array[] } {
  const view = viewOf(bytes);
  const texels: Uint8Array[] = [];
  const notes: Uint8Array[] = [];
  for (let count = 0, at = HEADER_CHUNK; count < MAX_CHUNKS && at + 8 <= bytes.length; count++) {
    const type = textAt(bytes, at + 4, 4);
    if (type === 'IEND') break;
    const data = bytes.subarray(at + 8, at + 8 + view.getUint32(at));
    if (type === 'IDAT') texels.push(data);
    const note = noteStream(type, data);
    if (note) notes.push(note);
    at += 12 + data.length;
  }
  return { texels, notes };
}

function lengthOf(pieces: Uint8Array[]): number {
  return pieces.reduce((sum, { length }) => sum + length, 0);
}

/** Counts without keeping, and stops soon after `limit`. Damage is left for the decoder to report. */
function inflatedBytes(pieces: Uint8Array[], limit: number): Promise<number> {
  return new Promise((resolve) => {
    const inflate = Readable.from(pieces).pipe(createInflate({ chunkSize: 2 ** 20 }));
    let count = 0;
    inflate.on('data', ({ length }: Uint8Array) => {
      count += length;
      if (count > limit) inflate.destroy();
    });
    for (const event of ['error', 'close']) inflate.on(event, () => resolve(count));
  });
}

/** An upper bound. An interlaced picture has up to twice the rows, each with a filter byte and padding. */
function scanlineBytes(bytes: Uint8Array): number {
  const header = viewOf(bytes.subarray(HEADER_CHUNK + 8));
  const texelBits = header.getUint8(8) * SAMPLES[header.getUint8(9)];
  return header.getUint32(4) * (Math.ceil((header.getUint32(0) * texelBits) / 8) + 4);
}

/** Inflates only what no encoder writes: texels that are longer compressed than plain, and very long notes. */
export async function checkStreams(bytes: Uint8Array): Promise<void> {
  const { texels, notes } = streamsOf(bytes);
  const needed = scanlineBytes(bytes);
  // Fixed Huffman codes take up to nine bits a byte.
  const tooLong = lengthOf(texels) > (9 / 8) * needed + ALLOWANCE / MAX_RATIO;
  if (tooLong && (await inflatedBytes(texels, needed + ALLOWANCE)) > needed + ALLOWANCE)
    throw brokenFile('PNG', `its texels inflate to far more than the ${needed} bytes that its header needs`);

  let left = ALLOWANCE;
  for (const note of notes.filter(({ length }) => length > ALLOWANCE / MAX_RATIO)) {
    left -= await inflatedBytes([note], left);
    if (left < 0) throw brokenFile('PNG', `its profile or text inflates to more than ${ALLOWANCE} bytes`);
  }
}
