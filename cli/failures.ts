import { type Failure, failureOf } from '../assets/failure.ts';
import { FileError } from '../assets/file-error.ts';
import { printError } from './messages.ts';

/** Prints an error and sets the exit status: 2 where the command line is at fault, otherwise 1. */
export function reportFailure(error: unknown, reword = (message: string): string => message): Failure {
  const failure = failureOf(error);
  const { code, detail } = failure;
  printError(error instanceof FileError ? detail : reword(detail));
  process.exitCode = Math.max(Number(process.exitCode ?? 0), code === 'bad-option' ? 2 : 1);
  return failure;
}
