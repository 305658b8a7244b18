import type { Warning } from '../core/errors.ts';

/** A file's name could otherwise move the cursor, forge a line or reverse one. The escapes are JSON's. */
function printable(line: string): string {
  return line.replaceAll(
    /[\p{Cc}\p{Zl}\p{Zp}\u202A-\u202E\u2066-\u2069]/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function write(stream: NodeJS.WriteStream, lines: string[]): void {
  stream.write(lines.map((line) => `${printable(line)}\n`).join(''));
}

export function print(...lines: string[]): void {
  write(process.stdout, lines);
}

export function printError(message: string): void {
  write(process.stderr, [`texkiln: ${message}`]);
}

export function printWarning({ code, message }: Warning, reword: (message: string) => string): void {
  printError(`warning: ${reword(message)} [${code}]`);
}

export function printJson(value: unknown, stream: NodeJS.WriteStream = process.stdout): void {
  write(stream, JSON.stringify(value, null, 2).split('\n'));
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
