// Everything that happens before a texel is decoded: headers, the plan, and the limits.

import { TexkilnError } from '../../core/errors.ts';
import { combinesInputs, partsOf, traitsOf, type Job } from '../../core/job.ts';
import { checkLimit, checkTextureLimits, type Limits } from '../../core/limits.ts';
import type { InputJob } from '../../core/operations/shared-options.ts';
import { stepsFor } from '../../core/steps/step.ts';
import { imageBytes, textureBytes } from '../../core/texture.ts';
import { planJob } from '../operations/plan-job.ts';
import { stagesOf, unused, type Operands, type Plan } from '../planning/plan.ts';
import { stack } from '../planning/stack.ts';
import { mapConcurrently } from '../runtime/concurrency.ts';
import { digestOfBytes } from '../runtime/digest.ts';
import type { Input, JobPlan, RunOptions } from '../types.ts';
import {
  about,
  asFaces,
  checkSameColor,
  inspectFile,
  named,
  readOptionsOf,
  type InputFile,
} from './inputs.ts';
import { texelBytesOf } from './memory.ts';

const HEADERS_AT_ONCE = 8;

export interface Prepared extends Pick<JobPlan, 'memoryBytes' | 'key'> {
  job: Job;
  /** The files of each source, in the order of their layers. */
  files: InputFile[][];
  /** The caller's memory: every input and part. */
  allBytes: Uint8Array[];
  plan: Plan;
}

export function labelOf(
  file: { name: string | undefined },
  index: number,
  count: number,
): string | undefined {
  return count > 1 ? (file.name ?? `input ${index + 1}`) : undefined;
}

function checkInputCount(job: Job, inputs: readonly Input[]): void {
  const { takesNoInput } = traitsOf(job);
  if (Array.isArray(inputs) && (takesNoInput ? inputs.length === 0 : inputs.length > 0)) return;
  throw new TexkilnError(
    'bad-request',
    takesNoInput
      ? `${job.op} takes no input: give an empty list`
      : 'a job takes a list of at least one input: give [bytes]',
  );
}

export async function prepare(
  job: Job,
  inputs: readonly Input[],
  limits: Limits,
  given: RunOptions['parts'] = {},
): Promise<Prepared> {
  checkInputCount(job, inputs);
  const declared = partsOf(job.op);
  const parts = Object.entries(given)
    .toSorted(([a], [b]) => (a < b ? -1 : 1))
    .map(([part, input]) => ({ part, ...named(input) }));
  const stray = parts.find(({ part }) => !Object.hasOwn(declared, part));
  if (stray) {
    const known = Object.keys(declared).join(', ') || 'none';
    throw new TexkilnError(
      'bad-request',
      `${job.op} takes no part named ${JSON.stringify(stray.part)}; its parts are: ${known}`,
    );
  }
  const uploads = inputs.map(named);
  const allBytes = [...uploads, ...parts].map(({ bytes }) => bytes);
  checkLimit(limits, 'maxLayers', 'input count', uploads.length);
  checkLimit(
    limits,
    'maxUploadBytes',
    'input byte count',
    allBytes.reduce((sum, { length }) => sum + length, 0),
  );

  const inputJob: InputJob = job;
  const readOptions = readOptionsOf({ ...inputJob, ...(given.from && { from: given.from }) }, limits);
  const inspected = await mapConcurrently(uploads, HEADERS_AT_ONCE, async (upload, index) =>
    asFaces(await about(labelOf(upload, index, uploads.length), inspectFile(upload, readOptions)), inputJob),
  );
  const areLayers = inspected.length > 0 && !combinesInputs(job);
  const files = areLayers ? [inspected] : inspected.map((file) => [file]);
  if (readOptions.profile === 'apply') files.forEach(checkSameColor);
  const operands: Operands = {
    sources: files.map((layers, operand) => stack(layers, inputJob, operand)),
    images: {},
    files: {},
  };
  for (const { part, ...input } of parts) {
    if (declared[part].image) {
      files.push([await about(part, inspectFile(input, { limits }))]);
      operands.images[part] = stack(files[files.length - 1], {}, files.length - 1);
    } else {
      operands.files[part] = input.bytes;
    }
  }
  checkLimit(
    limits,
    'maxDecodedBytes',
    'texel byte count',
    files.flat().reduce((sum, { info }) => sum + textureBytes(info), 0),
  );
  if (Object.values(operands.images).some((part) => part?.depth))
    throw new TexkilnError(
      'bad-request',
      `a part of ${job.op} cannot be a volume; pack it with volume=false first`,
    );
  const { joinsInputs } = traitsOf((job.op === 'pipeline' && job.steps?.[0]) || job);
  for (const source of operands.sources) {
    // Faces that are joined into probes make no layers, so each cube counts once.
    const layers = joinsInputs && source.cube ? source.layers / 6 : source.layers;
    checkTextureLimits(limits, { ...source, layers });
  }

  const plan = planJob(job, operands);
  if (!inspected.some(({ info }) => info.fileType === 'exr'))
    plan.warnings.push(...unused(inputJob, ['channels'], 'the input is not an EXR file'));
  for (const { header, levels } of stagesOf(plan)) {
    if (header) checkTextureLimits(limits, header);
    for (const step of stepsFor(levels))
      checkLimit(limits, 'maxDecodedBytes', 'working image byte count', imageBytes(step));
  }
  const memoryBytes = texelBytesOf(job, files.flat(), plan);
  if (job.maxBytes !== undefined && memoryBytes > job.maxBytes) {
    throw new TexkilnError(
      'over-limit',
      `the job needs ${memoryBytes} bytes of texels, over maxBytes=${job.maxBytes}; raise it, or use a smaller size or format`,
    );
  }

  let key: Promise<string> | undefined;
  const identity = [plan.recipe, plan.options, parts.map(({ part }) => part)];
  return { job, files, allBytes, plan, memoryBytes, key: () => (key ??= digestOfBytes(identity, allBytes)) };
}
