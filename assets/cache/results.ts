import type { Report } from '../../core/report.ts';
import { FileError } from '../file-error.ts';
import type { GltfReport } from '../gltf/report.ts';
import type { StoredIndex } from './build-index.ts';
import type { Store } from './store.ts';

export interface StoredResult {
  /** Of the output, and its name among the store's files. */
  digest: string;
  byteLength: number;
  /** Its warnings are only those that the texels gave. The plan has the others. */
  report: Report | GltfReport;
  /** The digests of the files beside a .gltf, by their names. `byteLength` counts them too. */
  sideFiles?: Record<string, string>;
}

export interface Pruned {
  results: number;
  bytes: number;
}

export function readResult(store: Store, name: string): StoredResult | undefined {
  return store.read('results', name) as StoredResult | undefined;
}

/** Removes what the last build of no manifest used. A build that runs meanwhile loses only time. */
export function pruneResults(store: Store): Pruned {
  try {
    const indexes = store.names('notes').map((name) => store.read('notes', name) as StoredIndex | undefined);
    const used = indexes
      .flatMap((stored) => Object.values(stored?.pages.plans ?? {}))
      .flatMap(({ result, textures = [] }) => [result, ...textures]);
    const results = store.keepOnly('results', new Set(used));
    const digests = used
      .flatMap((name) => readResult(store, name) ?? [])
      .flatMap(({ digest, sideFiles = {} }) => [digest, ...Object.values(sideFiles)]);
    const files = store.keepOnly('files', new Set(digests));
    return { results: results.length, bytes: [...results, ...files].reduce((sum, bytes) => sum + bytes, 0) };
  } catch (cause) {
    throw new FileError(`prune ${store.folder}`, cause);
  }
}
