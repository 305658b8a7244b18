// The buffers and images that a build's models name. They are inputs too, so they are found before any work.

import { readFile } from 'node:fs/promises';
import type { BuildIndex } from '../cache/build-index.ts';
import type { ProjectFiles } from '../project-files.ts';
import type { Target } from './target.ts';

/** Paths from the manifest's folder, by the model's. */
export type Resources = ReadonlyMap<string, string[]>;

/** None for a model that cannot be read. Making it then gives the reason. */
async function urisOf(model: string, files: ProjectFiles, index: BuildIndex): Promise<string[]> {
  const digest = await files.digest(model);
  if (digest === undefined) return [];
  const known = index.get('uris', model);
  if (known?.digest === digest) return known.uris;
  try {
    const { resourceUris } = await import('../gltf/parse-model.ts');
    const uris = resourceUris(await readFile(files.absolute(model)));
    index.set('uris', model, { digest, uris });
    return uris;
  } catch {
    return [];
  }
}

export async function findResources(
  targets: Target[],
  files: ProjectFiles,
  index: BuildIndex,
): Promise<Resources> {
  const resources = new Map<string, string[]>();
  for (const model of new Set(targets.flatMap(({ job, inputs }) => (job.op === 'gltf' ? inputs : [])))) {
    const { resourcePath } = await import('../gltf/read-model.ts');
    const uris = await urisOf(model, files, index);
    resources.set(
      model,
      uris.map((uri) => files.relative(resourcePath(files.absolute(model), uri))),
    );
  }
  return resources;
}
