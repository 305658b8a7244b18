// sharp inflates a PNG's zlib streams to their ends, however far off. This refuses those that hold far too much.

import { setImmediate } from 'node:timers/promises';
import { createInflate } from '../zlib.ts';
import { textAt, viewOf } from '../file-bytes.ts';
import { brokenFile } from '../refusals.ts';
import { inflateScanlines } from './scanlines.ts';

/** The most that deflate shrinks data. */
const MAX_RATIO = 1032;
/** What profiles and text may inflate to, and texels beyond the header's size. */
const ALLOWANCE = 2 ** 26;
/** A stream no longer than this is within the allowance, whatever it holds. */
const HARMLESS_BYTES = Math.floor(ALLOWANCE / MAX_RATIO);
/** The event loop runs after this many. */
const CHUNKS_A_TURN = 2 ** 14;
/** Real files have a few. */
const MAX_NOTES = 10_000;
const MAX_NAME_BYTES = 80;
const HEADER_CHUNK = 8;
const [IDAT, IEND] = [0x4944_4154, 0x4945_4e44];
/** By colour type. */
export const SAMPLES = [1, 0, 3, 1, 2, 0, 4];

/** The zlib stream in a chunk of text or a profile, after its name and flags. */
function noteStream(type: string, data: Uint8Array): Uint8Array | undefined {
  if (type !== 'iCCP' && type !== 'zTXt' && type !== 'iTXt') return undefined;
  const flag = data.subarray(0, MAX_NAME_BYTES).indexOf(0) + 1;
  if (type !== 'iTXt') return data.subarray(flag + 1);
  if (data[flag] !== 1) return undefined;
  // A language and a translated name come first.
  const rest = Buffer.from(data.buffer, data.byteOffset, data.length).subarray(flag + 2);
  return data.subarray(flag + 3 + rest.indexOf(0, rest.indexOf(0) + 1));
}

async function notesIn(bytes: Uint8Array): Promise<Uint8Array[]> {
  const view = viewOf(bytes);
  const notes: Uint8Array[] = [];
  for (let count = 1, at = HEADER_CHUNK; at + 8 <= bytes.length; count++) {
    if (count % CHUNKS_A_TURN === 0) await setImmediate();
    const length = view.getUint32(at);
    const type = view.getUint32(at + 4);
    if (type === IEND) break;
    // A large file has thousands of IDAT chunks, and this runs on the event loop.
    const note =
      type !== IDAT && noteStream(textAt(bytes, at + 4, 4), bytes.subarray(at + 8, at + 8 + length));
    if (note && notes.push(note) > MAX_NOTES)
      throw brokenFile('PNG', `it has more than ${MAX_NOTES} compressed profiles or texts`);
    at += 12 + length;
  }
  return notes;
}

/** Counts without keeping, and stops soon after `limit`. Damage is left for the decoder to report. */
function inflatedBytes(stream: Uint8Array, limit: number): Promise<number> {
  return new Promise((resolve) => {
    const inflate = createInflate({ chunkSize: Math.min(2 ** 20, 64 * (stream.length + 1)) }).end(stream);
    let count = 0;
    inflate.on('data', ({ length }: Uint8Array) => {
      count += length;
      if (count > limit) inflate.destroy();
    });
    for (const event of ['error', 'close']) inflate.on(event, () => resolve(count));
  });
}

export async function checkNotes(bytes: Uint8Array): Promise<void> {
  const notes = await notesIn(bytes);
  if (notes.reduce((sum, { length }) => sum + length, 0) <= HARMLESS_BYTES) return;
  let left = ALLOWANCE;
  for (const note of notes) {
    left -= await inflatedBytes(note, left);
    if (left < 0) throw brokenFile('PNG', `its profile or text inflates to more than ${ALLOWANCE} bytes`);
  }
}

/** An upper bound. An interlaced picture has up to twice the rows, each with a filter byte and padding. */
function scanlineBytes(bytes: Uint8Array): number {
  const header = viewOf(bytes.subarray(HEADER_CHUNK + 8));
  const texelBits = header.getUint8(8) * SAMPLES[header.getUint8(9)];
  return header.getUint32(4) * (Math.ceil((header.getUint32(0) * texelBits) / 8) + 4);
}

/** Damage ends the count a piece sooner than it ends sharp's reading, so a piece is a harmless length. */
function* piecesOf(bytes: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += HARMLESS_BYTES)
    yield new Uint8Array(bytes.subarray(at, at + HARMLESS_BYTES));
}

export async function checkTexels(bytes: Uint8Array): Promise<void> {
  const needed = scanlineBytes(bytes);
  let left = needed + ALLOWANCE;
  if (bytes.length * MAX_RATIO <= left) return;
  await inflateScanlines(piecesOf(bytes), left, ({ length }) => {
    left -= length;
    if (left < 0)
      throw brokenFile(
        'PNG',
        `its texels inflate to far more than the ${needed} bytes that its header needs`,
      );
  }).catch((error: unknown) => {
    // Damage is left for sharp to report.
    if (left < 0) throw error;
  });
}
