import { choice, integer, number } from '../option-types.ts';
import type { Operation } from './operation.ts';
import { inputOptions, maxLuminance, outputOptions, packedFormat, runOptions } from './shared-options.ts';

export const envmap = {
  summary: 'Make a cube map for image-based lighting from a panorama or six faces',
  givesJson: ({ kind }) => kind === 'sh',
  readsSkies: true,
  orientsForTarget: true,
  listsArrays: true,
  takesAs: { alpha: 'opaque' },
  options: {
    kind: choice(['sky', 'diffuse', 'specular', 'sh'], {
      description:
        'sky: the picture, with mips. diffuse: irradiance divided by π. ' +
        'specular: GGX reflections, rougher at each level, up to a roughness of 1. sh: nine spherical harmonics, as JSON.',
      defaultText: 'sky',
    }),
    faceSize: integer(1, 4096, {
      description: 'Side of a face at level 0.',
      defaultText:
        "a cube's face size, or a quarter of a panorama's width, rounded down to a power of two and at most 1024; at most 256 for specular; 32 for diffuse",
    }),
    levels: integer(1, 13, {
      description: 'Number of levels, level 0 included.',
      defaultText: 'the full chain; down to 8×8 for specular; 1 for diffuse',
    }),
    samples: integer(64, 8192, {
      description:
        'Roughly how many patches of sky each diffuse or specular texel sums. Fewer are quicker and less exact, but add no noise.',
      defaultText: '1024; 4096 for diffuse',
    }),
    rotate: number(-360, 360, {
      description: 'Degrees to turn the sky about the vertical, to the right as seen from inside.',
      defaultText: '0',
    }),
    maxLuminance,
    ...inputOptions,
    ...outputOptions,
    format: packedFormat,
    ...runOptions,
  },
} satisfies Operation;
