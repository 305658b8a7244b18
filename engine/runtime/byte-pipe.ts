// A thread cannot see its caller's memory. This shows it a file piece by piece, through a ring that the two share.

import { on } from 'node:events';
import { MessageChannel, type MessagePort } from 'node:worker_threads';
import { copyShared } from './shared-memory.ts';

const PIECE_BYTES = 1 << 20;
/** Enough that the thread does not run dry while a busy event loop comes round. */
const RING_BYTES = 4 * PIECE_BYTES;

/** A message to the reader says that the next piece is in the ring, and one from it that a place is free. */
export interface BytePipe {
  port: MessagePort;
  /** Not a typed array: Deno visits every element of one that it receives. */
  ring: SharedArrayBuffer;
  length: number;
}

/** Kept, since shared memory never prompts the collector. */
const rings = new WeakMap<object, SharedArrayBuffer>();

/** `read` gives the pipe to `thread`, with its port in the transfer list. The thread calls `piecesFrom`. */
export async function pipeBytes<Value>(
  bytes: Uint8Array,
  thread: object,
  read: (pipe: BytePipe) => Promise<Value>,
): Promise<Value> {
  const ring = rings.get(thread) ?? new SharedArrayBuffer(RING_BYTES);
  rings.set(thread, ring);
  const { port1: ours, port2: theirs } = new MessageChannel();
  let at = 0;
  const send = (): void => {
    if (at >= bytes.length) return;
    copyShared(bytes.subarray(at, at + PIECE_BYTES), new Uint8Array(ring), at % RING_BYTES);
    at += PIECE_BYTES;
    ours.postMessage(undefined);
  };
  ours.on('message', send);
  try {
    const reading = read({ port: theirs, ring, length: bytes.length });
    for (let filled = 0; filled < RING_BYTES; filled += PIECE_BYTES) send();
    return await reading;
  } finally {
    ours.off('message', send).close();
  }
}

/** Each piece is overwritten by the next. */
export async function* piecesFrom({ port, ring, length }: BytePipe): AsyncGenerator<Uint8Array> {
  const arrivals = on(port, 'message');
  const piece = new Uint8Array(Math.min(length, PIECE_BYTES));
  for (let at = 0; at < length; at += PIECE_BYTES) {
    await arrivals.next();
    const count = Math.min(length - at, PIECE_BYTES);
    copyShared(new Uint8Array(ring, at % RING_BYTES, count), piece);
    port.postMessage(undefined);
    yield piece.subarray(0, count);
  }
}
