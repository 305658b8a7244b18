// A manifest's globs. They ignore case on every system, so that a manifest means the same everywhere.

import { existsSync, readdirSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import picomatch from 'picomatch';
import { globSync } from 'tinyglobby';
import { memoize } from './memoize.ts';
import { NameIndex } from './name-index.ts';

export interface Match {
  path: string;
  /** The path from the last folder that the glob spells out. */
  below: string;
}

export interface Glob {
  /** The last folder that it spells out, as an absolute path. A glob that names one file has none. */
  folder?: string;
  /** In natural order. A file that is named need not exist. */
  find(): Match[];
  /** What it would find among these paths from its folder. */
  select(paths: NameIndex): Match[];
}

export type ParseGlob = (text: string, exclude?: string[]) => Glob;

const WILDCARD = /[*?[{\\]|[+@!]\(/;
const NEVER_SEARCHED = '**/node_modules/**';
/** As tinyglobby matches. */
const MATCHING = { nocase: true, posix: true, nonegate: true };
/** A glob's folders and its name, where `*` matches every name that this one does: no hidden file, and no path. */
const FOLDERS_AND_NAME = /^((?:[^{([]*\/)?)(?!.*\*\*)([^/.{([\\+@!][^/]*)$/;

export function search(pattern: string, cwd: string): string[] {
  return globSync(pattern, {
    cwd,
    ignore: NEVER_SEARCHED,
    caseSensitiveMatch: false,
    expandDirectories: false,
  });
}

/** Setting up a search takes several times as long as reading a small folder, so it is kept for where it is needed. */
function listing(pattern: string, folder: string): string[] {
  if (pattern !== '*') return search(pattern, folder);
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    if (entries.some((entry) => entry.isSymbolicLink())) return search(pattern, folder);
    return entries.filter((entry) => entry.isFile()).map(({ name }) => name);
  } catch {
    return [];
  }
}

/** Puts `probe2` before `probe10`, in every locale. */
export function inNaturalOrder(paths: string[]): string[] {
  return paths
    .map((path) => ({ path, key: `${path.replaceAll(/\d+/g, (run) => run.padStart(20, '0'))}\0${path}` }))
    .toSorted((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ path }) => path);
}

export function withSlashes(path: string): string {
  return process.platform === 'win32' ? path.replaceAll('\\', '/') : path;
}

/** As in .gitignore, a folder takes its files with it, and a glob without a slash holds at any depth. */
function exclusion(glob: string): (path: string) => boolean {
  const bare = glob.replace(/\/+$/, '');
  const placed = bare.includes('/') ? bare : `**/${bare}`;
  const matches = picomatch([placed, `${placed}/**`], { nocase: true, dot: true });
  // `**` does not cross `..`.
  return (path) => matches(path) || matches(path.replace(/^(\.\.\/)+/, ''));
}

/** Parses globs that start from `root`. Those that search the same folders share one listing of them. */
export function globsIn(root: string): ParseGlob {
  const exclusionOf = memoize(exclusion);
  const neverSearched = picomatch(NEVER_SEARCHED, MATCHING);
  const listingOf = memoize((folder) => memoize((pattern) => new NameIndex(listing(pattern, folder))));

  return (text, exclude = []) => {
    const segments = text.split('/');
    const first = segments.findIndex((segment) => WILDCARD.test(segment));
    // Windows would find a file by a path with backslashes, which no other system does.
    if (first < 0 || (withSlashes(text) === text && existsSync(resolve(root, text)))) {
      const match = { path: posix.normalize(text), below: posix.basename(text) };
      return { find: () => [match], select: () => [] };
    }

    const base = first === 0 ? '.' : `${segments.slice(0, first).join('/')}/`;
    const rest = posix.normalize(segments.slice(first).join('/')).replace(/\/$/, '');
    const folder = resolve(root, base);
    const [, folders, name] = FOLDERS_AND_NAME.exec(rest) ?? [];
    function select(paths: NameIndex): Match[] {
      // Not kept, since thousands of compiled patterns slow the garbage collector down.
      const matches = picomatch(rest, MATCHING);
      const found = paths.candidates(name ?? '*').filter((below) => matches(below) && !neverSearched(below));
      return inNaturalOrder(found)
        .map((below) => ({ path: posix.join(base, below), below }))
        .filter(({ path }) => !exclude.some((glob) => exclusionOf(glob)(path)));
    }
    return { folder, select, find: () => select(listingOf(folder)(name ? `${folders}*` : rest)) };
  };
}
