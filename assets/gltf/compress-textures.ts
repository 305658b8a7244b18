import { strictWarnings, TexkilnError, type Warning } from '../../core/errors.ts';
import type { Values } from '../../core/operations/operation.ts';
import type { Report } from '../../core/report.ts';
import type { Engine } from '../../engine/index.ts';
import { mapConcurrently } from '../../engine/runtime/index.ts';
import { keptImages, type KeptImage } from './kept.ts';
import type { Model } from './model.ts';
import type { GLTF_OPTIONS } from './options.ts';
import { rewire, type Conversion } from './rewire.ts';

export type ImageReport = Pick<Conversion, 'source' | 'image' | 'slots'> & Report & { byteLength: number };

export interface CompressedModel {
  model: Model;
  images: ImageReport[];
  /** The images that were not compressed. */
  kept: KeptImage[];
  warnings: Warning[];
}

/** Compression takes every thread. A second image is decoded meanwhile. */
const IMAGES_AT_ONCE = 2;

/** glTF says to ignore colour tags and orientation, and a setting that a material implies may have nothing to do. */
const EXPECTED_WARNINGS = new Set(['icc-ignored', 'orientation-ignored', 'no-effect']);

export function labelOf({ json }: Model, index: number): string {
  const { name } = json.images![index];
  return name ? `image ${index} (${name})` : `image ${index}`;
}

/** The model with each material's textures as UASTC mip chains. `input` is not changed. */
export async function compressTextures(
  engine: Engine,
  input: Model,
  { strict, allow, ...options }: Values<typeof GLTF_OPTIONS>,
): Promise<CompressedModel> {
  const model = { ...input, json: structuredClone(input.json), images: [...input.images] };
  const { conversions, warnings } = rewire(model.json, input);
  const images = await mapConcurrently(conversions, IMAGES_AT_ONCE, async ({ settings, ...conversion }) => {
    const { source, image } = conversion;
    // glTF's alpha is straight, whatever the file says.
    const job = { op: 'mips', target: 'gltf', inputAlpha: 'straight', ...settings, ...options };
    const result = await engine.run(job, [input.images[source]]).catch((cause: unknown) => {
      if (!(cause instanceof TexkilnError)) throw cause;
      throw new TexkilnError(cause.code, `${labelOf(input, source)}: ${cause.message}`, {
        cause,
        data: cause.data,
      });
    });
    model.images[image] = result.bytes();
    model.json.images![image].mimeType = result.contentType;
    const found = result.report.warnings.filter(({ code }) => !EXPECTED_WARNINGS.has(code));
    return { ...conversion, ...result.report, warnings: found, byteLength: result.byteLength };
  });

  for (const { source, warnings: found } of images) {
    warnings.push(
      ...found.map(({ code, message }) => ({ code, message: `${labelOf(input, source)}: ${message}` })),
    );
  }
  const failing = strictWarnings({ strict, allow }, warnings);
  if (failing.length > 0) {
    const list = failing.map(({ code, message }) => `${code}: ${message}`).join('. ');
    throw new TexkilnError(
      'strict-warning',
      `strict is set, and the model has warnings that allow does not list. ${list}`,
      {
        data: { warnings: failing },
      },
    );
  }
  const kept = keptImages(
    input,
    images.map(({ image }) => image),
  );
  return { model, images, kept, warnings };
}
