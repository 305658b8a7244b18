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
        'specular: GGX, with perceptual roughness level / (levels − 1), or as three.js wants it for that target. sh: nine spherical harmonics, as JSON.',
      defaultText: 'sky',
    }),
    faceSize: integer(1, 4096, {
      description: 'Side of a face at level 0.',
      defaultText:
        "a cube's own, or a quarter of a panorama's width as a power of two up to 1024; for specular at most 256; for diffuse 32",
    }),
    levels: integer(1, 13, {
      description: 'Number of levels, level 0 included.',
      defaultText: 'the full chain; for specular down to 8×8; for diffuse 1',
    }),
    samples: integer(64, 8192, {
      description:
        'Roughly how many patches of sky a diffuse or specular texel sums. They cover the sky, so fewer add no noise.',
      defaultText: '1024; for diffuse 4096',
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
