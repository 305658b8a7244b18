// A model's textures as mips jobs, and the model with their results. The caller says what runs a job.

import { failIfStrict, TexkilnError, type Warning } from '../../core/errors.ts';
import type { JobSpec } from '../../core/job.ts';
import type { Result } from '../../engine/index.ts';
import { mapConcurrently } from '../../engine/runtime/index.ts';
import { checkMovable } from './files.ts';
import { labelOf, withCopied, type Model } from './model.ts';
import { optionsForSlots, type GltfOptions } from './options.ts';
import type { ImageReport, KeptImage } from './report.ts';
import { rewire } from './rewire.ts';

export interface TextureJob extends Pick<ImageReport, 'source' | 'image' | 'slots'> {
  job: JobSpec;
  input: Uint8Array;
  /** The source, for a message. */
  label: string;
}

export interface ModelPlan {
  options: GltfOptions;
  /** Its textures point at the images to be made already. */
  model: Model;
  textures: TextureJob[];
  kept: KeptImage[];
  warnings: Warning[];
}

/** Makes one texture: on an engine, on a server, or from a cache. */
export type MakeTexture = (texture: TextureJob) => Promise<Pick<Result, 'report' | 'bytes'>>;

export interface CompressedModel extends Pick<ModelPlan, 'model' | 'kept' | 'warnings'> {
  images: ImageReport[];
}

/** Compression takes every thread. A second image is decoded meanwhile. */
export const IMAGES_AT_ONCE = 2;

/** glTF says to ignore colour tags and orientation, and a setting that a material implies may have nothing to do. */
const EXPECTED_WARNINGS = new Set(['icc-ignored', 'orientation-ignored', 'no-effect']);

/** Reads no image, and does not change `input`. */
export function planModel(input: Model, options: GltfOptions): ModelPlan {
  checkMovable(input);
  const json = withCopied(input.json, ['materials', 'textures', 'images']);
  const model = { json, buffers: input.buffers, images: input.images };
  const { conversions, kept, warnings } = rewire(model.json, input, options);
  const textures = conversions.map(({ settings, source, image, slots }) => ({
    source,
    image,
    slots,
    // glTF's alpha is straight, whatever the file says.
    job: {
      op: 'mips',
      target: 'gltf',
      inputAlpha: 'straight',
      ...settings,
      ...optionsForSlots(options, slots),
    },
    input: input.images[source],
    label: labelOf(input, source),
  }));
  return { options, model, textures, kept, warnings };
}

/** Does `work` for each texture. A failure names its image. */
export function mapTextures<Value>(
  { textures }: ModelPlan,
  work: (texture: TextureJob) => Promise<Value>,
  atOnce = IMAGES_AT_ONCE,
): Promise<Value[]> {
  return mapConcurrently(textures, atOnce, (texture) =>
    work(texture).catch((cause: unknown) => {
      if (!(cause instanceof TexkilnError)) throw cause;
      throw new TexkilnError(cause.code, `${texture.label}: ${cause.message}`, { cause, data: cause.data });
    }),
  );
}

export async function compressTextures(
  plan: ModelPlan,
  make: MakeTexture,
  atOnce = IMAGES_AT_ONCE,
): Promise<CompressedModel> {
  const model = { ...plan.model, images: [...plan.model.images] };
  async function compress(texture: TextureJob): Promise<ImageReport> {
    const { source, image, slots } = texture;
    const result = await make(texture);
    model.images[image] = result.bytes();
    model.json.images![image].mimeType = 'image/ktx2';
    const warnings = result.report.warnings.filter(({ code }) => !EXPECTED_WARNINGS.has(code));
    return { source, image, slots, ...result.report, warnings, byteLength: model.images[image].length };
  }
  const images = await mapTextures(plan, compress, atOnce);
  const warnings = plan.warnings.concat(
    plan.textures.flatMap(({ label }, index) =>
      images[index].warnings.map(({ code, message }) => ({ code, message: `${label}: ${message}` })),
    ),
  );
  failIfStrict(plan.options, warnings, 'model');
  return { model, images, kept: plan.kept, warnings };
}
