import { refuse } from '../../core/errors.ts';
import { plainFormat } from '../../core/formats.ts';
import { sourceStep } from '../../core/steps/step.ts';
import { imageBytes } from '../../core/texture.ts';
import { lower, NO_FUSION } from '../kernels/lower.ts';
import { striding } from '../kernels/shared/bands.ts';
import { fromRows } from '../operations/convolve/convolve-factors.ts';
import { chooseStrategy, convolved } from '../operations/convolve/convolve-strategy.ts';
import { asRead, converted } from '../planning/conversion.ts';
import { addBufferPass } from './buffer-pass.ts';
import { rangeOf, type BufferPlace } from './buffers.ts';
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
    for (const pass of lower([sums], NO_FUSION)) result = await addBufferPass(builder, pass, result);
    const ends = [bufferBinding(1, 'read-only-storage', result), bufferBinding(2, 'storage', output)];
    await builder.dispatch(
      shaderOf({ name: 'copy', wgsl: ['copyWords'] }),
      [ends],
      striding(width * height * channels),
    );
  });
}
