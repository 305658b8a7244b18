// Someone else's file: a texture, a picture of one level, or raw levels.

import { hasSignature } from '../../../codecs/file-bytes.ts';
import { refuse } from '../../../core/errors.ts';
import { FORMATS, TEXEL_FORMAT_NAMES, type FormatName, type TexelFormatName } from '../../../core/formats.ts';
import type { Job } from '../../../core/job.ts';
import { givesJson } from '../../../core/job-traits.ts';
import { checkLimit, type Limits } from '../../../core/limits.ts';
import type { SourceInfo } from '../../../core/source.ts';
import { imageBytes, imageCount, textureBytes, type Image } from '../../../core/texture.ts';
import type { Threads } from '../../backends/tasks.ts';
import type { Plan } from '../../planning/plan.ts';
import { about, decodeFile, inspectFile, named, readFile, readOptionsOf } from '../../run/inputs.ts';
import { channelsOf, rawLevels } from '../../run/verification/stored-images.ts';
import type { Input } from '../../types.ts';

export interface Candidate {
  bytes: Uint8Array;
  /** A file's header. Raw levels and JSON have none. */
  info?: SourceInfo;
  /** The lossy format that a file is in. */
  compressedAs?: string;
  /** The job's inputs: those given, or the candidate's own level 0. */
  inputs: readonly Input[];
  /** Of that level 0. */
  ownSource?: SourceInfo;
  /** `images[level][layer]`, cut as this plan says where the file does not. A file's are in its `heldFormat`. */
  images(plan: Plan): Promise<Image[][]>;
}

/** Of KTX2, DDS, PNG and EXR. Raw levels could start like a file with a shorter one. */
const SIGNATURES = ['\xabKTX 20\xbb\r\n\x1a\n', 'DDS |\0\0\0', '\x89PNG\r\n\x1a\n', 'v/1\x01\x02'];

export function isPicture({ fileType }: SourceInfo): boolean {
  return fileType === 'png' || fileType === 'exr';
}

/** Whether a candidate in this format is held to a plain encoding. Other blocks are decoded, and only measured. */
export function isJudgedAsBlocks(format: FormatName): boolean {
  return format.startsWith('bc') && !FORMATS[format].readOnly;
}

/** The format of the images that a candidate with this header gives. */
export function heldFormat({ blocks, format }: SourceInfo): FormatName {
  return blocks && isJudgedAsBlocks(blocks) ? blocks : format;
}

async function rawSource(
  job: Job,
  bytes: Uint8Array,
  limits: Limits,
): Promise<Pick<Candidate, 'inputs' | 'ownSource'>> {
  const options = readOptionsOf(job, limits);
  if (
    !options.raw ||
    !TEXEL_FORMAT_NAMES.includes(options.raw.format as TexelFormatName) ||
    options.raw.rowPitch
  ) {
    refuse(
      'the candidate is not a KTX2, DDS, PNG or EXR file, so it is taken as tightly packed levels; give the source image, ' +
        'or describe level 0 with rawFormat (not a depth or block format), rawWidth and rawHeight',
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
  if (givesJson(job) && inputs.length === 0)
    refuse(`the figures of ${job.op} are judged from its input; give the image too`);
  if (!SIGNATURES.some((signature) => hasSignature(bytes, signature))) {
    const source = inputs.length > 0 ? { inputs } : await rawSource(job, bytes, limits);
    return { bytes, ...source, images: async (plan) => rawLevels(plan, bytes) };
  }
  const opened = await about('candidate', inspectFile(file, { limits, profile: 'replace' }));
  const { info } = opened;
  checkLimit(limits, 'maxDecodedBytes', "candidate's texel byte count", textureBytes(info));
  const compressedAs = info.blocks;
  if (compressedAs && inputs.length === 0)
    refuse(
      `the candidate is ${compressedAs}, so its level 0 is not what its levels were made from; give the source image`,
    );
  const read = heldFormat(info) === info.blocks ? readFile : decodeFile;
  let reading: Promise<Image[][]> | undefined;
  return {
    bytes,
    info,
    compressedAs,
    ...(inputs.length > 0 ? { inputs } : { inputs: [file], ownSource: info }),
    async images({ header }) {
      const images = await (reading ??= about('candidate', read(opened, threads, signal)));
      return isPicture(info) ? [[await channelsOf(images[0][0], header!.format)]] : images;
    },
  };
}
