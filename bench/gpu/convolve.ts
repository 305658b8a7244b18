import type { ConvolveStep } from '../../core/steps/convolve.ts';
import { stepsFor, type Step } from '../../core/steps/step.ts';
import { createImage, imageBytes, type Image } from '../../core/texture.ts';
import { BufferPool } from '../../engine/backends/gpu/buffer-pool.ts';
import { bindPass, record, type Dispatch } from '../../engine/backends/gpu/passes.ts';
import { Pipelines } from '../../engine/backends/gpu/pipelines.ts';
import { GpuScope, type Slice } from '../../engine/backends/gpu/scope.ts';
import { lower, NO_FUSION } from '../../engine/kernels/lower.ts';
import { expectConvolve } from '../../oracle/convolve.ts';
import { texelReader } from '../../oracle/texels.ts';
import { inOneComputePass, type Workload } from './timer.ts';

const CHECKED_TEXELS = 2000;

function checkSample(step: ConvolveStep, input: Image, output: Image): void {
  const expected = expectConvolve(step, [input]);
  const read = texelReader(output);
  for (let sample = 0; sample < CHECKED_TEXELS; sample++) {
    const [x, y] = [((sample * 0.618034) % 1) * step.width, (sample / CHECKED_TEXELS) * step.height].map(
      (at) => Math.floor(at),
    );
    const { value, margin } = expected(x, y);
    if (!read(x, y).every((actual, c) => Math.abs(actual - value[c]) <= margin![c]))
      throw new Error(`(${x}, ${y}) is ${read(x, y).join()}, not ${Array.from(value).join()}`);
  }
}

/** The engine's own dispatches for the steps up to `last`, on resident buffers. */
export async function residentConvolution(
  device: GPUDevice,
  last: ConvolveStep,
  image: Image,
  inputs: number,
): Promise<Workload> {
  const pipelines = new Pipelines(device);
  const scope = new GpuScope(device, new BufferPool(device, 0));
  const runs: { dispatches: Dispatch[]; slices: Map<Step, Slice> }[] = [];
  while (runs.length < inputs) {
    const slices = new Map([[stepsFor([last])[0], await scope.upload([image.data])]]);
    const dispatches: Dispatch[] = [];
    for (const pass of lower([last], NO_FUSION)) {
      const band = pass.band({ first: 0, count: image.height });
      const dispatch = await bindPass(scope, pipelines, pass, band, [slices.get(pass.inputs[0])!]);
      dispatches.push(dispatch);
      const { buffer } = dispatch.destination;
      slices.set(pass.outputs[0], { buffer, offset: band.regions[0].offset, size: imageBytes(image) });
    }
    runs.push({ dispatches, slices });
  }

  return {
    name: last.fft ? 'fft' : 'direct',
    record: inOneComputePass((compute, input) => {
      for (const dispatch of runs[input].dispatches) record(compute, dispatch);
    }),
    async check(input) {
      let before = image;
      for (const [step, slice] of runs[input].slices) {
        if (step.kind !== 'convolve') continue;
        const after = createImage(step);
        await scope.download([{ ...slice, into: after.data }]);
        checkSample(step, before, after);
        before = after;
      }
    },
  };
}
