import { refuse } from '../../core/errors.ts';
import {
  FORMATS,
  isFloat,
  isInteger,
  isSigned,
  reinterpreted,
  storesAlpha,
  type Format,
} from '../../core/formats.ts';
import { EFFORTS, type Effort, type EncodeStep } from '../../core/steps/blocks.ts';
import { sourceStep } from '../../core/steps/step.ts';
import type { Size } from '../../core/texture.ts';
import { alphaThresholdFor, texelsFor } from '../planning/blocks/texels.ts';
import { converted } from '../planning/conversion.ts';
import { addCompression, type CompressedLevel } from './compress-levels.ts';
import { checkOptions } from './options.ts';
import { checkPlain, checkReadable, formatOf, levelOf, type TextureLevel } from './textures.ts';
import type { Work } from './work.ts';
import { WorkBuilder } from './work-builder.ts';

export interface CompressOptions {
  /** All the levels of a texture, or one of them. */
  source: GPUTexture | TextureLevel;
  /** BC1, BC3, BC4, BC5, BC6H, BC7, ETC2, unsigned EAC or ASTC; or UASTC, for a file. */
  format:
    | Exclude<Extract<GPUTextureFormat, `${'bc' | 'astc'}${string}`>, `bc2${string}`>
    | `etc2-${'rgb' | 'rgba'}8unorm${'' | '-srgb'}`
    | `eac-${'r' | 'rg'}11unorm`
    | `uastc-4x4-unorm${'' | '-srgb'}`;
  /** Default: `normal`. */
  effort?: Effort;
  /** No texel's alpha crosses it. BC1 is opaque without it. */
  alphaCutoff?: number;
}

export interface CompressWork extends Work {
  /** Largest first. They hold blocks once the work has run, and until it is released. */
  readonly levels: readonly CompressedLevel[];
}

/** WebGPU has no BC1 without alpha. */
const FORMAT_NAMES = Object.keys(FORMATS).filter((name) =>
  /^(bc(?!1-rgb-|2)|u?astc-\w+-unorm|(etc2-rgba?8|eac-rg?11)unorm)/.test(name),
);

function levelsOf(source: CompressOptions['source']): Required<TextureLevel>[] {
  if (typeof source !== 'object' || !source || !('texture' in source || 'mipLevelCount' in source))
    refuse('the source is no texture; give a GPUTexture, or { texture, mipLevel }');
  if ('texture' in source) return [levelOf(source)];
  return Array.from({ length: source.mipLevelCount }, (_, mipLevel) => ({ texture: source, mipLevel }));
}

function checkSource(texture: GPUTexture, format: Format): void {
  checkPlain(texture);
  const own = formatOf(texture);
  if (isInteger(own) || own.name !== texture.format)
    refuse(`${texture.format} cannot be compressed; use a unorm, snorm, sRGB or float colour format`);
  if (!isFloat(own) && !isFloat(format) && isSigned(own) !== isSigned(format)) {
    const remedy = isSigned(own) ? 'bc4-r-snorm, bc5-rg-snorm or bc6h-rgb-float' : 'a unorm block format';
    refuse(`${texture.format} and ${format.name} have different ranges; use ${remedy}`);
  }
  checkReadable(texture);
}

function thresholdOf(alphaCutoff: number | undefined, format: Format): number | undefined {
  if (alphaCutoff === undefined) return undefined;
  if (typeof alphaCutoff !== 'number' || !(alphaCutoff >= 0 && alphaCutoff <= 1))
    refuse(`alphaCutoff is ${JSON.stringify(alphaCutoff)}; use a number from 0 to 1`);
  if (!storesAlpha(format))
    refuse(
      `${format.name} has no alpha to test; leave out alphaCutoff, or use BC1, BC3, BC7, ETC2 with alpha, ASTC or UASTC`,
    );
  return alphaThresholdFor(alphaCutoff);
}

/** Normalized codes are kept, whether or not either format calls them sRGB. Only BC6H needs to know. */
function encodeStep(own: Format, size: Size, format: Format): Omit<EncodeStep, 'effort'> {
  const srgb = !isFloat(own) && (isFloat(format) ? own : format).encoding === 'srgb';
  const { name } = (isFloat(own) || isSigned(own) ? own : reinterpreted(own, srgb ? 'srgb' : 'unorm')) ?? own;
  const texels = converted(
    { step: sourceStep({ format: name, ...size }), srgb },
    texelsFor(format, own.bits[0] > 8),
  );
  return { kind: 'encode', inputs: [texels], format: format.name, ...size };
}

/** Compresses every layer of a texture's levels, to the blocks that a job makes of the same texels. */
export async function prepareCompress(device: GPUDevice, options: CompressOptions): Promise<CompressWork> {
  checkOptions(options, { source: undefined, format: FORMAT_NAMES, effort: EFFORTS, alphaCutoff: undefined });
  if (!options.format) refuse(`give a format: ${FORMAT_NAMES.join(', ')}`);
  const format = FORMATS[options.format];
  const sources = levelsOf(options.source);
  checkSource(sources[0].texture, format);
  const own = formatOf(sources[0].texture);
  const settings = {
    effort: options.effort ?? 'normal',
    alphaThreshold: thresholdOf(options.alphaCutoff, format),
  };

  let levels: CompressedLevel[] = [];
  const work = await WorkBuilder.build(device, async (builder) => {
    levels = await addCompression(builder, sources, (size) => ({
      ...encodeStep(own, size, format),
      ...settings,
    }));
  });
  return { ...work, levels };
}
