// A job's files: inspected first, and decoded only once the plan is within the limits.

import type { Reader, ReadOptions } from '../../codecs/codec.ts';
import { readerFor } from '../../codecs/readers.ts';
import { refuse, TexkilnError } from '../../core/errors.ts';
import { FORMATS } from '../../core/formats.ts';
import { traitsOf } from '../../core/job.ts';
import { checkTextureLimits, type Limits } from '../../core/limits.ts';
import type { InputJob } from '../../core/operations/shared-options.ts';
import type { SourceInfo } from '../../core/source.ts';
import type { DecodeStep } from '../../core/steps/blocks.ts';
import { sourceStep } from '../../core/steps/step.ts';
import { imageCount, shapeOf, textureBytes, type Image } from '../../core/texture.ts';
import { runHostStep } from '../backends/host-steps.ts';
import { cutFaces, faceLayoutOf, facesHeader, type FaceLayout } from './faces.ts';
import { pngDecoderOn, SHORT_DECODE_TEXELS } from './png-decoding.ts';
import type { Threads } from '../backends/tasks.ts';
import { ownSpace } from '../operations/color/color-spaces.ts';
import { profileUse, type ColorJob } from '../operations/color/embedded-profile.ts';
import type { Source } from '../planning/plan.ts';
import { stack } from '../planning/stack.ts';
import { mapConcurrently } from '../runtime/concurrency.ts';
import { copyInPieces } from '../runtime/copies.ts';
import { buffersOf } from '../runtime/thread.ts';
import type { Input } from '../types.ts';

export interface InputFile {
  name: string | undefined;
  bytes: Uint8Array;
  reader: Reader;
  options: ReadOptions;
  info: SourceInfo;
  /** Of a strip or a cross: its own header, and where the faces lie that `info` describes. */
  uncut?: { info: SourceInfo; layout: FaceLayout };
}

type Meaning = Pick<InputJob, 'role' | 'inputAlpha'> & Pick<ReadOptions, 'alpha'>;

/** What the job says that the values mean. A pipeline's input goes to its first step. */
function meaningOf(job: InputJob & ColorJob): Pick<ReadOptions, keyof Meaning> {
  const first = { ...job, ...job.steps?.[0] };
  const { role, inputAlpha, alpha }: Meaning = { ...first, ...traitsOf(first).takesAs };
  return { role, inputAlpha: inputAlpha === 'auto' ? undefined : inputAlpha, alpha };
}

export function readOptionsOf(job: InputJob & ColorJob, limits: Limits): ReadOptions {
  const { rawFormat: format, rawWidth: width, rawHeight: height, rawLayers, rawRowPitch: rowPitch } = job;
  const { rawDepth: depth } = job;
  if (depth && (rawLayers ?? 1) > 1) refuse('a volume has one layer; give one of rawDepth and rawLayers');
  if (format && width && height)
    return { limits, raw: { format, width, height, depth, layers: rawLayers ?? 1, rowPitch } };
  if (!(format ?? width ?? height ?? depth ?? rawLayers ?? rowPitch))
    return { limits, channels: job.channels, profile: profileUse(job), ...meaningOf(job) };
  refuse('a raw input needs all of rawFormat, rawWidth and rawHeight; give them, or none of the raw options');
}

export function named(input: Input): { name: string | undefined; bytes: Uint8Array } {
  const { name, bytes } = input instanceof Uint8Array ? { name: undefined, bytes: input } : { ...input };
  if (bytes instanceof Uint8Array) return { name, bytes };
  throw new TexkilnError(
    'bad-request',
    "an input is a file's bytes in a Uint8Array, or { name, bytes }; read the file first",
  );
}

export async function inspectFile(input: Input, options: ReadOptions): Promise<InputFile> {
  const { name, bytes } = named(input);
  const reader = readerFor(bytes, options);
  const info = await reader.inspect(bytes, options);
  checkTextureLimits(options.limits, info);
  return { name, bytes, reader, options, info };
}

