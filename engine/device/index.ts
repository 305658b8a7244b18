// texkiln/webgpu: the service's kernels on the caller's own device.

export { TexkilnError } from '../../core/errors.ts';
export { prepareHiz, type HizOptions } from './hiz.ts';
export { preferredLimits } from './limits.ts';
export { prepareMips, unsupportedReason, type MipsOptions } from './mips.ts';
export type { Dispatch, Work } from './work.ts';
export type { BufferPlace } from './buffers.ts';
export type { Hooks } from './compile.ts';
export { prepareCompress, type CompressOptions, type CompressWork } from './compress.ts';
export type { CompressedLevel } from './compress-levels.ts';
export { prepareConvolution, type ConvolutionOptions } from './convolution.ts';
export { prepareScalar, type ScalarOptions } from './scalar.ts';
export type { TextureLevel } from './textures.ts';
export { prepareTiles, type TilesOptions } from './tiles.ts';
