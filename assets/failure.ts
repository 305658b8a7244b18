import { TexkilnError } from '../core/errors.ts';
import { FileError } from './file-error.ts';

/** An error as a JSON report shows it. */
export interface Failure {
  code: string;
  detail: string;
}

export function failureOf(error: unknown): Failure {
  if (error instanceof TexkilnError) return { code: error.code, detail: error.message, ...error.data };
  const detail = error instanceof Error ? error.message : String(error);
  return { code: error instanceof FileError ? 'file-error' : 'internal', detail };
}
