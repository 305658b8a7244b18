import { choice, flag, formatOption, integer } from '../option-types.ts';

export const BACKEND_NAMES = ['gpu', 'cpu', 'reference'] as const;
export type BackendName = (typeof BACKEND_NAMES)[number];

const ROLES = ['color', 'data'] as const;
export type Role = (typeof ROLES)[number];

/** How a job runs. None of these changes the recipe. */
export const runOptions = {
  backend: choice(['auto', ...BACKEND_NAMES], {
    description: 'What computes the result. A backend asked for by name never falls back.',
    defaultText: 'auto',
  }),
  verify: flag({ description: 'Check every texel against the CPU oracle before anything is returned.' }),
  strict: flag({ description: 'Fail the job on any warning.' }),
};

/** How the input is read. */
export const inputOptions = {
  role: choice(ROLES, {
    description:
      'What the values mean. color: 8- and 16-bit values are sRGB, floats are linear. ' +
      'data: no transfer function, and channels are independent.',
    defaultText: 'color; data for 16-bit input and for non-sRGB normalized or integer formats',
  }),
  inputAlpha: choice(['auto', 'straight', 'premultiplied'], {
    description: "Whether the input's colour is already multiplied by alpha. auto: what the file says.",
    defaultText: 'auto',
  }),
};

/** How a texture is written. */
export const outputOptions = {
  format: formatOption({
    description: 'Texel format of the result, by its WebGPU or Vulkan name.',
    defaultText: 'the one that holds the source unchanged',
  }),
  outputAlpha: choice(['same', 'straight', 'premultiplied'], {
    description: "Whether the result's colour is multiplied by alpha, in linear light.",
    defaultText: 'same',
  }),
  nonFinite: choice(['clamp', 'error', 'keep'], {
    description: 'What happens to NaN and Inf. clamp: NaN becomes 0 and ±Inf ±65504, with a warning.',
    defaultText: 'clamp',
  }),
  container: choice(['ktx2', 'raw'], {
    description: 'File type of the result. raw: levels largest first, tightly packed, layers inside a level.',
    defaultText: 'ktx2',
  }),
  onlyLevel: integer(0, 15, { description: 'Return this level alone.' }),
  zstd: integer(1, 22, { description: 'Supercompress a KTX2 file with Zstandard at this level.' }),
};
