import { getSystemErrorMap } from 'node:util';
import { TexkilnError } from '../core/errors.ts';
import { printError } from './messages.ts';

/** A file that could not be read or written. */
export class FileError extends Error {
  constructor(action: string, cause: unknown) {
    const { errno = 0, message } = cause as NodeJS.ErrnoException;
    super(`cannot ${action}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`, { cause });
  }
}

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
