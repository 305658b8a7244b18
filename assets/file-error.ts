import { getSystemErrorMap } from 'node:util';

/** A file that could not be read or written. */
export class FileError extends Error {
  constructor(action: string, cause: unknown) {
    const { errno = 0, message } = cause as NodeJS.ErrnoException;
    super(`cannot ${action}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`, { cause });
  }
}
