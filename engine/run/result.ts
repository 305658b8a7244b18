import { setImmediate } from 'node:timers/promises';
import type { EncodedFile } from '../../codecs/codec.ts';
import type { Report } from '../../core/report.ts';
import type { JobPlan, Result } from '../types.ts';

const CHUNK_BYTES = 1 << 20;

function* chunksOf(pieces: Uint8Array[]): Generator<Uint8Array> {
  for (const piece of pieces) {
    for (let at = 0; at < piece.length; at += CHUNK_BYTES) yield piece.subarray(at, at + CHUNK_BYTES);
  }
}

/** Input lengths come first, so that no two lists of inputs give the same stream of bytes. */
export async function jobKey(identity: unknown, inputs: Uint8Array[]): Promise<string> {
  const { createHash } = await import('node:crypto');
  const hash = createHash('sha256').update(JSON.stringify([identity, inputs.map(({ length }) => length)]));
  let sinceTurn = 0;
  for (const chunk of chunksOf(inputs)) {
    hash.update(chunk);
    sinceTurn += chunk.length;
    if (sinceTurn < CHUNK_BYTES) continue;
    sinceTurn = 0;
    await setImmediate();
  }
  return hash.digest('hex');
}

export function createResult({ contentType, pieces }: EncodedFile, report: Report, plan: JobPlan): Result {
  const byteLength = pieces.reduce((sum, { length }) => sum + length, 0);
  return {
    report,
    contentType,
    byteLength,
    chunks: () => chunksOf(pieces),
    bytes() {
      const file = new Uint8Array(byteLength);
      let at = 0;
      for (const piece of pieces) {
        file.set(piece, at);
        at += piece.length;
      }
      return file;
    },
    key: () => plan.key(),
  };
}
