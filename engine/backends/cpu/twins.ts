// A kernel's twin is the function of its name that the WASM module exports. `cpu` takes the jobs whose kernels all have one.

import type { Step } from '../../../core/steps/step.ts';
import { kernelPasses, WASM_FUSION } from '../../kernels/lower.ts';
import { compiledKernels } from './wasm.ts';

let kernelNames: Set<string> | undefined;

function hasKernel(kernel: string): boolean {
  kernelNames ??= new Set(WebAssembly.Module.exports(compiledKernels()).map(({ name }) => name));
  return kernelNames.has(kernel);
}

/** The first kernel that `steps` need, on the way from their sources, and that has no WASM twin. */
export function missingKernel(steps: Step[]): string | undefined {
  return kernelPasses(steps, WASM_FUSION)
    .map((pass) => pass.twin?.kernel ?? pass.kernel)
    .find(({ name }) => !hasKernel(name))?.name;
}
