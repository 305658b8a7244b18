import { sourceStep, type Step } from '../../core/steps/step.ts';
import { imageBytes, type Image } from '../../core/texture.ts';
import { BufferPool } from '../../engine/backends/gpu/buffer-pool.ts';
import { bindPass, record, type Dispatch } from '../../engine/backends/gpu/passes.ts';
import { Pipelines } from '../../engine/backends/gpu/pipelines.ts';
import { GpuScope, type Slice } from '../../engine/backends/gpu/scope.ts';
import { lower } from '../../engine/kernels/lower.ts';
import { gpuFusion } from '../../engine/kernels/shaders.ts';
import { alignUp } from '../../engine/kernels/shared/pass.ts';
import { extendChain, type ResampleRule } from '../../engine/operations/mips/chain.ts';
import { assertClose } from '../images.ts';
import { inOneComputePass, type Workload } from './timer.ts';

/** The steps of a mips job, one a level. */
function stepsOf(levels: Image[], rule: Partial<ResampleRule>): Step[] {
  const source = sourceStep(levels[0]);
  const alphaWeighted = source.format === 'rgba8unorm-srgb';
  return extendChain([source], levels.length, {
    filter: 'area',
    wrap: ['clamp', 'clamp'],
    reduction: 'average',
    alphaWeighted,
    finite: true,
    ...rule,
  });
}

/** The last level that each dispatch of the chain makes. */
export function lastLevels(device: GPUDevice, levels: Image[]): number[] {
  const steps = stepsOf(levels, {});
  return lower(steps, gpuFusion(device)).map(({ outputs }) => steps.indexOf(outputs[outputs.length - 1]));
}

/** The engine's own dispatches for the chain `expected`, on resident buffers. */
export async function residentChain(
  device: GPUDevice,
  expected: Image[],
  inputs: number,
  rule: Partial<ResampleRule> = {},
): Promise<Workload> {
  const pipelines = new Pipelines(device);
  const scope = new GpuScope(device, new BufferPool(device, 0));
  const steps = stepsOf(expected, rule);
  const passes = lower(steps, gpuFusion(device));

  const chains: { dispatches: Dispatch[]; slices: Map<Step, Slice> }[] = [];
  while (chains.length < inputs) {
    const slices = new Map([[steps[0], await scope.upload([expected[0].data])]]);
    const dispatches: Dispatch[] = [];
    for (const pass of passes) {
      const band = pass.band({ first: 0, count: pass.outputs[0].height });
      const dispatch = await bindPass(scope, pipelines, pass, band, [slices.get(pass.inputs[0])!]);
      dispatches.push(dispatch);
      for (const [index, output] of pass.outputs.entries()) {
        const size = alignUp(imageBytes(output), 16);
        slices.set(output, { buffer: dispatch.destination.buffer, offset: band.regions[index].offset, size });
      }
    }
    chains.push({ dispatches, slices });
  }

  return {
    name: 'texkiln',
    record: inOneComputePass((compute, input) => {
      for (const dispatch of chains[input].dispatches) record(compute, dispatch);
    }),
    async check(input) {
      for (const [level, { data }] of expected.entries()) {
        const into = new Uint8Array(data.length);
        await scope.download([{ ...chains[input].slices.get(steps[level])!, into }]);
        assertClose(`level ${level}`, into, data);
      }
    },
  };
}
