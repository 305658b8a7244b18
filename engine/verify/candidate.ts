// Someone else's file, and the job that should have made it.

import { hasSignature } from '../../codecs/file-bytes.ts';
import { IDENTIFIER } from '../../codecs/ktx2/container.ts';
import { refuse, TexkilnError } from '../../core/errors.ts';
import { FORMATS, reinterpreted, type FormatName } from '../../core/formats.ts';
import { OPERATIONS, parseJob, type Job } from '../../core/job.ts';
import { checkLimit, type Limits } from '../../core/limits.ts';
import type { SourceInfo } from '../../core/source.ts';
import {
  describeExtent,
  fullChainLength,
  imageBytes,
  imageCount,
  levelExtent,
  textureBytes,
  type Image,
} from '../../core/texture.ts';
import { about, decodeFile, inspectFile, named, readOptionsOf } from '../run/inputs.ts';
import type { Plan } from '../planning/plan.ts';
import { prepare, type Prepared } from '../run/prepare.ts';
import { sameSize } from '../operations/mips/resize.ts';
import type { Threads } from '../backends/tasks.ts';
import type { Input, RunOptions } from '../types.ts';
import { levelBytes, rawLevels } from '../run/verification/stored-images.ts';
import { checkShape, rawLevelCount } from './shape.ts';

export interface Candidate {
  bytes: Uint8Array;
  /** A KTX2 file's header. Raw levels have none. */
  info?: SourceInfo;
  /** The job's inputs: those given, or the candidate's own level 0. */
  inputs: readonly Input[];
  /** Of that level 0. */
  ownSource?: SourceInfo;
  /** `images[level][layer]`, cut as this plan says where the file does not. */
  images(plan: Plan): Promise<Image[][]>;
}

type Options = Record<string, unknown>;

async function rawSource(
  job: Job,
  bytes: Uint8Array,
  limits: Limits,
): Promise<Pick<Candidate, 'inputs' | 'ownSource'>> {
  const options = readOptionsOf(job, limits);
  if (!options.raw || !(options.raw.format in FORMATS) || options.raw.rowPitch) {
    refuse(
      'the candidate is not a KTX2 file, so it is taken as tightly packed levels; give the source image, ' +
        'or describe level 0 with rawFormat (not a depth format), rawWidth and rawHeight',
    );
  }
  const { format, width, height } = options.raw;
  const first = bytes.subarray(
    0,
    imageCount(options.raw, 0) * imageBytes({ format: format as FormatName, width, height }),
  );
  return { inputs: [first], ownSource: (await about('candidate', inspectFile(first, options))).info };
}

export async function openCandidate(
  job: Job,
  file: Input,
  inputs: readonly Input[],
  { limits, threads }: { limits: Limits; threads: Threads },
  signal?: AbortSignal,
): Promise<Candidate> {
  const { bytes } = named(file);
  checkLimit(limits, 'maxUploadBytes', 'candidate byte count', bytes.length);
  if (!hasSignature(bytes, IDENTIFIER)) {
    const source = inputs.length > 0 ? { inputs } : await rawSource(job, bytes, limits);
    return { bytes, ...source, images: async (plan) => rawLevels(plan, bytes) };
  }
  const opened = await about('candidate', inspectFile(file, { limits }));
  const { info } = opened;
  checkLimit(limits, 'maxDecodedBytes', "candidate's texel byte count", textureBytes(info));
  let decoding: Promise<Image[][]> | undefined;
  return {
    bytes,
    info,
    ...(inputs.length > 0 ? { inputs } : { inputs: [file], ownSource: info }),
    images: () => (decoding ??= about('candidate', decodeFile(opened, threads, signal))),
  };
}

/** A `role` that is given says whether 8-bit codes are sRGB, whatever the candidate is labelled. */
function formatFor(job: Options, natural: FormatName, stored: FormatName): FormatName {
  const isByte = (name: FormatName): boolean => /^(rgba|bgra)8unorm/.test(name);
  if (job.role === undefined || !isByte(natural) || !isByte(stored)) return stored;
  return reinterpreted(FORMATS[stored], FORMATS[natural].encoding)!.name;
}

/** The options that turn the job's own result into one like this. */
function optionsLike(like: SourceInfo, job: Options, { plan, files }: Prepared): Options {
  const natural = plan.header!;
  const options = {
    format: formatFor(job, natural.format, like.format),
    outputAlpha: like.premultiplied ? 'premultiplied' : undefined,
  };
  if (job.onlyLevel !== undefined || sameSize(natural, like)) return options;
  const half = sameSize(levelExtent(files[0][0].info, 1), like);
  return { ...options, size: half ? 'half' : describeExtent(like), faceSize: like.width };
}

/** Plans the job. The format, size and level count that it leaves open are the candidate's. */
export async function prepareFor(
  candidate: Candidate,
  job: Job,
  limits: Limits,
  parts: RunOptions['parts'],
): Promise<Prepared> {
  const { info, inputs, ownSource, bytes } = candidate;
  const given: Options = job;
  const withDefaults = (defaults: Options): Promise<Prepared> => {
    const known = Object.entries(defaults).filter(([name]) => name in OPERATIONS[job.op].options);
    return prepare(parseJob({ ...Object.fromEntries(known), ...job, verify: true }), inputs, limits, parts);
  };
  const natural = await withDefaults({});
  if (!natural.plan.header)
    refuse(`${job.op} gives JSON, and a candidate is a texture; leave the candidate out`);
  const like = info ?? ownSource;
  const defaults = like ? optionsLike(like, given, natural) : {};
  const { plan } = await withDefaults(defaults);
  // A count that the job's size does not have is left for `checkShape` to explain.
  const levels = info
    ? Math.min(info.levelCount, fullChainLength(plan.header!))
    : rawLevelCount(levelBytes(plan), bytes.length);
  const prepared = await withDefaults(given.onlyLevel === undefined ? { ...defaults, levels } : defaults);
  checkShape(prepared.plan, info ?? bytes.length);
  if (ownSource && prepared.plan.levels.length === 1) {
    throw new TexkilnError(
      'bad-request',
      'the candidate has one level and is its own source, so there is nothing to judge; give the source image',
    );
  }
  return prepared;
}
