import { discard } from '../../codecs/discard.ts';
import { TexkilnError } from '../../core/errors.ts';
import type { Report } from '../../core/report.ts';
import { chunksOf } from '../runtime/digest.ts';
import type { JobPlan, Result } from '../types.ts';
import type { WrittenFile } from './write.ts';

/** A smaller buffer may be a pool's or a table's, and is not worth freeing. */
const LEAST_FREED_BYTES = 1 << 19;

/** The buffers behind `pieces` that the job made. A level that it left unchanged may be a view of an input. */
function ownBuffers(pieces: Uint8Array[], inputs: Uint8Array[]): ArrayBuffer[] {
  const buffers = new Set(pieces.map(({ buffer }) => buffer));
  for (const { buffer } of inputs) buffers.delete(buffer);
  return [...buffers]
    .filter((buffer) => buffer instanceof ArrayBuffer)
    .filter(({ byteLength }) => byteLength >= LEAST_FREED_BYTES);
}

/** `inputs` are all the caller's files, parts included. */
export function createResult(file: WrittenFile, report: Report, plan: JobPlan, inputs: Uint8Array[]): Result {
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
    key: () => plan.key(),
    release() {
      if (pieces) for (const buffer of ownBuffers(pieces, inputs)) discard(buffer);
      pieces = undefined;
    },
  };
}
