// The matrix for volumes: shape × format × job. A shape's third number is its depth.

import type { FormatName } from '../../../core/formats.ts';
import { namesOf, patternCase, product, type Case, type Options } from './case.ts';

const FORMATS: FormatName[] = ['rgba8unorm-srgb', 'rgba8unorm', 'rgba16unorm', 'rgba16float', 'rgba32float'];

/** Depth alone, odd sides, even sides, and a depth that ends after the height and before both sides. */
const SHAPES = ['1x1x9', '9x7x5', '16x16x16', '33x4x18', '24x10x2'];

const CHAINS = {
  area: { alpha: 'independent' },
  weighted: { alpha: 'weighted' },
  minmax: { reduction: 'minmax' },
  conservative: { reduction: 'max', match: 'conservative' },
  bilinear: { oddSizes: 'bilinear' },
  spd: { oddSizes: 'spd' },
  resized: { size: '6x5x3' },
  triangle: { filter: 'triangle' },
  kaiser: { filter: 'kaiser', alpha: 'weighted' },
};

const OTHERS = {
  normals: { op: 'mips', role: 'normal' },
  flipped: { op: 'mips', flipY: true },
  bc1: { op: 'mips', format: 'bc1' },
  bc7: { op: 'mips', format: 'bc7' },
  pack: { op: 'pack', format: 'rgba16float' },
  stats: { op: 'stats' },
};

const QUICK = new Set(['rgba16unorm/area', 'rgba16float/kaiser']);

function volumeCase(format: FormatName, variant: string, job: Options, shape: string): Case {
  const name = `${format}/${variant}`;
  const quick = QUICK.has(name) && shape === '9x7x5';
  return patternCase(`volume/${name}`, { ...job, volume: true }, format, shape, 'random', quick);
}

export function volumeCases(): Case[] {
  return [
    ...product(FORMATS, namesOf(CHAINS), SHAPES).map(([format, chain, shape]) =>
      volumeCase(format, chain, { op: 'mips', ...CHAINS[chain] }, shape),
    ),
    ...product(namesOf(OTHERS), SHAPES).map(([other, shape]) =>
      volumeCase('rgba8unorm', other, OTHERS[other], shape),
    ),
  ];
}
