import { choice, integer, number, pattern } from '../option-types.ts';
import type { Operation } from './operation.ts';
import {
  bleedOptions,
  chainOptions,
  inputOptions,
  maskPart,
  outputOptions,
  runOptions,
} from './shared-options.ts';

export const mips = {
  summary: 'Make a mip chain: in linear light, weighted by alpha and by area',
  convertsProfile: true,
  keepsNormals: true,
  takesVolumes: true,
  options: {
    ...chainOptions,
    baseLevel: integer(0, 15, {
      description:
        "Keep a KTX2 or DDS input's levels from 0 to this level, and make the smaller levels from it.",
      defaultText: '0',
    }),
    reduction: choice(['average', 'min', 'max', 'minmax'], {
      description:
        'How texels are combined into a smaller level. minmax: the minimum of R and B, the maximum of G and A.',
      defaultText: 'average',
    }),
    filter: choice(['box', 'triangle', 'mitchell', 'lanczos3', 'kaiser'], {
      description:
        'The filter for making levels and for resizing. mitchell, lanczos3 and kaiser are sharper, and ring a little.',
      defaultText: 'box',
    }),
    wrap: pattern(
      /^(clamp|repeat|mirror)(,(clamp|repeat|mirror))?$/,
      'clamp, repeat or mirror, or one for each axis, as in repeat,clamp',
      {
        description:
          'What lies past the edges: clamp, repeat or mirror, or one for each axis, as in repeat,clamp.',
        defaultText: 'clamp',
      },
    ),
    alphaCutoff: number(0, 1, {
      description:
        'The threshold of your alpha test. Alpha is scaled so that every level keeps the coverage of level 0.',
    }),
    ...bleedOptions,
    normalY: choice(['keep', 'flip'], {
      description: 'flip: invert green, to convert normals between the OpenGL and DirectX conventions.',
      defaultText: 'keep',
    }),
    normalZ: choice(['keep', 'rebuild'], {
      description: 'rebuild: work Z out from X and Y, for a two-channel map in an RGB file.',
      defaultText: 'keep; rebuild in a two-channel format',
    }),
    normalRange: choice(['unsigned', 'signed'], {
      description: 'Whether float normals run from 0 to 1 or from −1 to 1.',
      defaultText: 'unsigned',
    }),
    roughness: pattern(/^[rgba]{1,4}$/, 'channel letters, such as g or rgb', {
      description:
        'The channels that hold perceptual roughness, such as g or rgb. Roughness is raised where the normals of normalMap vary.',
    }),
    swizzle: pattern(/^[rgba01]{4}$/, 'four of r, g, b, a, 0 and 1, such as bgr1', {
      description: 'Where each channel comes from: four of r, g, b, a, 0 and 1, such as bgr1.',
    }),
    combine: pattern(
      /^([0-3]\.[rgba]|[01])(,([0-3]\.[rgba]|[01])){0,3}$/,
      'an input and its channel, or 0 or 1, for each channel, as in 0.r,1.r,2.r',
      {
        description:
          'Pack channels of several inputs, counted from 0, into one texture: 0.r,1.r,2.r makes RGB from the red of three inputs.',
      },
    ),
    alpha: choice(['weighted', 'independent', 'opaque'], {
      description:
        'weighted: colour is weighted by alpha, so transparent texels add none. independent: alpha is one more channel. ' +
        'opaque: alpha is ignored and written as 1.',
      defaultText: 'weighted for color, else independent',
    }),
    ...inputOptions,
    ...outputOptions,
    ...runOptions,
  },
  parts: {
    normalMap: {
      description: 'The normal map for the roughness option, which reduces specular shimmer.',
      image: true,
    },
    mask: maskPart,
  },
} satisfies Operation;
