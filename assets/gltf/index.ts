// The public interface of texkiln/gltf. Whatever is exported here is kept in every later release.

import { TexkilnError } from '../../core/errors.ts';
import type { Engine } from '../../engine/index.ts';
import { compressToGlb, prepareModel } from './compress-model.ts';
import { parseGltfOptions, type GltfOptions } from './options.ts';
import { parseModel } from './parse-model.ts';
import type { GltfResult } from './report.ts';

export type { GltfOptions } from './options.ts';
export type { GltfReport, GltfResult } from './report.ts';

export interface GltfRunOptions {
  /** Cancels the work: the call rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Gives the file that a relative URI of the model names. Without it, a model that names one is refused. */
  readResource?: (uri: string) => Promise<Uint8Array>;
}

/** The bytes of a .glb or .gltf file, as a .glb whose textures are compressed under `KHR_texture_basisu`. */
export async function compressGltf(
  engine: Engine,
  model: Uint8Array,
  options: GltfOptions = {},
  { signal, readResource }: GltfRunOptions = {},
): Promise<GltfResult> {
  if (!(model instanceof Uint8Array))
    throw new TexkilnError('bad-request', "a model is a file's bytes in a Uint8Array; read the file first");
  const parsed = parseGltfOptions(options);
  const prepared = await prepareModel(engine, await parseModel(model, { readResource }), parsed);
  return compressToGlb(engine, prepared, { signal });
}
