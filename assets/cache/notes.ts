// What a manifest's last build worked out on the way. Notes only save time: any of them may be lost.

import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import type { Warning } from '../../core/errors.ts';
import { builtFile } from '../../engine/runtime/index.ts';
import { digestOf } from '../digest.ts';
import { stampAt } from '../file-state.ts';
import type { Entry } from '../manifest/manifest.ts';
import type { SearchNote } from './searches.ts';
import type { Store } from './store.ts';

/** What the engine made of a target's headers. */
export interface PlanNote {
  /** A digest of the job as written, and of its files' names and bytes. */
  request: string;
  /** A digest of the files' bytes, the resolved options and the recipe id. */
  key: string;
  /** The name of its result in the store. */
  result: string;
  warnings: Warning[];
}

interface Topics {
  /** By the digest of the manifest's text. */
  entries: Entry[];
  /** By the glob's id. */
  searches: SearchNote;
  /** By the file's path. */
  digests: { stamp: string; digest: string };
  /** By the output's path. */
  plans: PlanNote;
}

type Pages = { [Topic in keyof Topics]: Record<string, Topics[Topic]> };

export interface StoredNotes {
  program: string;
  pages: Pages;
}

/** This one file holds all that plans a job. */
const PROGRAM_FILE = builtFile('program.cjs');
export const PROGRAM_STAMP = stampAt(PROGRAM_FILE);
/** Changes with the code, even where the version does not, and is the same in another install. */
const PROGRAM = digestOf(readFileSync(PROGRAM_FILE));

function blankPages(): Pages {
  return { entries: {}, searches: {}, digests: {}, plans: {} };
}

/** Another release may have other recipes and defaults, so its notes are not read. */
export class Notes {
  readonly #store: Store;
  readonly #name: string;
  readonly #old: Pages;
  /** Only what this build has used is saved. */
  readonly #used = blankPages();
  #changed = false;

  constructor(store: Store, manifest: string) {
    this.#store = store;
    this.#name = digestOf(relative(store.folder, manifest));
    const stored = store.read('notes', this.#name) as StoredNotes | undefined;
    this.#old = stored?.program === PROGRAM ? stored.pages : blankPages();
  }

  get<Topic extends keyof Topics>(topic: Topic, key: string): Topics[Topic] | undefined {
    const [used, old]: Record<string, Topics[Topic]>[] = [this.#used[topic], this.#old[topic]];
    if (!Object.hasOwn(used, key) && Object.hasOwn(old, key)) used[key] = old[key];
    return Object.hasOwn(used, key) ? used[key] : undefined;
  }

  set<Topic extends keyof Topics>(topic: Topic, key: string, value: Topics[Topic]): void {
    const used: Record<string, Topics[Topic]> = this.#used[topic];
    used[key] = value;
    this.#changed = true;
  }

  async save(): Promise<void> {
    const dropped = Object.keys(this.#used.plans).length < Object.keys(this.#old.plans).length;
    if (!this.#changed && !dropped) return;
    await this.#store.write('notes', this.#name, {
      program: PROGRAM,
      pages: this.#used,
    } satisfies StoredNotes);
  }
}
