import { product, type Case } from './case.ts';

export function brdfCases(): Case[] {
  return product(['rg32float', 'rg16float', 'rgba8unorm'], [1, 19, 64]).map(([format, size]) => ({
    name: `brdf/${format}/${size}x${size}`,
    quick: format === 'rg32float' && size === 19,
    texels: size * size,
    make: () => ({ job: { op: 'brdf', format, size } }),
  }));
}
