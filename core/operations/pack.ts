import { integer } from '../option-types.ts';
import type { Operation } from './operation.ts';
import {
  bleedOptions,
  inputOptions,
  maskPart,
  maxLuminance,
  outputOptions,
  packedFormat,
  runOptions,
} from './shared-options.ts';

export const pack = {
  summary: 'Convert to another texel format, packed HDR by default, and report the error',
  keepsNormals: true,
  takesVolumes: true,
  options: {
    levels: integer(1, 16, {
      description: 'Number of levels. Levels that the input lacks are made as in mips.',
      defaultText: 'as many as the input has',
    }),
    ...bleedOptions,
    maxLuminance,
    ...inputOptions,
    ...outputOptions,
    format: packedFormat,
    ...runOptions,
  },
  parts: { mask: maskPart },
} satisfies Operation;
