import { formatOption, side } from '../option-types.ts';
import type { Operation } from './operation.ts';
import { outputOptions, runOptions } from './shared-options.ts';

export const brdf = {
  summary: 'Make the split-sum BRDF table that a shader needs with a specular cube',
  takesNoInput: true,
  options: {
    size: side(1024, { description: 'Side of the table, as 128 or 128x128.', defaultText: '128' }),
    ...outputOptions,
    format: formatOption({
      description:
        'Texel or block format of the result, by its WebGPU, Vulkan or DXGI name. Red is the scale, and green the bias.',
      defaultText: 'rg16float',
    }),
    ...runOptions,
  },
} satisfies Operation;
