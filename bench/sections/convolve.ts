// GPU time of a periodic convolution by each strategy, with no upload and no readback. The FFT's time includes
// transforming the kernel. FFT_CROSSOVER_TAPS belongs where the two times cross.

import { FORMATS } from '../../core/formats.ts';
import type { ConvolutionKernel } from '../../core/steps/convolve.ts';
import { sourceStep } from '../../core/steps/step.ts';
import type { Image } from '../../core/texture.ts';
import { resolveKernel } from '../../engine/operations/convolve/convolve-kernel.ts';
import { convolved, directTaps } from '../../engine/operations/convolve/convolve-strategy.ts';
import { noise } from '../../fixtures/content.ts';
import type { Contender, Contest, Scenario } from '../comparison.ts';
import { residentConvolution } from '../gpu/convolve.ts';
import { openTorch } from '../gpu/convolve-torch.ts';
import { GpuTimer } from '../gpu/timer.ts';

const FIELDS = [
  { format: 'r32float', width: 512, height: 512 },
  { format: 'r32float', width: 2048, height: 2048 },
  { format: 'rgba32float', width: 2048, height: 2048 },
] as const;
type Field = (typeof FIELDS)[number];

const DENSE_SIDES = [3, 5, 7, 9, 11, 15, 21, 31, 63];
const SEPARABLE_SIDES = [15, 31, 63, 127, 255];

function randomFloats(count: number): Float32Array {
  return Float32Array.from(noise(Math.ceil(count / 4), 1, 1).subarray(0, count), (byte) => byte / 255);
}

async function open(field: Field, kernel: ConvolutionKernel, withTorch: boolean): Promise<Contest> {
  const values = randomFloats(field.width * field.height * FORMATS[field.format].channels);
  const image: Image = { ...field, data: new Uint8Array(values.buffer) };
  const source = sourceStep(field);
  const timer = await GpuTimer.open();
  const contenders: Contender[] = [];
  for (const strategy of ['direct', 'fft'] as const) {
    const step = convolved(source, { kernel, wrap: 'repeat', finite: true }, strategy);
    contenders.push(timer.contender(await residentConvolution(timer.device, step, image, timer.inputs)));
  }
  const torch = withTorch ? openTorch(field.width, kernel.width) : undefined;
  const missing = withTorch && !torch ? '; python3 has no torch with CUDA' : '';
  return {
    method: `${directTaps(kernel)} taps; ${timer.method}${missing}`,
    maxRounds: timer.maxRounds,
    baselines: ['fft', 'torch.fft'],
    contenders: [...contenders, ...(torch?.contenders ?? [])],
    close() {
      torch?.close();
      return timer.close();
    },
  };
}

export const scenarios: Scenario[] = FIELDS.flatMap((field) => {
  const prefix = `convolve/${field.width}x${field.height}/${field.format}`;
  const dense = DENSE_SIDES.map((side) => ({
    name: `${prefix}/dense/${side}x${side}`,
    open: () =>
      open(
        field,
        { width: side, height: side, weights: randomFloats(side * side) },
        field === FIELDS[1] && side === 63,
      ),
  }));
  const separable = SEPARABLE_SIDES.map((side) => ({
    name: `${prefix}/separable/${side}x${side}`,
    open: () => open(field, resolveKernel(`box:${side}`, undefined).kernel, false),
  }));
  return [...dense, ...separable];
});
