import { choice, formatOption, pattern } from '../option-types.ts';
import type { Operation } from './operation.ts';
import { inputOptions, maxLuminance, outputOptions, runOptions } from './shared-options.ts';

export const probes = {
  summary: 'Make an irradiance volume from a grid of panoramas or cubes',
  joinsInputs: true,
  readsSkies: true,
  orientsForTarget: true,
  takesAs: { alpha: 'opaque' },
  refusesCompression: 'would blend probes that share a block; leave it out',
  options: {
    grid: pattern(/^[1-9]\d{0,4}(x[1-9]\d{0,4}){2}$/, 'the probes along x, y and z, such as 8x4x8', {
      description: 'Probes along x, y and z, such as 8x4x8. The inputs run along x first, then y, then z.',
    }),
    kind: choice(['ambient-cube', 'sh1'], {
      description:
        "ambient-cube: irradiance divided by π along the six axes, in Bevy's layout. sh1: the first four spherical harmonics of that irradiance.",
      defaultText: 'ambient-cube',
    }),
    maxLuminance,
    ...inputOptions,
    ...outputOptions,
    format: formatOption({
      description: 'Texel format of the result, by its WebGPU, Vulkan or DXGI name.',
      defaultText: 'rgb9e5ufloat; rgba16float for sh1',
    }),
    ...runOptions,
  },
} satisfies Operation;
