import { mips } from '../../core/operations/mips.ts';

const { size, filter, effort, minPsnr, zstd, backend, verify, strict, allow } = mips.options;

/** Options of mips that apply to every texture of a model. Materials and samplers give the others. */
export const GLTF_OPTIONS = { size, filter, effort, minPsnr, zstd, backend, verify, strict, allow };
