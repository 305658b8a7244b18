// texkiln/webgpu: the service's kernels on the caller's own device.

export { TexkilnError } from '../../core/errors.ts';
export { prepareHiz, type HizOptions } from './hiz.ts';
export { preferredLimits } from './limits.ts';
export { prepareMips, unsupportedReason, type MipsOptions } from './mips.ts';
export type { Dispatch, Work } from './work.ts';
