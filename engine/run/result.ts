import { discard } from '../../codecs/discard.ts';
import { TexkilnError } from '../../core/errors.ts';
import type { Report } from '../../core/report.ts';
import { chunksOf } from '../runtime/digest.ts';
import type { Result } from '../types.ts';
import type { WrittenFile } from './write.ts';

/** A smaller buffer may be a pool's or a table's, and is not worth freeing. */
const LEAST_FREED_BYTES = 1 << 19;

/** Frees the buffers behind `views`, except those behind `kept`: a level that a job left unchanged is a view of its source. */
export function free(views: Uint8Array[], kept: Uint8Array[]): void {
  const buffers = new Set(views.map(({ buffer }) => buffer));
  for (const { buffer } of kept) buffers.delete(buffer);
  for (const buffer of buffers)
    if (buffer instanceof ArrayBuffer && buffer.byteLength >= LEAST_FREED_BYTES) discard(buffer);
}

/** `inputs` are all the caller's files, parts included. */
export function createResult(
  file: WrittenFile,
  report: Report,
  key: Result['key'],
  inputs: Uint8Array[],
): Result {
  let pieces: Uint8Array[] | undefined = file.pieces;
  const byteLength = pieces.reduce((sum, { length }) => sum + length, 0);

  function held(): Uint8Array[] {
    if (pieces) return pieces;
    throw new TexkilnError('bad-request', 'the result has been released; read it before calling release()');
  }

  function* chunksWhileHeld(all: Uint8Array[]): Generator<Uint8Array> {
    for (const chunk of chunksOf(all)) {
      held();
      yield chunk;
    }
    // A freed piece is empty, which must not look like the end of the file.
    held();
  }

  return {
    report,
    contentType: file.contentType,
    byteLength,
    chunks: () => chunksWhileHeld(held()),
    bytes() {
      const all = held();
      const copy = new Uint8Array(byteLength);
      let at = 0;
      for (const piece of all) {
        copy.set(piece, at);
        at += piece.length;
      }
      return copy;
    },
    key,
    release() {
      if (pieces) free(pieces, inputs);
      pieces = undefined;
    },
  };
}
