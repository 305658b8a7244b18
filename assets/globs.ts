// A manifest's globs. They ignore case on every system, so that a manifest means the same everywhere.

import { type Dirent, existsSync, type readdirSync, realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { posix, resolve } from 'node:path';
import type Picomatch from 'picomatch';
import type * as Tinyglobby from 'tinyglobby';

export interface Match {
  path: string;
  /** The path from the last folder that the glob spells out. */
  below: string;
}

export interface Glob {
  /** Equal for two globs that find the same files. */
  id: string;
  /** It names one file, which may not exist. */
  literal: boolean;
  /** In natural order. `list` stands in for reading a folder. */
  find(list?: (folder: string) => Dirent[]): Match[];
  /** Whether a file at this absolute path would be found. */
  covers(path: string): boolean;
}

const WILDCARD = /[*?[{\\]|[+@!]\(/;
const NEVER_SEARCHED = '**/node_modules/**';

/** These load when first used: a build whose folders have not changed matches nothing. */
const load = createRequire(import.meta.url);

function matcher(
  patterns: string | string[],
  options: Picomatch.PicomatchOptions,
): (path: string) => boolean {
  let matches: Picomatch.Matcher | undefined;
  return (path) =>
    (matches ??= (load('picomatch') as typeof Picomatch)(patterns, { nocase: true, ...options }))(path);
}

function search(pattern: string, cwd: string, list?: (folder: string) => Dirent[]): string[] {
  return (load('tinyglobby') as typeof Tinyglobby).globSync(pattern, {
    cwd,
    ignore: NEVER_SEARCHED,
    caseSensitiveMatch: false,
    expandDirectories: false,
    fs: list && { readdirSync: list as unknown as typeof readdirSync, realpathSync, statSync },
  });
}

/** Orders `probe2` before `probe10`, in every locale. */
function naturalOrder(a: string, b: string): number {
  const padded = (text: string): string =>
    `${text.replaceAll(/\d+/g, (run) => run.padStart(20, '0'))}\0${text}`;
  return a === b ? 0 : padded(a) < padded(b) ? -1 : 1;
}

export function withSlashes(path: string): string {
  return process.platform === 'win32' ? path.replaceAll('\\', '/') : path;
}

/** As in .gitignore, a folder takes its files with it, and a glob without a slash holds at any depth. */
function exclusion(globs: string[]): (path: string) => boolean {
  const patterns = globs.flatMap((glob) => {
    const bare = glob.replace(/\/+$/, '');
    const placed = bare.includes('/') ? bare : `**/${bare}`;
    return [placed, `${placed}/**`];
  });
  const matches = matcher(patterns, { dot: true });
  // `**` does not cross `..`.
  return (path) => matches(path) || matches(path.replace(/^(\.\.\/)+/, ''));
}

export function parseGlob(root: string, text: string, exclude: string[] = []): Glob {
  const id = JSON.stringify([root, text, exclude]);
  const segments = text.split('/');
  const first = segments.findIndex((segment) => WILDCARD.test(segment));
  if (first < 0 || existsSync(resolve(root, text))) {
    const match = { path: posix.normalize(text), below: posix.basename(text) };
    return { id, literal: true, find: () => [match], covers: () => false };
  }

  const base = first === 0 ? '.' : `${segments.slice(0, first).join('/')}/`;
  const rest = segments.slice(first).join('/');
  const cwd = resolve(root, base);
  const prefix = posix.join(withSlashes(cwd), '/');
  const matches = matcher(rest, { ignore: NEVER_SEARCHED });
  const excluded = exclusion(exclude);
  return {
    id,
    literal: false,
    find: (list) =>
      search(rest, cwd, list)
        .toSorted(naturalOrder)
        .map((below) => ({ path: posix.join(base, below), below }))
        .filter(({ path }) => !excluded(path)),
    covers(path) {
      if (!withSlashes(path).startsWith(prefix)) return false;
      const below = withSlashes(path).slice(prefix.length);
      return matches(below) && !excluded(posix.join(base, below));
    },
  };
}
