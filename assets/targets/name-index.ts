// Paths by the words of their file names, so that a thousand globs for one folder need not each try all its files.

import { posix } from 'node:path';

/** A name from its start, and from each `_`, `-` or space. In upper case, which is how a RegExp ignores case. */
function suffixesOf(name: string): string[] {
  const upper = name.toUpperCase();
  return [upper, ...Array.from(upper.matchAll(/[-_ ]/g), ({ index }) => upper.slice(index))];
}

/** For each piece of plain text in a glob for a name, what one of a matching name's suffixes must start with. */
function prefixesOf(glob: string): string[] {
  const [first, ...later] = /^[-\p{L}\p{N}_ .*?]*/u.exec(glob)![0].split(/[*?]/);
  return [first, ...later.flatMap((text) => /[-_ ].*/.exec(text) ?? [])].map((text) => text.toUpperCase());
}

export class NameIndex {
  /** Sorted by suffix. */
  readonly #rows: { suffix: string; path: string }[];

  constructor(paths: string[]) {
    this.#rows = paths
      .flatMap((path) => suffixesOf(posix.basename(path)).map((suffix) => ({ suffix, path })))
      .toSorted((a, b) => (a.suffix < b.suffix ? -1 : Number(a.suffix > b.suffix)));
  }

  /** Every path whose name matches the glob, and usually few others. */
  candidates(glob: string): string[] {
    const [[start, end]] = prefixesOf(glob)
      .map((prefix) => [this.#countBefore(prefix), this.#countBefore(`${prefix}\uFFFF`)])
      .toSorted((a, b) => a[1] - a[0] - (b[1] - b[0]));
    return [...new Set(this.#rows.slice(start, end).map(({ path }) => path))];
  }

  #countBefore(text: string): number {
    let [low, high] = [0, this.#rows.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#rows[middle].suffix < text) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
