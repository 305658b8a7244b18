// Mistakes that a kernel could hold, each as a change of one piece of its text.

export interface Fault {
  name: string;
  file: string;
  right: string;
  wrong: string;
  /** A filter for the quick cases that should show it. They run first, which saves compiling other kernels. */
  suspects: string;
}

export const FAULTS: Fault[] = [
  {
    name: '8-bit 2×2 means round ties up',
    file: 'engine/kernels/halve/halve-unorm8.wgsl',
    right: 'sum + ONES + ((sum >> 2u) & ONES)',
    wrong: 'sum + ONES + ONES',
    suspects: 'mips/rgba8unorm/area/72x40',
  },
  {
    name: 'odd steps have no 2x+2 tap',
    file: 'engine/kernels/resample/taps.ts',
    right: 'pairs[at + 1] = weights[tap] ?? 0;',
    wrong: 'pairs[at + 1] = tap === 2 ? 0 : (weights[tap] ?? 0);',
    suspects: 'mips/r8unorm/area/67x45',
  },
  {
    name: 'bilinear weights are swapped',
    file: 'engine/kernels/resample/taps.ts',
    right: '[span - past, past]',
    wrong: '[past, span - past]',
    suspects: 'mips/r8unorm/bilinear',
  },
  {
    name: 'spd drops the first texel, not the last',
    file: 'engine/kernels/resample/taps.ts',
    right: '[2 * x, [1, 1]]',
    wrong: '[2 * x + (from % 2), [1, 1]]',
    suspects: 'mips/r8unorm/spd',
  },
  {
    name: 'rgb9e5 has no exponent bump',
    file: 'engine/kernels/shared/float-bits.wgsl',
    right: '(largest + 0x4000u) >> 23u',
    wrong: 'largest >> 23u',
    suspects: 'rgb9e5ufloat/boundaries',
  },
  {
    name: 'rgb9e5 mantissas are truncated',
    file: 'engine/kernels/shared/float-bits.wgsl',
    right: '(halves + 1u) >> vec3(1u)',
    wrong: 'halves >> vec3(1u)',
    suspects: 'rgb9e5ufloat/boundaries',
  },
  {
    name: 'halves are truncated',
    file: 'engine/kernels/halve/halve-floats.wgsl',
    right: ' + 0xfffu + ((magnitude >> vec4(13u)) & vec4(1u))',
    wrong: '',
    suspects: 'mips/rgba16float/area/72x40',
  },
  {
    name: 'packing rounds ties away from zero',
    file: 'engine/kernels/shared/float-bits.wgsl',
    right: '2u * rest + odd >',
    wrong: '2u * rest + 1u >',
    suspects: 'rg11b10ufloat/boundaries',
  },
  {
    name: 'sRGB codes are averaged as they are',
    file: 'engine/kernels/halve/halve.ts',
    right: "return 'halveSrgb8';",
    wrong: "return step.alphaWeighted ? 'halveSrgb8' : 'halveUnorm8';",
    suspects: 'srgb/area/72x40',
  },
  {
    name: 'sRGB 2×2 means have no alpha weighting',
    file: 'engine/kernels/halve/halve-srgb8.wgsl',
    right: 'ALPHA_WEIGHTED &&',
    wrong: 'false &&',
    suspects: 'srgb/weighted/72x40',
  },
  {
    name: 'odd steps have no alpha weighting',
    file: 'engine/kernels/resample/resample-units.wgsl',
    right: 'wide_select(plain, weighted, by_alpha), wide_select(total, alpha_sum, by_alpha)',
    wrong: 'plain, total',
    suspects: 'mips/rgba8unorm/weighted/67x45',
  },
  {
    name: 'Hi-Z rounds inward',
    file: 'engine/kernels/convert/convert.wgsl',
    right: '(params.directions == vec4(UP)) != negative',
    wrong: '(params.directions == vec4(UP)) == negative',
    suspects: 'hiz/,rg16float,same/conservative',
  },
  {
    name: 'folds miss their last texel',
    file: 'engine/kernels/resample/resample-fold.wgsl',
    right: 'number == tap_count(level)',
    wrong: 'number + 1u == tap_count(level)',
    suspects: 'mips/rgba8unorm/minmax/67x45',
  },
  {
    name: 'folds order negative floats by magnitude',
    file: 'engine/kernels/shared/fold.wgsl',
    right: 'select(bits | SIGN, ~bits, is_negative(bits))',
    wrong: 'bits ^ SIGN',
    suspects: 'mips/rgba16float/minmax/67x45',
  },
  {
    name: '32-bit 2×2 sums overflow',
    file: 'engine/kernels/halve/halve-units.wgsl',
    right: 'units[0] / 4u + units[1] / 4u + units[2] / 4u + units[3] / 4u + rest / 4u',
    wrong: '(units[0] + units[1] + units[2] + units[3]) / 4u',
    suspects: 'mips/rgba32uint/area/72x40',
  },
  {
    name: '64-bit sums lose their carry',
    file: 'engine/kernels/resample/wide.wgsl',
    right: 'a.high + b.high + vec4u(low < a.low)',
    wrong: 'a.high + b.high',
    suspects: 'mips/rgba32uint/area/67x45',
  },
  {
    name: 'the last column is not written',
    file: 'engine/kernels/halve/halve-levels.wgsl',
    right: 'all(xy < level_size(level))',
    wrong: 'all(xy + vec2(1u, 0u) < level_size(level))',
    suspects: 'mips/rgba8unorm/area/72x40',
  },
];

export function withFault(text: string, { name, file, right, wrong }: Fault): string {
  const pieces = text.split(right);
  if (pieces.length === 2) return pieces.join(wrong);
  throw new Error(
    `the fault "${name}" needs \`${right}\` once in ${file}, not ${pieces.length - 1} times; update it`,
  );
}
