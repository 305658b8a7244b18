import type { FastifyInstance, FastifyReply } from 'fastify';
import { compressToGlb, prepareModel, type PreparedModel } from '../assets/gltf/compress-model.ts';
import { IMAGES_AT_ONCE, type TextureJob } from '../assets/gltf/compress-textures.ts';
import { parseGltfOptions, type GltfOptions } from '../assets/gltf/options.ts';
import { parseModel, type ParsedModel } from '../assets/gltf/parse-model.ts';
import { TexkilnError } from '../core/errors.ts';
import { parseJob } from '../core/job.ts';
import type { Limits } from '../core/limits.ts';
import type { Engine, JobPlan, Result } from '../engine/index.ts';
import { runWithinBudget, type Estimate } from '../engine/internal.ts';
import { acceptUploads } from './body-parts.ts';
import type { Files, RequestScope, Upload } from './context.ts';
import { joinedOptions, parseSpec, type Query } from './job-spec.ts';
import { sendModel } from './results.ts';
import { readUpload } from './uploads.ts';

const MAX_JSON_BYTES = 8 << 20;
/** A block takes at most a byte a texel, where the job's texels take four. */
const RESULT_SHARE = 1 / 4;

function modelIn({ inputs, parts }: Files): Promise<ParsedModel> {
  return parseModel((parts.model ?? inputs[0]).bytes, { maxJsonBytes: MAX_JSON_BYTES });
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** The jobs run a few at a time, and every result is held until the model is sent. */
function estimateOf({ jobPlans }: PreparedModel): Estimate {
  const total = (of: (plan: JobPlan) => number): number => sum(jobPlans.map(of));
  const peak = (of: (plan: JobPlan) => number): number =>
    sum(
      jobPlans
        .map(of)
        .toSorted((a, b) => b - a)
        .slice(0, IMAGES_AT_ONCE),
    );
  return {
    memoryBytes:
      peak(({ memoryBytes }) => memoryBytes) +
      total(({ memoryBytes }) => Math.ceil(memoryBytes * RESULT_SHARE)),
    workingBytes: peak(({ workingBytes }) => workingBytes),
    cpuSeconds: total(({ cpuSeconds }) => cpuSeconds),
    seconds: {
      threads: total(({ seconds }) => seconds.threads),
      anywhere: total(({ seconds }) => seconds.anywhere),
      adapter: total(({ seconds }) => seconds.adapter),
      adapterBlocks: total(({ seconds }) => seconds.adapterBlocks),
      uncertain: total(({ seconds }) => seconds.uncertain),
    },
  };
}

/** One image of an uploaded model, for a spot check that runs its job again. */
function imageOf(upload: Upload, source: number): Upload {
  async function load(): Promise<Files> {
    const { images } = await modelIn(await upload.load());
    return { inputs: [{ bytes: new Uint8Array(images[source]) }], parts: {} };
  }
  return { byteLength: upload.byteLength, load };
}

export async function gltfRoutes(
  app: FastifyInstance,
  { engine, limits }: { engine: Engine; limits: Limits },
): Promise<void> {
  async function answer(reply: FastifyReply, scope: RequestScope, query: Query): Promise<void> {
    const readSpec = (bytes: Uint8Array): GltfOptions =>
      joinedOptions(parseGltfOptions, query, parseSpec(bytes));
    const body = await scope.receive((spool) => readUpload(reply, spool, limits, ['model'], readSpec));
    const { upload, fields, spec: options = parseGltfOptions(query) } = body;
    if (fields.length !== 1)
      throw new TexkilnError(
        'bad-request',
        `gltf takes one file, and the request has ${fields.length}; send a .glb as the body, or as a "model" part`,
      );
    // A request that waits for memory must hold none, so it keeps only its estimate.
    const preparedFrom = new WeakMap<Files, PreparedModel>();
    await runWithinBudget({
      files: upload,
      reserve: (bytes, plan) => scope.reserve(bytes, plan),
      async plan(files) {
        const prepared = await prepareModel(engine, await modelIn(files), options, limits);
        preparedFrom.set(files, prepared);
        return estimateOf(prepared);
      },
      async run(files) {
        const prepared = preparedFrom.get(files)!;
        function onTexture(texture: TextureJob, result: Result): Promise<void> {
          const { memoryBytes, workingBytes } = prepared.jobPlans[prepared.plan.textures.indexOf(texture)];
          const job = { job: parseJob(texture.job), upload: imageOf(upload, texture.source) };
          return app.jobFinished({ ...job, memoryBytes, workingBytes, result }, reply.request, scope);
        }
        await sendModel(
          reply,
          await scope.compute((signal) => compressToGlb(engine, prepared, { signal, onTexture })),
        );
        await scope.sent();
      },
    });
  }

  await acceptUploads(app);
  app.post<{ Querystring: Query }>('/v1/gltf', async (request, reply) => {
    // A bad option is refused before the upload.
    joinedOptions(parseGltfOptions, request.query);
    return app.admit(reply, (scope) => answer(reply, scope, request.query));
  });
}
