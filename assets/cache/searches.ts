// Repeats a glob's last answer while the folders that it read hold the same names. Listing them takes far less
// time than loading the matcher and compiling the patterns.

import { type Dirent, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf } from '../digest.ts';
import type { Glob, Match } from '../globs.ts';
import type { Notes } from './notes.ts';

export interface SearchNote {
  folders: string[];
  /** A digest of what they held. */
  contents: string;
  matches: Match[];
}

interface Listing {
  entries: Dirent[];
  digest: string;
}

/** A search follows links, so where one leads counts too. */
function describe(folder: string, entry: Dirent): unknown {
  if (!entry.isSymbolicLink()) return [entry.name, entry.isFile(), entry.isDirectory()];
  try {
    const target = realpathSync(join(folder, entry.name));
    return [entry.name, target, statSync(target).isDirectory()];
  } catch {
    return [entry.name];
  }
}

function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** For one build: each folder is listed once, however many globs read it. */
export class Searches {
  readonly #notes: Notes;
  readonly #listings = new Map<string, Listing>();

  constructor(notes: Notes) {
    this.#notes = notes;
  }

  find(glob: Glob): Match[] {
    if (glob.literal) return glob.find();
    const noted = this.#notes.get('searches', glob.id);
    if (noted && noted.contents === this.#contents(noted.folders)) return noted.matches;
    const folders: string[] = [];
    const matches = glob.find((folder) => {
      folders.push(folder);
      return this.#listing(folder).entries;
    });
    this.#notes.set('searches', glob.id, { folders, contents: this.#contents(folders), matches });
    return matches;
  }

  #contents(folders: string[]): string {
    return digestOf(folders.map((folder) => this.#listing(folder).digest).join());
  }

  #listing(folder: string): Listing {
    let listing = this.#listings.get(folder);
    if (!listing) {
      const entries = entriesIn(folder);
      listing = {
        entries,
        digest: digestOf(JSON.stringify(entries.map((entry) => describe(folder, entry)))),
      };
      this.#listings.set(folder, listing);
    }
    return listing;
  }
}
