// What each one-level container holds, apart from its writer so that planning loads no encoder.

import type { FormatName } from '../core/formats.ts';

export const PNG_FORMATS: FormatName[] = [
  'r8unorm',
  'rg8unorm',
  'rgba8unorm',
  'rgba8unorm-srgb',
  'bgra8unorm',
  'bgra8unorm-srgb',
  'r16unorm',
  'rg16unorm',
  'rgba16unorm',
];

export const EXR_FORMATS: FormatName[] = [
  'r16float',
  'rg16float',
  'rgba16float',
  'r32float',
  'rg32float',
  'rgba32float',
  'r32uint',
  'rg32uint',
  'rgba32uint',
];
