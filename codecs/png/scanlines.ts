// A PNG file's scanlines, inflated while the file is still arriving.

import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import { callbackify } from 'node:util';
import { constants, crc32, type Inflate } from 'node:zlib';
import { discard } from '../discard.ts';
import { createInflate } from '../zlib.ts';

const SIGNATURE_BYTES = 8;
/** A chunk's length and type. The checksum of the chunk before it is read with them. */
const HEAD_BYTES = 8;
const CHECKSUM_BYTES = 4;
/** Each piece costs a trip to libuv's pool. */
const SCANLINE_PIECE_BYTES = 1 << 20;

/** Each piece is overwritten, and is done with when the next is asked for. */
export type FilePieces = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Follows the chunks through a file that is cut anywhere, and checks their sums. */
class ChunkWalk {
  readonly #joint = Buffer.alloc(CHECKSUM_BYTES + HEAD_BYTES);
  #held = CHECKSUM_BYTES;
  #type = '';
  /** Of the current chunk's data. */
  #left = SIGNATURE_BYTES;
  #sum = 0;
  ended = false;

  /** Moves the IDAT data in the file's next piece to its start, and returns that. */
  texelsIn(piece: Uint8Array): Uint8Array {
    let kept = 0;
    for (let at = 0; at < piece.length && !this.ended;) {
      if (this.#left === 0) {
        this.#takeJoint(piece[at++]);
        continue;
      }
      const data = piece.subarray(at, at + this.#left);
      if (this.#type) this.#sum = crc32(data, this.#sum);
      if (this.#type === 'IDAT') {
        piece.copyWithin(kept, at, at + data.length);
        kept += data.length;
      }
      at += data.length;
      this.#left -= data.length;
    }
    return piece.subarray(0, kept);
  }

  #takeJoint(byte: number): void {
    const joint = this.#joint;
    joint[this.#held++] = byte;
    if (this.#held === CHECKSUM_BYTES) {
      if (joint.readUInt32BE(0) !== this.#sum) throw new Error(`${this.#type} has a wrong checksum`);
      this.ended = this.#type === 'IEND';
    } else if (this.#held === joint.length) {
      this.#held = 0;
      this.#left = joint.readUInt32BE(4);
      this.#type = joint.toString('latin1', 8);
      this.#sum = crc32(joint.subarray(8));
      // A capital first letter marks a chunk that a reader must understand.
      if (!/^([a-z]|IHDR|PLTE|IDAT|IEND)/.test(this.#type)) throw new Error(`${this.#type} is unknown`);
    }
  }
}

async function feed(inflate: Inflate, file: FilePieces): Promise<void> {
  const walk = new ChunkWalk();
  for await (const piece of file) {
    await new Promise((resolve) => inflate.write(walk.texelsIn(piece), resolve));
    if (inflate.destroyed) return;
    if (walk.ended) return void inflate.end();
  }
  throw new Error('the file has no IEND');
}

/**
 * Gives `take` the filtered scanlines, in pieces that are cut anywhere and that it must not keep. It should throw
 * once it has had more than `mostBytes`. Rejects at any damage.
 */
export async function inflateScanlines(
  file: FilePieces,
  mostBytes: number,
  take: (piece: Uint8Array) => void,
): Promise<void> {
  const chunkSize = Math.min(SCANLINE_PIECE_BYTES, mostBytes + constants.Z_MIN_CHUNK);
  const inflate = createInflate({ chunkSize });
  const taker = new Writable({
    highWaterMark: 2 * chunkSize,
    write: callbackify(async (piece: Uint8Array<ArrayBuffer>, _encoding: string) => {
      // A turn later zlib has started on the next piece, on libuv's thread pool, and so on another core.
      await setImmediate();
      take(piece);
      // zlib fills a buffer with one piece after another, and then takes a new one.
      if (piece.byteOffset + piece.length === SCANLINE_PIECE_BYTES) discard(piece.buffer);
    }),
  });
  try {
    await Promise.all([feed(inflate, file), pipeline(inflate, taker)]);
  } finally {
    inflate.destroy();
  }
}
