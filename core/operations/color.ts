import { SPACES, type SpaceName } from '../color/space.ts';
import { choice, formatOption, pattern } from '../option-types.ts';
import type { Operation } from './operation.ts';
import { inputOptions, outputOptions, runOptions } from './shared-options.ts';

const SPACE_NAMES = Object.keys(SPACES) as SpaceName[];

const BYTE = String.raw`(25[0-5]|2[0-4]\d|1?\d?\d)`;
const BACKGROUND = new RegExp(`^(white|black|#?([0-9a-f]{3}){1,2}|${BYTE},${BYTE},${BYTE})$`);

export const color = {
  summary: 'Convert between colour spaces, named or given as ICC profiles',
  readsProfile: true,
  convertsProfile: true,
  takesVolumes: true,
  options: {
    from: choice(SPACE_NAMES, {
      description: "The input's colour space, whatever the file says. Floats are linear in any named space.",
      defaultText: "the embedded profile, else the file's tags, else srgb",
    }),
    to: choice(SPACE_NAMES, {
      description:
        "The result's colour space. A float format holds linear light with that space's primaries.",
      defaultText: 'srgb',
    }),
    flatten: pattern(BACKGROUND, 'white, black, #rrggbb or three numbers from 0 to 255, such as 255,128,0', {
      description:
        'Make the result opaque by compositing it, in linear light, over this sRGB colour: white, black, #rrggbb or R,G,B.',
    }),
    ...inputOptions,
    ...outputOptions,
    format: formatOption({
      description: 'Texel format of the result: any that is unsigned normalized, sRGB or float.',
      defaultText: "the input's bit depth; rgba16float if 8-bit input goes to a linear space",
    }),
    ...runOptions,
  },
  parts: {
    from: { description: "A matrix/TRC ICC profile of the input's colour space." },
    to: { description: "A matrix/TRC ICC profile of the result's colour space." },
  },
} satisfies Operation;
