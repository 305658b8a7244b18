// A manifest's globs. They ignore case on every system, so that a manifest means the same everywhere.

import { existsSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import picomatch from 'picomatch';
import { globSync } from 'tinyglobby';

export interface Match {
  path: string;
  /** The path from the last folder that the glob spells out. */
  below: string;
}

export interface Glob {
  /** It names one file, which may not exist. */
  literal: boolean;
  /** In natural order. */
  find(): Match[];
  /** Whether a file at this absolute path would be found. */
  covers(path: string): boolean;
}

const WILDCARD = /[*?[{\\]|[+@!]\(/;
const NEVER_SEARCHED = '**/node_modules/**';

function search(pattern: string, cwd: string): string[] {
  return globSync(pattern, {
    cwd,
    ignore: NEVER_SEARCHED,
    caseSensitiveMatch: false,
    expandDirectories: false,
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
  const matches = picomatch(patterns, { nocase: true, dot: true });
  // `**` does not cross `..`.
  return (path) => matches(path) || matches(path.replace(/^(\.\.\/)+/, ''));
}

export function parseGlob(root: string, text: string, exclude: string[] = []): Glob {
  const segments = text.split('/');
  const first = segments.findIndex((segment) => WILDCARD.test(segment));
  if (first < 0 || existsSync(resolve(root, text))) {
    const match = { path: posix.normalize(text), below: posix.basename(text) };
    return { literal: true, find: () => [match], covers: () => false };
  }

  const base = first === 0 ? '.' : `${segments.slice(0, first).join('/')}/`;
  const rest = segments.slice(first).join('/');
  const cwd = resolve(root, base);
  const prefix = posix.join(withSlashes(cwd), '/');
  const matches = picomatch(rest, { nocase: true, ignore: NEVER_SEARCHED });
  const excluded = exclusion(exclude);
  return {
    literal: false,
    find: () =>
      search(rest, cwd)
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
