import { refuse } from '../../core/errors.ts';
import { isInteger } from '../../core/formats.ts';
import { sourceStep } from '../../core/steps/step.ts';
import { extendChain, resampled } from '../operations/mips/chain.ts';
import { checkFold, hizRule } from '../operations/mips/folds.ts';
import { prepareChain } from './chain.ts';
import { checkOptions } from './options.ts';
import { checkLoadable, checkReadable, checkWritable, formatOf } from './textures.ts';
import type { Work } from './work.ts';

export interface HizOptions {
  /** A depth texture, or any other whose first channel holds depths. */
  source: GPUTexture;
  /** A float texture of any size. All its levels are written. */
  output: GPUTexture;
  /** The farthest depth is `max` where far is 1, and `min` where it is 0. `minmax` writes R and G. */
  reduction: 'min' | 'max' | 'minmax';
}

/** It bounds the texels that one invocation reads. */
const MAX_RATIO = 64;

function checkTextures(source: GPUTexture, output: GPUTexture): void {
  checkLoadable(source);
  checkWritable(output);
  if (output.mipLevelCount > 1) checkReadable(output);
  if (source === output)
    refuse('the source is the output; use prepareMips with a reduction to work in place');
  if (isInteger(formatOf(source))) refuse(`${source.format} holds no depths; use a depth or float source`);
  if (formatOf(output).encoding !== 'float')
    refuse(
      `${output.format} could not bound every depth; use r32float, rg32float or another 16- or 32-bit float format`,
    );
  if (source.depthOrArrayLayers !== output.depthOrArrayLayers)
    refuse(
      `the source has ${source.depthOrArrayLayers} layers and the output ${output.depthOrArrayLayers}; make them equal`,
    );
  if (source.width > MAX_RATIO * output.width || source.height > MAX_RATIO * output.height)
    refuse(`the source is more than ${MAX_RATIO} times as wide or high as the output; use a larger output`);
}

/** A pyramid in which each texel bounds every depth that it overlaps, with the bytes of a `hiz` job. */
export async function prepareHiz(device: GPUDevice, options: HizOptions): Promise<Work> {
  checkOptions(options, { source: undefined, output: undefined, reduction: ['min', 'max', 'minmax'] });
  const { source, output, reduction } = options;
  if (!reduction)
    refuse(
      'give reduction=max where far is 1, or min where far is 0: a wrong guess would cull visible objects',
    );
  checkTextures(source, output);
  const format = formatOf(output);
  checkFold(reduction, format, undefined);

  const { width, height } = source;
  const depth = sourceStep({ format: format.name, width, height });
  const rule = hizRule(reduction);
  const pyramid = extendChain([resampled(depth, output, rule)], output.mipLevelCount, rule);
  const levels = [{ texture: source }, ...pyramid.map((_, mipLevel) => ({ texture: output, mipLevel }))];
  return prepareChain(device, { steps: [depth, ...pyramid], levels, reduction, grey: true });
}
