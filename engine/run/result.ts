import type { Report } from '../../core/report.ts';
import { chunksOf } from '../runtime/digest.ts';
import type { JobPlan, Result } from '../types.ts';
import type { WrittenFile } from './write.ts';

export function createResult({ contentType, pieces }: WrittenFile, report: Report, plan: JobPlan): Result {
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
