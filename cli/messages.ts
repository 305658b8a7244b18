import type { Warning } from '../core/errors.ts';

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printError(message: string): void {
  process.stderr.write(`texkiln: ${message}\n`);
}

export function printWarning({ code, message }: Warning, reword: (message: string) => string): void {
  printError(`warning: ${reword(message)} [${code}]`);
}

export function printJson(value: unknown, stream: NodeJS.WriteStream = process.stdout): void {
  stream.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** Puts a file's name before a message that lacks it. */
export function about(name: string, message: string): string {
  return message.includes(name) ? message : `${name}: ${message}`;
}

/** A reader that has left, such as `head`, must not stop a batch half-way. */
export function outliveReaders(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', ({ code }: NodeJS.ErrnoException) => {
      if (code !== 'EPIPE') process.exitCode ||= 1;
    });
  }
}
