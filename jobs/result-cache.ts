// Results of single requests, kept in the store of batches so that a team's runners share work.
//
// A store tells only names, so each use of a result adds an empty file to an index, whose name says when and how large.
// Any process can then drop the results that were used longest ago, with no locks. A name starts with its owner's id
// and a dash, so that the owner who holds the most loses first.

import { createHash } from 'node:crypto';
import type { Report } from '../core/report.ts';
import { jsonInPieces, mapConcurrently, nextTurn } from '../engine/runtime/index.ts';
import type { Log } from './queue.ts';
import { CALLS_AT_ONCE, type Chunks, type Store } from './store.ts';

/** A change to what is stored needs a new number. */
const [FILES, INDEX] = ['cache-v1/files/', 'cache-v1/index/'];
/** Trimming lists the whole cache. It leaves this share free, and is done again when that much has been used. */
const SLACK = 1 / 16;
/** A storage that is down delays only the requests that find it so. */
const REST_MS = 60_000;
/** A file is the SHA-256 of its name and the rest, a line of JSON, and the result. */
const DIGEST_BYTES = 32;

export interface CachedResult {
  report: Report;
  contentType: string;
  byteLength: number;
  chunks(): Iterable<Uint8Array>;
}

function lengthOf(chunks: Uint8Array[]): number {
  return chunks.reduce((sum, { length }) => sum + length, 0);
}

function split(chunks: Uint8Array[], at: number): [head: Buffer, rest: Uint8Array[]] {
  let start = 0;
  const rest = chunks.map((chunk) => {
    const skipped = Math.max(at - start, 0);
    start += chunk.length;
    return chunk.subarray(skipped);
  });
  return [Buffer.concat(chunks, at), rest.filter(({ length }) => length > 0)];
}

/** Chunks have at most a few MiB, so the event loop gets its turns. */
async function digestOf(name: string, chunks: Uint8Array[]): Promise<Buffer> {
  const hash = createHash('sha256').update(name);
  for (const chunk of chunks) {
    hash.update(chunk);
    await nextTurn();
  }
  return hash.digest();
}

/** Undefined if the file is damaged. */
async function parse(name: string, stored: Chunks): Promise<CachedResult | undefined> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of stored) chunks.push(chunk);
  const [digest, body] = split(chunks, DIGEST_BYTES);
  if (!digest.equals(await digestOf(name, body))) return undefined;
  const last = body.findIndex((chunk) => chunk.includes(0x0a));
  const [line, file] = split(body, lengthOf(body.slice(0, last)) + body[last].indexOf(0x0a) + 1);
  const head = JSON.parse(line.toString()) as Pick<CachedResult, 'report' | 'contentType'>;
  return { ...head, byteLength: lengthOf(file), chunks: () => file };
}

interface Use {
  entry: string;
  name: string;
  bytes: number;
  /** Its bytes, and those of the results that its owner has used since. */
  ownerBytes: number;
}

/** Each result's latest use, in the order in which results are kept: owners share the cache evenly, each with its newest results. */
function inKeepingOrder(newestFirst: string[]): Use[] {
  const uses = new Map<string, Use>();
  const held = new Map<string, number>();
  for (const entry of newestFirst) {
    const [, size, name] = entry.split('.');
    if (!name || uses.has(name)) continue;
    const [[owner], bytes] = [name.split('-'), Number(size) || 0];
    held.set(owner, (held.get(owner) ?? 0) + bytes);
    uses.set(name, { entry, name, bytes, ownerBytes: held.get(owner)! });
  }
  return [...uses.values()].toSorted((a, b) => a.ownerBytes - b.ownerBytes);
}

/** Never fails a request: a fault of the storage is logged, and counts as a miss. */
export class ResultCache {
  readonly #store: Store;
  readonly #limit: number;
  readonly #log: Log;
  /** Bytes that this process has read or written since it last trimmed. The first use trims. */
  #used = Infinity;
  #restsUntil = 0;

  constructor(store: Store, limit: number, log: Log) {
    this.#store = store;
    this.#limit = limit;
    this.#log = log;
  }

  read(name: string): Promise<CachedResult | undefined> {
    return this.#guarded(async () => {
      const stored = await this.#store.read(FILES + name);
      return stored && parse(name, stored);
    });
  }

  /** Notes a use of the result, and stores it unless it is stored already. */
  async keep(name: string, result: CachedResult, isStored: boolean): Promise<void> {
    await this.#guarded(async () => {
      const { report, contentType } = result;
      const body = [...(await jsonInPieces({ report, contentType })), Buffer.from('\n'), ...result.chunks()];
      const bytes = DIGEST_BYTES + lengthOf(body);
      if (bytes > this.#limit * (1 - SLACK)) return;
      // First, since trimming removes a file that the index lacks.
      await this.#store.put(`${INDEX}${Date.now()}.${bytes}.${name}`, []);
      if (!isStored) await this.#store.put(FILES + name, [await digestOf(name, body), ...body]);
      this.#used += bytes;
      if (this.#used <= this.#limit * SLACK) return;
      this.#used = 0;
      await this.#trim();
    });
  }

  async #trim(): Promise<void> {
    const files = await this.#store.list(FILES);
    const newestFirst = (await this.#store.list(INDEX)).toSorted().toReversed();
    const kept = new Map<string, string>();
    let total = 0;
    for (const { entry, name, bytes } of inKeepingOrder(newestFirst)) {
      total += bytes;
      if (total <= this.#limit * (1 - SLACK)) kept.set(name, entry);
    }
    const entries = new Set(kept.values());
    const unwanted = [
      ...files.filter((name) => !kept.has(name)).map((name) => FILES + name),
      ...newestFirst.filter((entry) => !entries.has(entry)).map((entry) => INDEX + entry),
    ];
    await mapConcurrently(unwanted, CALLS_AT_ONCE, (key) => this.#store.remove(key));
  }

  async #guarded<Value>(work: () => Promise<Value>): Promise<Value | undefined> {
    if (Date.now() < this.#restsUntil) return undefined;
    try {
      return await work();
    } catch (err) {
      this.#restsUntil = Date.now() + REST_MS;
      this.#log.error({ err }, 'the result cache cannot be used, and is left out for a minute');
      return undefined;
    }
  }
}
