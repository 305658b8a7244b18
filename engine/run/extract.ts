// Each image of a texture as a picture of its own. The file is decoded once, and `pack` writes the pictures.

import { writeKtx2 } from '../../codecs/ktx2/writer.ts';
import { refuse, type Warning } from '../../core/errors.ts';
import { FORMATS, isFloat, isSigned, plainFormat, type Format } from '../../core/formats.ts';
import type { Job } from '../../core/job.ts';
import type { Limits } from '../../core/limits.ts';
import type { ExtractOptions } from '../../core/operations/extract.ts';
import { imageCount, type Image } from '../../core/texture.ts';
import type { Threads } from '../backends/tasks.ts';
import { checkOnlyLayer } from '../planning/only-layer.ts';
import type { Source } from '../planning/plan.ts';
import type { Engine, Input, Result } from '../types.ts';
import { decodeFile, openTexture } from './inputs.ts';

export interface Extraction {
  source: Source;
  container: 'png' | 'exr';
  warnings: Warning[];
  /** `index` counts the layers, faces or slices of the level. */
  images: { level: number; index: number }[];
  /** Decodes the file when it is first called. */
  picture(level: number, index: number): Promise<[Result, Warning[]]>;
}

/** It keeps the stored values: colour is not multiplied or divided by alpha, and integers keep their codes. */
function packJob(own: Format, container: Extraction['container']): Job {
  const codes = container === 'png' && own.encoding === 'uint' && own.bits[0] <= 16;
  return {
    op: 'pack',
    container,
    format: codes ? plainFormat('unorm', own.bits[0] > 8 ? 16 : 8, own.channels).name : undefined,
    role: isFloat(own) || own.encoding === 'srgb' ? 'color' : 'data',
    outputAlpha: 'same',
    nonFinite: 'keep',
    backend: 'cpu',
  };
}

/** `pack` would advise a wider format, and `extract` has no such option. */
function inExtractTerms({ code, message }: Warning): Warning {
  return {
    code,
    message: code === 'clamped' ? `${message.split(';')[0]}; give container=exr to keep them` : message,
  };
}

function chosenImages(source: Source, { onlyLevel, onlyLayer }: ExtractOptions): Extraction['images'] {
  if (onlyLevel !== undefined && onlyLevel >= source.levelCount)
    refuse(`onlyLevel ${onlyLevel} is past the last level; use 0 to ${source.levelCount - 1}`);
  if (onlyLayer !== undefined)
    checkOnlyLayer(onlyLayer, imageCount(source, onlyLevel ?? 0), source.depth ? 'slice' : 'layer');
  return Array.from({ length: source.levelCount }, (_, level) =>
    Array.from({ length: imageCount(source, level) }, (__, index) => ({ level, index })),
  )
    .flat()
    .filter(({ level, index }) => level === (onlyLevel ?? level) && index === (onlyLayer ?? index));
}

async function asKtx2(source: Source, image: Image): Promise<Uint8Array> {
  const { format, width, height } = image;
  const single = {
    format,
    width,
    height,
    depth: undefined,
    levelCount: 1,
    layers: 1,
    cube: false,
    array: false,
  };
  const { pieces } = await writeKtx2({ ...source, ...single, images: [[image]] }, { metadata: {} });
  return Buffer.concat(pieces);
}

export async function planExtraction(
  { engine, threads, limits }: { engine: Engine; threads: Threads; limits: Limits },
  options: ExtractOptions,
  input: Input,
): Promise<Extraction> {
  const { file, source } = await openTexture(input, options, limits);
  const own = FORMATS[source.format];
  const { container = isFloat(own) || isSigned(own) || own.bits[0] > 16 ? 'exr' : 'png' } = options;
  const message = `EXR has no signed integers, so ${own.name} is written as float32, which rounds values beyond ±16777216`;
  const rounds = container === 'exr' && own.encoding === 'sint' && own.bits[0] === 32;
  let decoding: Promise<Image[][]> | undefined;
  return {
    source,
    container,
    warnings: [...source.warnings, ...(rounds ? [{ code: 'integers-converted', message }] : [])],
    images: chosenImages(source, options),
    async picture(level, index) {
      const images = await (decoding ??= decodeFile(file, threads));
      const result = await engine.run(packJob(own, container), [await asKtx2(source, images[level][index])]);
      return [result, result.report.warnings.map(inExtractTerms)];
    },
  };
}
