import { type BigIntStats, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { STANDARD_STREAM } from './input-files.ts';

/** A path that cannot be examined fails later, when it is opened, and only for its own task. */
export function examine(path: string): BigIntStats | undefined {
  try {
    return path === STANDARD_STREAM ? undefined : statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

/** Equal for two names of one file. macOS and Windows ignore case by default. */
export function identity(path: string): string {
  const stats = examine(path);
  if (stats?.isFile() && stats.ino !== 0n) return `${stats.dev}:${stats.ino}`;
  return ['darwin', 'win32'].includes(process.platform) ? resolve(path).toLowerCase() : resolve(path);
}
