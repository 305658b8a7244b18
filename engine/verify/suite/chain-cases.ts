// The matrix for mips, hiz and pack: shape × format × reduction × pattern.

import { TEXEL_FORMAT_NAMES, FORMATS, isFloat, isInteger, type FormatName } from '../../../core/formats.ts';
import { fullChainLength, levelSize } from '../../../core/texture.ts';
import { boundaryImage } from './boundaries.ts';
import { extentOf, patternCase, product, type Case } from './case.ts';
import { TILE, type Extent, type Pattern } from './patterns.ts';

/** One format for each way of rounding. These take every shape. */
// prettier-ignore
const FAMILIES: FormatName[] = [
  'rgba8unorm', 'rgba8unorm-srgb', 'rgba8snorm', 'rgba16unorm', 'rgba16snorm', 'rgb10a2unorm', 'rgba16float',
  'rgba32float', 'rg11b10ufloat', 'rgb9e5ufloat', 'rgba8uint', 'rgba32uint', 'rgba32sint',
];
const QUICK_FORMATS = new Set(['rgba8unorm', 'rgba8unorm-srgb', 'rgba16float', 'rgba32uint', 'r8unorm']);

/** Width × height × layers: one texel, tails, odd and prime sizes, partial workgroups, several dispatches. */
const SHAPES = ['1x1', '1x128', '128x1', '3x5', '67x45', '72x40', '33x17x3', '512x32'];
const FAMILY_SHAPES = ['2x2', '128x8', '31x31', '64x64x3', '192x108', '255x257'];
const LARGE_SHAPES = ['1920x1080', '2048x2048', '96x4096'];
const QUICK_SHAPES = new Set(['1x1', '1x128', '67x45', '72x40', '33x17x3']);

const VARIANTS = {
  area: { alpha: 'independent' },
  bilinear: { alpha: 'independent', oddSizes: 'bilinear' },
  spd: { alpha: 'independent', oddSizes: 'spd' },
  weighted: { alpha: 'weighted' },
  min: { reduction: 'min' },
  max: { reduction: 'max' },
  minmax: { reduction: 'minmax' },
};
type Variant = keyof typeof VARIANTS;

/** Each depth format, and the format whose bytes it shares. */
const DEPTHS = {
  depth32float: 'r32float',
  depth16unorm: 'r16unorm',
  'depth24plus-stencil8': 'r32uint',
} as const;
const HIZ_SIZES = ['same', 'half', 'pow2', '40x24'];
const HIZ_CHANNELS = ['32float', '16float', '16unorm'];

function hasOddStep(extent: Extent): boolean {
  const levels = Array.from({ length: fullChainLength(extent) }, (_, level) => levelSize(extent, level));
  return levels.some(({ width, height }) => [width, height].some((side) => side > 1 && side % 2 === 1));
}

/** Leaves out what a format cannot do, and what would repeat another case. */
function isWorthwhile(name: FormatName, shape: string, variant: Variant, pattern: Pattern): boolean {
  const [format, extent] = [FORMATS[name], extentOf(shape)];
  if (variant === 'weighted' && (format.channels < 4 || isInteger(format))) return false;
  if (variant === 'minmax' && format.channels === 1) return false;
  if ((variant === 'bilinear' || variant === 'spd') && !hasOddStep(extent)) return false;
  // A float texel costs a software adapter five times what others do, so half floats stand for them all.
  if (shape === '2048x2048' && isFloat(format) && name !== 'rgba16float') return false;
  if (pattern === 'constant') return !('reduction' in VARIANTS[variant]);
  if (pattern === 'tiles') return Math.max(extent.width, extent.height) > TILE;
  if (pattern === 'edge') return hasOddStep(extent);
  return pattern !== 'bits' || (isFloat(format) && extent.width * extent.height < TILE ** 2);
}

