import { getSystemErrorMap } from 'node:util';

/** A file that could not be read or written. */
export class FileError extends Error {
  constructor(action: string, cause: unknown) {
    const { errno = 0, code, syscall, message } = cause as NodeJS.ErrnoException;
    // Node puts U+FFFD for the bytes of a name that are not UTF-8, and then finds no such file.
    const reason =
      code === 'ENOENT' && action.includes('\uFFFD')
        ? 'its name is not UTF-8; rename it'
        : (getSystemErrorMap().get(errno)?.[1] ?? message);
    const held = process.platform === 'win32' && syscall === 'rename';
    const remedy = held ? '; close the program that has it open, or make it writable' : '';
    super(`cannot ${action}: ${reason}${remedy}`, { cause });
  }
}
