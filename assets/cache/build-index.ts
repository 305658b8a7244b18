// What a manifest's last build worked out on the way. Like git's index it only saves time, and may be lost.

import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Warning } from '../../core/errors.ts';
import { builtFile } from '../../engine/runtime/index.ts';
import { digestOf } from '../digest.ts';
import type { Entry } from '../manifest/manifest.ts';
import type { Store } from './store.ts';

/** What the engine made of a target's headers. */
export interface PlanRecord {
  /** A digest of the job as written, and of its files' names and bytes. */
  request: string;
  /** A digest of the files' bytes, the resolved options and the recipe id. */
  key: string;
  /** The name of its result in the store. */
  result: string;
  gpuBytes: number;
  warnings: Warning[];
  /** Of a model: the names of its textures' results. */
  textures?: string[];
}

interface Rows {
  /** By the digest of the manifest's text. */
  entries: Entry[];
  /** By the file's path. */
  digests: { stamp: string; digest: string };
  /** By a model's path: the files that it names. */
  uris: { digest: string; uris: string[] };
  /** By the output's path. */
  plans: PlanRecord;
}

type Tables = { [Table in keyof Rows]: Record<string, Rows[Table]> };

/** Every release that shares the folder reads `pages.plans`, to know which results to keep when it prunes. */
export interface StoredIndex {
  program: string;
  pages: Tables;
}

/** The command's one file holds all that plans a job, so this changes with the code even where the version does not. */
const PROGRAM = digestOf(readFileSync(builtFile('texkiln.cjs')));

export class BuildIndex {
  readonly #store: Store;
  readonly #name: string;
  readonly #old: Tables;
  /** Only what this build has used is saved. */
  readonly #used: Tables = { entries: {}, digests: {}, uris: {}, plans: {} };

  constructor(store: Store, manifest: string) {
    this.#store = store;
    this.#name = digestOf(relative(store.folder, manifest));
    this.#old = this.#read();
  }

  /** Another release may have other recipes and defaults, so its plans answer no request. They still name results. */
  #read(): Tables {
    const stored = this.#store.read('notes', this.#name) as StoredIndex | undefined;
    if (stored?.program === PROGRAM) return stored.pages;
    const plans = Object.entries(stored?.pages.plans ?? {}).map(
      ([output, plan]) => [output, { ...plan, request: '' }] as const,
    );
    return { entries: {}, digests: {}, uris: {}, plans: Object.fromEntries(plans) };
  }

  get<Table extends keyof Rows>(table: Table, key: string): Rows[Table] | undefined {
    const [used, old]: Record<string, Rows[Table]>[] = [this.#used[table], this.#old[table]];
    if (!Object.hasOwn(used, key) && Object.hasOwn(old, key)) used[key] = old[key];
    return Object.hasOwn(used, key) ? used[key] : undefined;
  }

  set<Table extends keyof Rows>(table: Table, key: string, value: Rows[Table]): void {
    const used: Record<string, Rows[Table]> = this.#used[table];
    used[key] = value;
  }

  /** For a build of some variants: the rows of the others stay, so that pruning keeps their results. */
  keepUnused(): void {
    const { digests, plans } = this.#read();
    this.#used.digests = { ...digests, ...this.#used.digests };
    this.#used.plans = { ...plans, ...this.#used.plans };
  }

  async save(): Promise<void> {
    if (isDeepStrictEqual(this.#used, this.#old)) return;
    const stored: StoredIndex = { program: PROGRAM, pages: this.#used };
    await this.#store.write('notes', this.#name, stored);
  }
}
