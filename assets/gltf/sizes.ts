// What compression did to a model's bytes.

import { fullChainLength, textureBytes } from '../../core/texture.ts';
import type { Engine } from '../../engine/index.ts';
import type { CompressedModel } from './compress-textures.ts';
import { lengthOf, type ModelFile } from './files.ts';
import type { ParsedModel } from './parse-model.ts';
import type { GltfReport, TextureBytes } from './report.ts';

function sumOf(all: TextureBytes[]): TextureBytes {
  const sum = (name: keyof TextureBytes): number => all.reduce((total, bytes) => total + bytes[name], 0);
  return { fileBytes: sum('fileBytes'), gpuBytes: sum('gpuBytes') };
}

/** `files` are those of the compressed model. */
export async function reportOf(
  engine: Pick<Engine, 'inspect'>,
  input: ParsedModel,
  { model, images: made, kept, warnings }: CompressedModel,
  files: ModelFile[],
): Promise<GltfReport> {
  const images: GltfReport['images'] = [];
  const sources = new Map<number, TextureBytes>();
  for (const image of made) {
    const source = await engine.inspect(input.images[image.source]);
    // A loader makes a picture's levels where the sampler wants them.
    const levelCount = image.levels.length > 1 ? fullChainLength(source) : 1;
    const uploaded = textureBytes({ ...source, format: 'rgba8unorm', levelCount });
    const before = {
      fileBytes: source.fileBytes,
      gpuBytes: source.declaresFormat ? source.gpuBytes : uploaded,
    };
    const { fileBytes, gpuBytes } = await engine.inspect(model.images[image.image]);
    images.push({ ...image, before, after: { fileBytes, gpuBytes } });
    if (before.gpuBytes > (sources.get(image.source)?.gpuBytes ?? 0)) sources.set(image.source, before);
  }
  return {
    images,
    kept,
    totals: { before: sumOf([...sources.values()]), after: sumOf(images.map(({ after }) => after)) },
    download: { before: input.fileBytes, after: lengthOf(files.flatMap(({ chunks }) => chunks)) },
    warnings,
  };
}
