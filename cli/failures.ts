import { FileError } from '../assets/file-error.ts';
import { TexkilnError } from '../core/errors.ts';
import { printError } from './messages.ts';

export { FileError };

export function usageError(message: string): TexkilnError {
  return new TexkilnError('bad-option', message);
}

/** A failure as `--json` shows it. */
export interface Failure {
  code: string;
  detail: string;
}

/** Prints an error and sets the exit status: 2 where the command line is at fault, otherwise 1. */
export function reportFailure(error: unknown, reword = (message: string): string => message): Failure {
  const detail = error instanceof Error ? error.message : String(error);
  const known = error instanceof TexkilnError;
  const code = known ? error.code : error instanceof FileError ? 'file-error' : 'internal';
  printError(error instanceof FileError ? detail : reword(detail));
  process.exitCode = Math.max(Number(process.exitCode ?? 0), code === 'bad-option' ? 2 : 1);
  return { code, detail, ...(known ? error.data : {}) };
}
