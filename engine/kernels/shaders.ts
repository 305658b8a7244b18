// What the `gpu` backend and the kernels on a caller's device share.

import { HALVING_KERNELS } from './halve/halve.ts';
import type { Fusion } from './lower.ts';
import type { Kernel } from './shared/pass.ts';
import * as wgsl from './wgsl.generated.ts';

export const PARTS = { ...wgsl };

/** Parameters are also bound as a uniform, which is read sooner than storage. No kernel declares a larger one. */
export const UNIFORM_BYTES = 4096;

export function shaderCode({ prelude = '', wgsl: parts }: Kernel): string {
  return [prelude, ...parts.map((part) => PARTS[part])].join('\n');
}

/** Without `tiled`, the halving kernels have no barriers, which cost a software adapter many times what they save. */
export function gpuFusion({ limits }: GPUDevice, tiled = true): Fusion {
  const side = limits.maxComputeInvocationsPerWorkgroup >= 256 ? 16 : 8;
  return {
    halvingKernels: HALVING_KERNELS,
    halvings: tiled ? Math.log2(side) + 2 : 2,
    // The next level then has a texel for each invocation of one workgroup.
    tailTexels: 4 * 128,
    oddSide: tiled ? side : undefined,
  };
}