/** The file as the six faces that it holds, where the job asks for a cube and it is a strip or a cross. */
export function asFaces(file: InputFile, job: InputJob): InputFile {
  const layout = faceLayoutOf(file.info, job);
  return layout
    ? { ...file, info: facesHeader(file.info, layout), uncut: { info: file.info, layout } }
    : file;
}

export interface OpenTexture {
  file: InputFile;
  source: Source;
}

/** One file as a texture of its own, outside any job. */
export async function openTexture(input: Input, options: InputJob, limits: Limits): Promise<OpenTexture> {
  const file = asFaces(await inspectFile(input, readOptionsOf(options, limits)), options);
  const source = stack([file], options, 0);
  checkTextureLimits(limits, source);
  return { file, source };
}

/** The memory that a file takes once it is decoded: its texels, any blocks, and any picture that its faces are cut from. */
export function decodedBytes({ info, uncut }: InputFile): number {
  const stored = uncut?.info ?? info;
  const blocks = stored.blocks ? textureBytes({ ...stored, format: stored.blocks }) : 0;
  return textureBytes(stored) + blocks + (uncut ? textureBytes(info) : 0);
}

/** Layers are converted together, from the first one's colour space. */
export function checkSameColor(layers: InputFile[]): void {
  if (layers.length === 1) return;
  const spaces = layers.map(({ info }) => JSON.stringify(ownSpace(info).space));
  const other = spaces.findIndex((space) => space !== spaces[0]);
  if (other < 0) return;
  throw new TexkilnError(
    'bad-request',
    `${layers[other].name ?? `input ${other + 1}`} is in another colour space than the first layer; convert the files one by one first`,
  );
}

/** Returns `images[level][layer]`: the blocks of a file that has them, and otherwise or for ETC1S its texels. */
export async function readFile(
  { bytes, reader, options, info }: InputFile,
  threads: Threads,
  signal?: AbortSignal,
): Promise<Image[][]> {
  signal?.throwIfAborted();
  if (!reader.blocking) return reader.decode(bytes, info, options, pngDecoderOn(threads, signal));
  return threads.use(
    async (thread) => {
      const copy = await copyInPieces(bytes);
      return thread.call('decode', [copy, info, options], buffersOf([copy]));
    },
    { signal, short: info.width * info.height * imageCount(info, 0) <= SHORT_DECODE_TEXELS },
  );
}

/** Returns `images[level][layer]`, in the format of the file's `info`. */
export async function decodeFile(
  file: InputFile,
  threads: Threads,
  signal?: AbortSignal,
): Promise<Image[][]> {
  if (file.uncut) {
    const whole = { ...file, info: file.uncut.info, uncut: undefined };
    return cutFaces(await decodeFile(whole, threads, signal), file.uncut.layout, file.info);
  }
  return decodeBlocks(await readFile(file, threads, signal), threads, signal);
}

/** The texels of what `readFile` gave. */
export async function decodeBlocks(
  images: Image[][],
  threads: Threads,
  signal?: AbortSignal,
): Promise<Image[][]> {
  if (!FORMATS[images[0][0].format].codec) return images;
  return mapConcurrently(images, threads.size, (layers) =>
    mapConcurrently(layers, threads.size, async (blocks) => {
      const shape = { ...shapeOf(blocks), format: FORMATS[blocks.format].texels };
      const step: DecodeStep = { kind: 'decode', inputs: [sourceStep(blocks)], ...shape };
      const [texels] = await runHostStep(step, [blocks], threads, { job: images, signal });
      return texels;
    }),
  );
}

/** Among several inputs, a failure says which one it is about. */
export async function about<Value>(label: string | undefined, work: Promise<Value>): Promise<Value> {
  try {
    return await work;
  } catch (cause) {
    if (label === undefined || !(cause instanceof TexkilnError)) throw cause;
    throw new TexkilnError(cause.code, `${label}: ${cause.message}`, { cause });
  }
}
