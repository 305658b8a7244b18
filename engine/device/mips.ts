import { refuse, TexkilnError } from '../../core/errors.ts';
import { isFloat, isInteger, reinterpreted, type Format } from '../../core/formats.ts';
import { sourceStep } from '../../core/steps/step.ts';
import { levelSize } from '../../core/texture.ts';
import { extendChain } from '../operations/mips/chain.ts';
import { checkFold } from '../operations/mips/folds.ts';
import { prepareChain } from './chain.ts';
import type { Chain } from './texture-passes.ts';
import { checkInteger, checkOptions } from './options.ts';
import { checkReadable, checkWritable, formatOf } from './textures.ts';
import type { Work } from './work.ts';

/** They mean what they do in a `mips` job. */
export interface MipsOptions {
  reduction?: 'average' | 'min' | 'max' | 'minmax';
  /** Default: `color` for sRGB and float formats. On rgba8unorm and bgra8unorm, `color` reads the codes as sRGB. */
  role?: 'color' | 'data';
  /** Default: `weighted` for `color`. Premultiplied colour needs `independent`. */
  alpha?: 'weighted' | 'independent';
  oddSizes?: 'area' | 'bilinear' | 'spd';
  /** The level that is read. Default: 0. */
  baseLevel?: number;
  /** Levels from this one on are left alone. Default: all that the texture has. */
  levels?: number;
}

/** The format that gives the stored codes their meaning. */
function meaningOf(own: Format, role: 'color' | 'data'): Format {
  if (own.encoding !== 'unorm' && own.encoding !== 'srgb') return own;
  return (
    reinterpreted(own, role === 'color' ? 'srgb' : 'unorm') ??
    refuse(`${own.name} cannot hold sRGB codes; use role=data, or an 8-bit format with four channels`)
  );
}

function chainOf(texture: GPUTexture, options: MipsOptions): Chain {
  checkOptions(options, {
    reduction: ['average', 'min', 'max', 'minmax'],
    role: ['color', 'data'],
    alpha: ['weighted', 'independent'],
    oddSizes: ['area', 'bilinear', 'spd'],
    baseLevel: undefined,
    levels: undefined,
  });
  checkWritable(texture);
  checkReadable(texture);
  const own = formatOf(texture);
  const { reduction = 'average', oddSizes = 'area' } = options;
  const { role = own.encoding === 'srgb' || isFloat(own) ? 'color' : 'data' } = options;
  const { alpha = role === 'color' && !isInteger(own) ? 'weighted' : 'independent' } = options;
  const levels = checkInteger('levels', options.levels ?? texture.mipLevelCount, 1, texture.mipLevelCount);
  const baseLevel = checkInteger('baseLevel', options.baseLevel ?? 0, 0, levels - 1);
  const averages = reduction === 'average';
  if (!averages) checkFold(reduction, own, oddSizes);
  if (alpha === 'weighted' && isInteger(own))
    refuse('integer formats have no alpha from 0 to 1 to weight by; use alpha=independent');

  const { name: format } = meaningOf(own, role);
  const source = sourceStep({ format, ...levelSize(texture, baseLevel) }, baseLevel);
  const steps = extendChain([source], levels - baseLevel, {
    filter: averages ? oddSizes : 'area',
    wrap: ['clamp', 'clamp'],
    reduction,
    alphaWeighted: averages && alpha === 'weighted' && own.channels === 4,
    finite: averages,
  });
  return {
    steps,
    levels: steps.map((_, at) => ({ texture, mipLevel: baseLevel + at })),
    reduction,
    grey: false,
  };
}

/** Why `prepareMips` would refuse this texture and these options, with the remedy; undefined if it would not. */
export function unsupportedReason(texture: GPUTexture, options: MipsOptions = {}): string | undefined {
  try {
    chainOf(texture, options);
    return undefined;
  } catch (error) {
    if (error instanceof TexkilnError) return error.message;
    throw error;
  }
}

/** Fills a texture's smaller levels from its first, in every layer, with the bytes of a `mips` job. */
export async function prepareMips(
  device: GPUDevice,
  texture: GPUTexture,
  options: MipsOptions = {},
): Promise<Work> {
  return prepareChain(device, chainOf(texture, options));
}
