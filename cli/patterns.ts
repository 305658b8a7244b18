// Inputs with `*` or `?` that the shell has left as they are, as cmd.exe and PowerShell always do.

import { existsSync } from 'node:fs';
import path, { type PlatformPath } from 'node:path';

/**
 * The folder to search, in the system's own spelling, and a glob for what follows it. Only `*` and `?` are wildcards:
 * brackets are common in the names of files. Undefined where there is no wildcard.
 */
export function splitPattern(pattern: string, system: PlatformPath = path): [string, string] | undefined {
  // A root such as \\?\C:\ holds no wildcard.
  const { root } = system.parse(pattern);
  const segments = pattern.slice(root.length).split(system.sep === '/' ? '/' : /[\\/]/);
  const first = segments.findIndex((segment) => /[*?]/.test(segment));
  if (first < 0) return undefined;
  const glob = segments.slice(first).join('/');
  return [root + segments.slice(0, first).join(system.sep), glob.replaceAll(/[()[\]{}!|\\]/g, '\\$&')];
}

async function expand(pattern: string): Promise<string[]> {
  const split = splitPattern(pattern);
  if (!split || existsSync(pattern)) return [pattern];
  const [folder, glob] = split;
  const { inNaturalOrder, search } = await import('../assets/targets/globs.ts');
  const found = inNaturalOrder(search(glob, path.resolve(folder))).map((below) => path.join(folder, below));
  // As in a shell, a pattern that matches nothing stays, and is then a file that cannot be read.
  return found.length > 0 ? found : [pattern];
}

export async function expandPatterns(inputs: string[]): Promise<string[]> {
  return (await Promise.all(inputs.map(expand))).flat();
}
