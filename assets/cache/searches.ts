// Repeats a glob's last answer while the folders that it read hold the same names. Listing them takes far less
// time than loading the matcher and compiling the patterns.

import { resolve } from 'node:path';
import { digestOf } from '../digest.ts';
import { listFolder, type Listing } from '../file-state.ts';
import type { Glob, Match } from '../globs.ts';
import type { Notes } from './notes.ts';

export interface SearchNote {
  folders: string[];
  /** A digest of what they held. */
  contents: string;
  matches: Match[];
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
      return this.list(folder).entries;
    });
    this.#notes.set('searches', glob.id, { folders, contents: this.#contents(folders), matches });
    return matches;
  }

  list(path: string): Listing {
    const folder = resolve(path);
    const listing = this.#listings.get(folder) ?? listFolder(folder);
    this.#listings.set(folder, listing);
    return listing;
  }

  listed(): [folder: string, text: string][] {
    return [...this.#listings].map(([folder, { text }]) => [folder, text]);
  }

  #contents(folders: string[]): string {
    return digestOf(folders.map((folder) => this.list(folder).text).join());
  }
}
