// From a job's kernel to its weights, its entry in the recipe, and its factors where it has any.

import { createHash } from 'node:crypto';
import { refuse, TexkilnError } from '../../../core/errors.ts';
import {
  KERNEL_FORMS,
  kernelFromText,
  kernelProblem,
  presetOf,
  type KernelSpec,
  type Preset,
} from '../../../core/operations/convolve-kernel.ts';
import type { ConvolutionKernel } from '../../../core/steps/convolve.ts';
import { fromRows } from './convolve-factors.ts';

/** Room for the largest kernel at full precision. */
const MAX_PART_BYTES = 32 << 20;
/** A larger kernel is recorded by its digest. */
const MAX_RECORDED_WEIGHTS = 81;
/** A Gaussian is cut at this many sigmas, which leaves out 0.006% of it along each axis. */
const GAUSSIAN_REACH = 4;

export interface ResolvedKernel {
  kernel: ConvolutionKernel;
  /** For the recipe's options. */
  recorded: KernelSpec | { width: number; height: number; sha256: string };
}

function readPart(bytes: Uint8Array): KernelSpec {
  if (bytes.length > MAX_PART_BYTES) {
    throw new TexkilnError(
      'over-limit',
      `the kernel file has ${bytes.length} bytes, over the limit of ${MAX_PART_BYTES}; write it without indentation`,
    );
  }
  const spec = kernelFromText(new TextDecoder().decode(bytes).trim());
  const problem = bytes.includes(0) ? 'it is not UTF-8 text; save it as UTF-8' : kernelProblem(spec);
  if (problem) refuse(`the kernel file cannot be used: ${problem}`);
  return spec as KernelSpec;
}

function presetKernel({ name, amount }: Preset): ConvolutionKernel {
  if (name === 'sharpen') {
    return fromRows([
      [0, -amount, 0],
      [-amount, 1 + 4 * amount, -amount],
      [0, -amount, 0],
    ]);
  }
  const radius = name === 'box' ? (amount - 1) / 2 : Math.ceil(GAUSSIAN_REACH * amount);
  const line = Array.from({ length: 2 * radius + 1 }, (_, at) =>
    name === 'box' ? 1 : Math.exp(-0.5 * ((at - radius) / amount) ** 2),
  );
  const total = line.reduce((sum, weight) => sum + weight) ** 2;
  const side = line.length;
  const weights = new Float32Array(side * side);
  for (let y = 0; y < side; y++) {
    for (let x = 0; x < side; x++) weights[y * side + x] = (line[y] * line[x]) / total;
  }
  return { width: side, height: side, weights };
}

export function resolveKernel(given: KernelSpec | undefined, part: Uint8Array | undefined): ResolvedKernel {
  if (given !== undefined && part)
    refuse('the kernel is given both as an option and as a part; give it once');
  const spec = part ? readPart(part) : given;
  if (spec === undefined) refuse(`convolve needs a kernel; give kernel=K, where K is ${KERNEL_FORMS}`);
  if (typeof spec === 'string') {
    const preset = presetOf(spec)!;
    return { kernel: presetKernel(preset), recorded: `${preset.name}:${preset.amount}` };
  }
  const kernel = fromRows(spec);
  const { width, height, weights } = kernel;
  if (weights.length <= MAX_RECORDED_WEIGHTS) return { kernel, recorded: spec };
  return { kernel, recorded: { width, height, sha256: createHash('sha256').update(weights).digest('hex') } };
}
