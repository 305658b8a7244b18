// Faults in the WASM twins.

import type { Fault } from './fault.ts';

export const WASM_FAULTS: Fault[] = [
  {
    name: 'the last 8-bit means of a row round ties up',
    file: 'engine/kernels/halve/halve-unorm8.as.ts',
    right: '(sum + 1 + ((sum >> 2) & 1)) >> 2',
    wrong: '(sum + 2) >> 2',
    suspects: 'mips/rgba8unorm/area/72x40',
  },
  {
    name: 'sRGB 2×2 means take the upper row twice',
    file: 'engine/kernels/halve/halve-srgb8.as.ts',
    right: 'inline.always(unitsOfFour(lower + 4)));',
    wrong: 'inline.always(unitsOfFour(upper + 4)));',
    suspects: 'srgb/area/72x40',
  },
  {
    name: 'means of codes are truncated',
    file: 'engine/kernels/resample/resample-units.as.ts',
    right: 'if (!encoded) mean +=',
    wrong: 'if (encoded) mean +=',
    suspects: 'mips/r8unorm/area/67x45',
  },
  {
    name: 'float means ignore alpha',
    file: 'engine/kernels/resample/resample-floats.as.ts',
    right: 'uneven && channel < 3',
    wrong: 'false',
    suspects: 'mips/rgba16float/weighted',
  },
  {
    name: 'folds order negative floats by magnitude',
    file: 'engine/kernels/resample/resample-fold.as.ts',
    right: '(bits >= SIGN ? ~bits : bits | SIGN)',
    wrong: '(bits ^ SIGN)',
    suspects: 'mips/rgba16float/minmax',
  },
  {
    name: 'normals keep their mean length',
    file: 'engine/kernels/resample/resample-normals.as.ts',
    right: '(1 - bias) / length',
    wrong: '1 - bias',
    suspects: '/normal/67x45',
  },
  {
    name: 'premultiplying multiplies twice',
    file: 'engine/kernels/convert/convert.as.ts',
    right: 'setValue(channel, value * alpha)',
    wrong: 'setValue(channel, value * alpha * alpha)',
    suspects: 'mips/,/premultiplied',
  },
  {
    name: 'the largest relative error is the last one',
    file: 'engine/kernels/convert/convert.as.ts',
    right: 'max(load<f32>(dest + 12), <f32>(change / largest))',
    wrong: '<f32>(change / largest)',
    suspects: 'pack/,boundaries',
  },
  {
    name: 'the last 8-bit colours lose their alpha',
    file: 'engine/kernels/color/color-bytes.as.ts',
    right: 'store<u8>(out + 3, load<u8>(texel + 3));',
    wrong: 'store<u8>(out + 3, 255);',
    suspects: 'color/rgba8unorm',
  },
  {
    name: 'a background shows through opaque texels',
    file: 'engine/kernels/color/color.as.ts',
    right: '* (1 - coverage)',
    wrong: '* (1 - coverage / 2)',
    suspects: 'color/rgba16float',
  },
  {
    name: 'the last greatest texel wins',
    file: 'engine/kernels/stats/stats.as.ts',
    right: 'if (stored > high) {',
    wrong: 'if (stored >= high) {',
    suspects: 'stats/,plain',
  },
  {
    name: 'a bin lacks its lower edge',
    file: 'engine/kernels/stats/stats-histogram.as.ts',
    right: 'stored >= numberAt(thresholds',
    wrong: 'stored > numberAt(thresholds',
    suspects: 'stats/,plain',
  },
  {
    name: 'the logarithm ignores solid angle',
    file: 'engine/kernels/stats/stats-weighted.as.ts',
    right: 'stops += area * Math.log2',
    wrong: 'stops += Math.log2',
    suspects: 'stats/,cube',
  },
  {
    name: "PNG's average filter rounds up",
    file: 'engine/kernels/png/png.as.ts',
    right: 'i16x8.shr_u(i16x8.add(left, above), 1)',
    wrong: 'i16x8.avgr_u(left, above)',
    suspects: 'png/',
  },
];
