import { refuse } from '../../core/errors.ts';
import { plainFormat } from '../../core/formats.ts';
import { sourceStep } from '../../core/steps/step.ts';
import { imageBytes } from '../../core/texture.ts';
import { lower, NO_FUSION } from '../kernels/lower.ts';
import { stagesOf, striding } from '../kernels/shared/bands.ts';
import { destinationBytes, type Pass } from '../kernels/shared/pass.ts';
import { fromRows } from '../operations/convolve/convolve-factors.ts';
import { chooseStrategy, convolved } from '../operations/convolve/convolve-strategy.ts';
import { asRead, converted } from '../planning/conversion.ts';
import { checkBindable, rangeOf, type BufferPlace } from './buffers.ts';
import { shaderOf } from './compile.ts';
import { bufferBinding, WorkBuilder } from './work-builder.ts';
import { checkInteger, checkOptions } from './options.ts';
import type { Work } from './work.ts';

/** Both buffers hold float32 in tightly packed rows. They may be the same. */
export interface ConvolutionOptions {
  source: BufferPlace;
  output: BufferPlace;
  size: [width: number, height: number];
  /** Default: 4. */
  channels?: 1 | 2 | 4;
  /** Rows of weights. Both sides are odd. */
  kernel: number[][];
  /** Default: `zero`. */
  wrap?: 'zero' | 'repeat' | 'clamp';
  /** Default: `auto`. */
  strategy?: 'auto' | 'direct' | 'fft';
}

const MAX_SIDE = 65535;
const MAX_KERNEL_SIDE = 1023;
const MAX_WEIGHT = 1e12;

function checkKernel(rows: number[][]): void {
  const fits = (list: unknown): boolean =>
    Array.isArray(list) && list.length % 2 === 1 && list.length <= MAX_KERNEL_SIDE;
  if (!fits(rows) || !rows.every((row) => fits(row) && row.length === rows[0].length))
    refuse(
      `the kernel needs equal rows, and both sides odd and at most ${MAX_KERNEL_SIDE}; write it as [[1, 2, 1]] is written`,
    );
  if (
    !rows.every((row) => row.every((weight) => typeof weight === 'number' && Math.abs(weight) <= MAX_WEIGHT))
  )
    refuse(
      `the kernel has a weight that cannot be used; use finite numbers within ±${MAX_WEIGHT.toExponential()}`,
    );
}

/** Adds a pass as the service binds it, and returns where its result is. */
async function addPass(
  builder: WorkBuilder,
  pass: Pass,
  source: GPUBufferBinding,
): Promise<GPUBufferBinding> {
  const [output] = pass.outputs;
  const band = pass.band({ first: 0, count: output.height });
  checkBindable(builder.device, 'working copy of the image', destinationBytes(pass, band));
  const dest = builder.storage(destinationBytes(pass, band));
  const shared = [
    bufferBinding(1, 'read-only-storage', source),
    bufferBinding(2, 'storage', { buffer: dest }),
    bufferBinding(3, 'read-only-storage', { buffer: builder.words(pass.table()) }),
  ];
  const scratch = pass.kernel.scratch
    ? [[bufferBinding(0, 'storage', { buffer: builder.storage(band.scratchBytes!) })]]
    : [];
  for (const { kernel, params, workgroups } of stagesOf(pass, band)) {
    const bindings = [...shared, ...builder.paramBindings(params)];
    await builder.dispatch(shaderOf(kernel), [bindings, ...scratch], workgroups);
  }
  return { buffer: dest, offset: band.regions[0].offset, size: imageBytes(output) };
}

/** Convolves each channel, with the bytes of a `convolve` job. */
export function prepareConvolution(device: GPUDevice, options: ConvolutionOptions): Promise<Work> {
  return WorkBuilder.build(device, async (builder) => {
    checkOptions(options, {
      source: undefined,
      output: undefined,
      size: undefined,
      channels: [1, 2, 4],
      kernel: undefined,
      wrap: ['zero', 'repeat', 'clamp'],
      strategy: ['auto', 'direct', 'fft'],
    });
    const { channels = 4, wrap = 'zero', strategy = 'auto' } = options;
    checkKernel(options.kernel);
    const [width, height] = ['width', 'height'].map((name, axis) =>
      checkInteger(`the ${name}`, options.size?.[axis], 1, MAX_SIDE),
    );
    const format = plainFormat('float', 32, channels);
    const image = sourceStep({ format: format.name, width, height });
    let result = rangeOf(device, 'source', options.source, imageBytes(image));
    const output = rangeOf(device, 'output', options.output, imageBytes(image));

    const convolution = { kernel: fromRows(options.kernel), wrap, finite: true };
    const finite = converted(asRead(image), format, { makeFinite: true });
    const sums = convolved(finite, convolution, chooseStrategy(strategy, convolution));
    for (const pass of lower([sums], NO_FUSION)) result = await addPass(builder, pass, result);
    const ends = [bufferBinding(1, 'read-only-storage', result), bufferBinding(2, 'storage', output)];
    await builder.dispatch(
      shaderOf({ name: 'copy', wgsl: ['copyWords'] }),
      [ends],
      striding(width * height * channels),
    );
  });
}
