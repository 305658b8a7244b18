// A whole model on one engine, as the command, the library and the service compress it.

import { checkLimit, type Limits } from '../../core/limits.ts';
import type { Engine, JobPlan, Result } from '../../engine/index.ts';
import { chunksOf, nextTurn } from '../../engine/runtime/index.ts';
import {
  compressTextures,
  mapTextures,
  planModel,
  type ModelPlan,
  type TextureJob,
} from './compress-textures.ts';
import { modelFiles, type ModelFile } from './files.ts';
import { GLB } from './model.ts';
import type { GltfOptions } from './options.ts';
import type { ParsedModel } from './parse-model.ts';
import type { GltfReport, GltfResult } from './report.ts';
import { reportOf } from './sizes.ts';

export interface PreparedModel {
  input: ParsedModel;
  plan: ModelPlan;
  /** In the order of the plan's textures. */
  jobPlans: JobPlan[];
}

export interface FinishedModel {
  files: ModelFile[];
  report: GltfReport;
}

interface RunOptions {
  signal?: AbortSignal;
  /** Textures that are made at a time. */
  atOnce?: number;
  /** Sees each result before it is released. */
  onTexture?: (texture: TextureJob, result: Result) => Promise<void>;
}

/** Reads every image's header, so that a model is refused before any work. A server's `limits` bound their number. */
export async function prepareModel(
  engine: Engine,
  input: ParsedModel,
  options: GltfOptions,
  limits?: Limits,
): Promise<PreparedModel> {
  // Parsing a model and searching it each hold the event loop, so other work runs between them.
  await nextTurn();
  const plan = planModel(input, options);
  if (limits) checkLimit(limits, 'maxLayers', 'texture count', plan.textures.length);
  return {
    input,
    plan,
    jobPlans: await mapTextures(plan, ({ job, input: image }) => engine.plan(job, [image])),
  };
}

/** `name` is that of the model's own file, and ends in .glb or .gltf. */
export async function compressModel(
  engine: Engine,
  { input, plan, jobPlans }: PreparedModel,
  name: string,
  { signal, atOnce, onTexture }: RunOptions = {},
): Promise<FinishedModel> {
  signal?.throwIfAborted();
  const pendingSeconds = jobPlans.reduce((sum, { kernelSeconds }) => sum + kernelSeconds, 0);
  const compressed = await compressTextures(
    plan,
    async (texture) => {
      const result = await engine.run(texture.job, [texture.input], { signal, pendingSeconds });
      await onTexture?.(texture, result);
      const bytes = result.bytes();
      result.release();
      return { report: result.report, bytes: () => bytes };
    },
    atOnce,
  ).catch((error: unknown) => {
    // A deadline or a caller ends the whole model, and no one image is at fault.
    signal?.throwIfAborted();
    throw error;
  });
  const files = modelFiles(compressed.model, name);
  return { files, report: await reportOf(engine, input, compressed, files) };
}

export async function compressToGlb(
  engine: Engine,
  prepared: PreparedModel,
  options?: RunOptions,
): Promise<GltfResult> {
  const { files, report } = await compressModel(engine, prepared, 'model.glb', options);
  const [{ chunks }] = files;
  return {
    report,
    contentType: GLB.mediaType,
    byteLength: report.download.after,
    chunks: () => chunksOf(chunks),
    bytes: () => Buffer.concat(chunks),
  };
}
