import { TexkilnError } from '../core/errors.ts';

export function brokenFile(label: string, reason: string, cause?: unknown): TexkilnError {
  return new TexkilnError(
    'broken-file',
    `the ${label} file is truncated or corrupt (${reason}); copy or export it again`,
    { cause },
  );
}

/** A sound file of a kind that is not read. `what` follows "the file". */
export function unsupportedFile(label: string, what: string, remedy: string, cause?: unknown): TexkilnError {
  return new TexkilnError('unsupported-file', `the ${label} file ${what}; ${remedy}`, { cause });
}

/** Runs a parser, and reports a read past the end of a `DataView` as the file's fault. */
export function withinFile<T>(label: string, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    throw error instanceof RangeError ? brokenFile(label, 'its header reaches past its end', error) : error;
  }
}

/** For `recognises`, which leaves the refusal of a file to `inspect`. */
export function unlessRefused(test: () => boolean): boolean {
  try {
    return test();
  } catch (error) {
    if (error instanceof TexkilnError) return false;
    throw error;
  }
}
