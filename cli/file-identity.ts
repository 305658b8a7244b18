import { resolve } from 'node:path';
import { examine } from './input-files.ts';

/** Equal for two names of one file. macOS and Windows ignore case by default. */
export function identity(path: string): string {
  const stats = examine(path);
  if (stats?.isFile() && stats.ino !== 0n) return `${stats.dev}:${stats.ino}`;
  return ['darwin', 'win32'].includes(process.platform) ? resolve(path).toLowerCase() : resolve(path);
}