function mipsCases(): Case[] {
  const variants = Object.keys(VARIANTS) as Variant[];
  const patterns: Pattern[] = ['random', 'constant', 'edge', 'tiles', 'bits'];
  const rows: [FormatName, string, Variant, Pattern][] = [
    ...product(TEXEL_FORMAT_NAMES, SHAPES, variants, patterns),
    ...product(FAMILIES, FAMILY_SHAPES, variants, patterns),
    ...product(FAMILIES, LARGE_SHAPES, ['area'] as const, ['random'] as const),
    ...product(
      ['rgba8unorm-srgb'] as const,
      LARGE_SHAPES,
      ['weighted', 'spd', 'max'] as const,
      ['random'] as const,
    ),
    ...product(['rgba8unorm'] as const, LARGE_SHAPES, ['area'] as const, ['tiles'] as const),
  ];
  return rows
    .filter((row) => isWorthwhile(...row))
    .map(([format, shape, variant, pattern]) => {
      const job = { op: 'mips', ...VARIANTS[variant], nonFinite: pattern === 'bits' ? 'keep' : 'clamp' };
      const quick =
        QUICK_FORMATS.has(format) &&
        QUICK_SHAPES.has(shape) &&
        pattern === 'random' &&
        variant !== 'min' &&
        variant !== 'max';
      return patternCase(`mips/${format}/${variant}`, job, format, shape, pattern, quick);
    });
}

/** Each pyramid is judged twice: step by step, and against the definition. */
function hizCases(): Case[] {
  const depths = Object.keys(DEPTHS) as (keyof typeof DEPTHS)[];
  const small = ['1x1', '1x128', '3x5', '67x45', '33x17x3'];
  const folds = ['min', 'max', 'minmax'];
  const rows: [keyof typeof DEPTHS, string, string, string, string, Pattern][] = [
    ...product(depths, HIZ_CHANNELS, folds, HIZ_SIZES, small, ['random', 'edge'] as const),
    ...product(depths, HIZ_CHANNELS, ['minmax'], HIZ_SIZES, ['255x257'], ['random'] as const),
    ...product([depths[0]], ['32float', '16float'], folds, ['same'], ['67x45'], ['bits'] as const),
    ...product([depths[0]], ['32float'], ['max'], ['pow2'], ['1129x635', '1920x1080'], ['random'] as const),
  ];
  return product(rows, ['exact', 'conservative']).map(
    ([[depth, channel, reduction, size, shape, pattern], match]) => {
      const format = `${reduction === 'minmax' ? 'rg' : 'r'}${channel}`;
      const job = { op: 'hiz', rawFormat: depth, format, reduction, size, match };
      const quick =
        depth === depths[0] && reduction === 'minmax' && shape === '67x45' && pattern === 'random';
      return patternCase(
        `hiz/${depth}/${format}/${reduction}/${size}/${match}`,
        job,
        DEPTHS[depth],
        shape,
        pattern,
        quick,
      );
    },
  );
}

function boundaryCase(format: FormatName): Case {
  const [bits] = FORMATS[format].bits;
  return {
    name: `pack/rgba32float/${format}/boundaries`,
    quick: bits < 16 && FAMILIES.includes(format),
    texels: 4 * 2 ** (bits % 32),
    make() {
      const { width, height, bytes } = boundaryImage(format);
      const raw = { rawFormat: 'rgba32float', rawWidth: width, rawHeight: height };
      return { job: { op: 'pack', format, nonFinite: 'keep', ...raw }, bytes };
    },
  };
}

function packCases(): Case[] {
  const packed = (from: FormatName, format: FormatName, shape: string, pattern: Pattern): Case => {
    const quick =
      pattern === 'bits' ? QUICK_FORMATS.has(from) && QUICK_FORMATS.has(format) : from === 'r16float';
    return patternCase(`pack/${from}/${format}`, { op: 'pack', format }, from, shape, pattern, quick);
  };
  return [
    ...TEXEL_FORMAT_NAMES.map(boundaryCase),
    ...product(TEXEL_FORMAT_NAMES, TEXEL_FORMAT_NAMES)
      .filter(([from, to]) => from !== to)
      .map(([from, to]) => packed(from, to, '37x7', 'bits')),
    ...(['r16float', 'r16unorm', 'r16snorm'] as const).map((from) =>
      packed(from, 'r32float', '256x256', 'codes'),
    ),
    packed('rgba32float', 'rgb9e5ufloat', '1129x635', 'random'),
  ];
}

export function chainCases(): Case[] {
  return [...mipsCases(), ...hizCases(), ...packCases()];
}
