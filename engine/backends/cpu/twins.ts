// A kernel's twin is the function of its name that the WASM module exports. `cpu` takes the jobs whose kernels all have one.

import type { Step } from '../../../core/steps/step.ts';
import { HALVING_KERNELS } from '../../kernels/halve/halve.ts';
import { kernelPasses, type Fusion } from '../../kernels/lower.ts';
import { compiledKernels } from './wasm.ts';

let kernelNames: Set<string> | undefined;

function hasKernel(kernel: string): boolean {
  kernelNames ??= new Set(WebAssembly.Module.exports(compiledKernels()).map(({ name }) => name));
  return kernelNames.has(kernel);
}

/** The halving kernels that have a twin. Other formats take the general resampler. */
export function wasmFusion(): Fusion {
  return { halvingKernels: HALVING_KERNELS.filter(hasKernel), halvings: 6, tailTexels: 0 };
}

/** The first kernel that `steps` need, on the way from their sources, and that has no WASM twin. */
export function missingKernel(steps: Step[]): string | undefined {
  return kernelPasses(steps, wasmFusion())
    .flatMap(({ kernel, laterKernels = [] }) => [kernel, ...laterKernels])
    .find(({ name }) => !hasKernel(name))?.name;
}
