import { choice } from '../option-types.ts';
import { KERNEL_FORMS, kernelOption } from './convolve-kernel.ts';
import type { Operation } from './operation.ts';
import { inputOptions, outputOptions, runOptions } from './shared-options.ts';

export const convolve = {
  summary: 'Convolve each channel with a kernel: blur, sharpen or any weights, in linear light',
  options: {
    kernel: kernelOption({
      description: `Required. ${KERNEL_FORMS}; or a JSON file of rows. Width and height must be odd. Weights are not normalized.`,
    }),
    wrap: choice(['zero', 'repeat', 'clamp'], {
      description: 'What lies beyond the edge: zeros, the image again, or the nearest texel.',
      defaultText: 'zero',
    }),
    strategy: choice(['auto', 'direct', 'fft'], {
      description: 'How the sums are made. auto: direct for a small kernel, fft for a large one.',
      defaultText: 'auto',
    }),
    alpha: choice(['independent', 'weighted', 'opaque'], {
      description:
        'independent: alpha is one more channel. weighted: colour is weighted by alpha, so transparent texels add none. ' +
        'opaque: alpha is ignored and written as 1.',
      defaultText: 'independent',
    }),
    ...inputOptions,
    ...outputOptions,
    ...runOptions,
  },
  parts: { kernel: { description: 'The kernel as a JSON file of rows, in place of the kernel option.' } },
} satisfies Operation;
