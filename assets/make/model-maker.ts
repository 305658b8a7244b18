// Makes the outputs of `op: gltf`. Each texture of a model is a result in the cache, and so is the model.

import { readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { hasPassed, withoutWarnings } from '../../core/cached-reports.ts';
import { refuse } from '../../core/errors.ts';
import { parseJob, type Job } from '../../core/job.ts';
import { checkMinPsnr } from '../../core/min-psnr.ts';
import type { Report } from '../../core/report.ts';
import type { RunOptions } from '../../engine/index.ts';
import { mapConcurrently } from '../../engine/runtime/index.ts';
import { readResult } from '../cache/results.ts';
import { digestOf } from '../digest.ts';
import {
  compressTextures,
  IMAGES_AT_ONCE,
  mapTextures,
  planModel,
  type ModelPlan,
  type TextureJob,
} from '../gltf/compress-textures.ts';
import { modelFiles } from '../gltf/files.ts';
import { parseModel, type ParsedModel } from '../gltf/parse-model.ts';
import { resourcePath } from '../gltf/read-model.ts';
import { reportOf } from '../gltf/sizes.ts';
import type { ModelJob } from '../manifest/manifest.ts';
import { requestOf, type Context } from './reuse-target.ts';
import type { Maker } from './run-group.ts';
import { asAsked, deliver, planJob, runJob, type JobFiles, type PlannedJob } from './run-job.ts';
import type { Target } from '../targets/target.ts';

/** For how `gltf/files.ts` lays a model out. Other bytes need a new id. */
const RECIPE = 'texkiln.gltf/1';

interface PlannedTexture extends PlannedJob {
  job: Job;
  files: JobFiles;
}

interface Texture {
  report: Report;
  bytes: Uint8Array<ArrayBuffer>;
}

interface ModelFiles {
  model: ParsedModel;
  /** Of the model's file, and then of the files that it names. */
  digests: string[];
  imageDigests: string[];
  /** Each target's plan and its textures. They are kept here, since they hold the model's bytes. */
  plans: Map<Target, { plan: ModelPlan; textures: Map<TextureJob, PlannedTexture> }>;
}

async function cachedTexture(
  { store }: Context,
  { job, record }: PlannedTexture,
): Promise<Texture | undefined> {
  const stored = readResult(store, record.result);
  const report = stored?.report as Report;
  if (!stored || (job.verify && !hasPassed(report, job.verify))) return undefined;
  checkMinPsnr(job, report);
  const bytes = await readFile(store.path('files', stored.digest)).catch(() => undefined);
  if (!bytes || digestOf(bytes) !== stored.digest) return undefined;
  return { report: { ...report, warnings: [...record.warnings, ...report.warnings] }, bytes };
}

async function newTexture(
  context: Context,
  { job, files, record }: PlannedTexture,
  local: RunOptions,
): Promise<Texture> {
  const result = await runJob(context, job, files, local);
  const bytes = result.bytes();
  result.release();
  if (!context.check) {
    const digest = digestOf(bytes);
    const report = withoutWarnings(result.report, record.warnings);
    await context.store.writeFile(digest, bytes);
    await context.store.write('results', record.result, { digest, byteLength: bytes.length, report });
  }
  return { report: result.report, bytes };
}

/** Models that share a texture take turns, so the first makes it and the others find it in the cache. */
function makeTexture(context: Context, texture: PlannedTexture, local: RunOptions): Promise<Texture> {
  const { result } = texture.record;
  const made = Promise.resolve(context.turns.get(result)).then(
    async () => (await cachedTexture(context, texture)) ?? newTexture(context, texture, local),
  );
  context.turns.set(
    result,
    Promise.allSettled([made]).then(() => undefined),
  );
  return made;
}

/** Goes image by image, so that each is decoded once for all variants. A failure is left to the model that meets it. */
async function makeTextures(
  context: Context,
  textures: PlannedTexture[],
  pendingSeconds?: number,
): Promise<Map<PlannedTexture, Promise<Texture>>> {
  const made = new Map<PlannedTexture, Promise<Texture>>();
  const imageOf = ({ files }: PlannedTexture): Uint8Array => files.inputs[0].bytes;
  await mapConcurrently([...new Set(textures.map(imageOf))], IMAGES_AT_ONCE, async (image) => {
    const local: RunOptions = { pendingSeconds, decodings: new Map() };
    for (const texture of textures.filter((other) => imageOf(other) === image)) {
      made.set(texture, makeTexture(context, texture, local));
      await made.get(texture)!.catch(() => undefined);
    }
  });
  return made;
}

function sumOf(textures: PlannedTexture[], measure: (texture: PlannedTexture) => number): number {
  return textures.reduce((sum, texture) => sum + measure(texture), 0);
}

export function modelMaker(context: Context): Maker<ModelFiles> {
  return {
    async load({ inputs: [path] }) {
      const { bytes, digest } = await context.files.read(path);
      const digests = [digest];
      const model = await parseModel(bytes, {
        async readResource(uri) {
          const resource = context.files.relative(resourcePath(context.files.absolute(path), uri));
          const file = await context.files.read(resource);
          digests.push(file.digest);
          return file.bytes;
        },
      });
      return { model, digests, imageDigests: model.images.map(digestOf), plans: new Map() };
    },

    async plan({ model, digests, imageDigests, plans }, target) {
      const name = posix.basename(target.output);
      if (!/\.(glb|gltf)$/i.test(name)) refuse(`${target.output} is no model; end output in .glb or .gltf`);
      const { op: _, ...options } = target.job as ModelJob;
      const plan = planModel(model, options);
      const textures = await mapTextures(plan, async ({ job: spec, input, source }) => {
        const job = asAsked(context, parseJob(spec));
        const files = { inputs: [{ bytes: input, digest: imageDigests[source] }], parts: {} };
        return { job, files, ...(await planJob(context, job, files)) };
      });
      plans.set(target, {
        plan,
        textures: new Map(plan.textures.map((texture, at) => [texture, textures[at]])),
      });

      // A .gltf names its other files after itself.
      const form = /\.glb$/i.test(name) ? 'glb' : name;
      const keys = textures.map(({ record }) => record.key);
      const key = digestOf(JSON.stringify([RECIPE, form, digests, plan.model.json, keys]));
      // A stored model has met these limits, and has these warnings.
      const judged = textures.map(({ record, job }) => [record.result, record.warnings, job.minPsnr]);
      const gpuBytes = sumOf(textures, ({ record }) => record.gpuBytes);
      const largest = textures.reduce((most, { memoryBytes }) => Math.max(most, memoryBytes), 0);
      const lacking = textures.filter(({ record }) => !readResult(context.store, record.result));
      return {
        record: {
          request: requestOf(target, digests),
          key,
          result: digestOf(JSON.stringify([key, judged])),
          gpuBytes,
          warnings: [],
          textures: textures.map(({ record }) => record.result),
        },
        // The textures of all variants are held until their models are written.
        memoryBytes: model.fileBytes + IMAGES_AT_ONCE * largest + plans.size * gpuBytes,
        kernelSeconds: sumOf(lacking, ({ kernelSeconds }) => kernelSeconds),
      };
    },

    async run({ model, plans }, group, planned, pendingSeconds) {
      const { engine } = await context.engine.open();
      const all = [...group.targets].flatMap((target) => [...plans.get(target)!.textures.values()]);
      const made = await makeTextures(context, all, pendingSeconds);
      await group.attempt(async (target) => {
        const { plan, textures } = plans.get(target)!;
        const compressed = await compressTextures(plan, async (texture) => {
          const { report, bytes } = await made.get(textures.get(texture)!)!;
          return { report, bytes: () => bytes };
        });
        const files = modelFiles(compressed.model, posix.basename(target.output));
        const report = { op: 'gltf', recipe: RECIPE, ...(await reportOf(engine, model, compressed, files)) };
        return deliver(context, target, planned.get(target)!.record, {
          report,
          byteLength: report.download.after,
          chunks: files[files.length - 1].chunks,
          sideFiles: files.slice(0, -1),
        });
      });
    },
  };
}
