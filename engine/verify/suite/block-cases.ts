// The matrix for block formats: format × source × effort × variant × shape × pattern, and some of it again at a lower quality.

import { FORMATS, isTranscoded, plainFormat, type Format, type FormatName } from '../../../core/formats.ts';
import { EFFORTS, RDO_CODECS, type Effort } from '../../../core/steps/blocks.ts';
import { blockPatternBytes, type BlockPattern } from './block-patterns.ts';
import { product, rawCase, type Case } from './case.ts';
import { patternBytes } from './patterns.ts';

const VARIANTS = {
  opaque: { alpha: 'independent' },
  alpha: { alpha: 'independent' },
  cutoff: { alpha: 'independent', alphaCutoff: 0.4 },
  normal: { role: 'normal' },
};
type Variant = keyof typeof VARIANTS;

/** `bits`: random halves, with NaN, Inf and denormals. */
type Row = [
  format: Format,
  source: FormatName,
  Effort,
  Variant,
  shape: string,
  BlockPattern | 'bits',
  quality?: number,
];

const PATTERN_SHAPE = '67x45';
/** Less than a block, tails, layers, and a row of more blocks than a workgroup has. */
const OTHER_SHAPES = ['1x1', '3x5', '1x128', '33x17x3', '1030x6'];
const LARGE_SHAPE = '1029x515';

/** One kernel serves all of ASTC's sizes, and the others get a few cases each. */
const FULLY_TRIED_ASTC = /^astc-(4x4|6x6|8x8)-unorm$/;

/** No baseline judges ETC1S, so this many dB must show that its search works. The patterns are far harder than pictures. */
const ETC1S_FLOOR = 13;

/** A shader takes seconds to compile on a software adapter, so these are few. */
const QUICK = new Set([
  'bc1-rgba-unorm/rgba8unorm/cutoff',
  'bc3-rgba-unorm/rgba8unorm/cutoff',
  'bc4-r-unorm/r8unorm/opaque',
  'bc5-rg-snorm/rg16snorm/normal',
  'bc6h-rgb-ufloat/rgba16float/opaque',
  'bc6h-rgb-float/rgba16float/opaque',
  'bc7-rgba-unorm/rgba8unorm/cutoff',
  'etc2-rgba8unorm/rgba8unorm/cutoff',
  'eac-rg11unorm/rg16unorm/normal',
  'astc-6x5-unorm-srgb/rgba8unorm-srgb/cutoff',
  'uastc-4x4-unorm/rgba8unorm/cutoff',
  'etc1s-rgba-unorm/rgba8unorm/cutoff',
]);

function sourcesOf({ codec, encoding, channels, texels }: Format): FormatName[] {
  return codec === 'bc4' || codec === 'bc5' ? [texels, plainFormat(encoding, 16, channels).name] : [texels];
}

function variantsOf({ name, codec, encoding, channels }: Format): Variant[] {
  const hasAlpha = name.includes('rgba') || codec === 'astc' || codec === 'uastc';
  // The encoders tell sRGB codes from others only in how ASTC rounds.
  if (encoding === 'srgb') return [hasAlpha ? 'cutoff' : 'opaque'];
  if (codec === 'bc6h' || channels === 1) return ['opaque'];
  return hasAlpha ? ['opaque', 'alpha', 'cutoff', 'normal'] : ['opaque', 'normal'];
}

function rowsOf(format: Format): Row[] {
  const [sources, variants] = [sourcesOf(format), variantsOf(format)];
  // ETC1S is the same code on every backend, so it gets only a few cases.
  if (format.codec === 'etc1s' || (format.codec === 'astc' && !FULLY_TRIED_ASTC.test(format.name)))
    return product([format], sources, ['normal'] as const, variants, [PATTERN_SHAPE, '3x5'], [
      'mixed',
    ] as const);
  const patterns: Row[5][] = ['flat', 'ramps', 'regions', 'noise', 'mixed'];
  if (format.codec === 'bc6h') patterns.push('bits');
  const large = format.encoding === 'srgb' ? [] : [LARGE_SHAPE];
  return [
    ...product([format], sources, EFFORTS, variants, [PATTERN_SHAPE], patterns),
    ...product([format], sources, EFFORTS, variants, OTHER_SHAPES, ['mixed'] as const),
    ...product([format], [format.texels], ['fast'] as const, ['opaque'] as const, large, ['mixed'] as const),
  ];
}

/** An effort only sets how far back this search looks, so one is enough. */
function rdoRowsOf(format: Format): Row[] {
  if (!RDO_CODECS.some((codec) => codec === format.codec)) return [];
  const patterns: Row[5][] = format.codec === 'bc6h' ? ['mixed', 'bits'] : ['mixed'];
  const [sources, variants] = [sourcesOf(format), variantsOf(format)];
  return product([format], sources, ['normal'] as const, variants, [PATTERN_SHAPE], patterns, [60, 0]);
}

function blockCase(row: Row): Case {
  const [{ name: format, codec, texels }, source, effort, variant, shape, pattern, quality] = row;
  const quick =
    QUICK.has(`${format}/${source}/${variant}`) &&
    effort === 'normal' &&
    shape === PATTERN_SHAPE &&
    (pattern === 'mixed' || pattern === 'bits');
  const job = {
    op: 'mips',
    ...(isTranscoded(codec) ? { format: texels, encode: codec } : { format }),
    effort,
    ...(quality !== undefined && { quality }),
    ...(codec === 'etc1s' && { minPsnr: ETC1S_FLOOR }),
    ...VARIANTS[variant],
    ...(pattern === 'bits' && { nonFinite: 'keep' }),
  };
  const family = quality === undefined ? ['blocks'] : ['rdo', quality];
  const name = [...family, format, source, effort, variant, shape, pattern].join('/');
  return rawCase(name, job, source, shape, quick, (extent) =>
    pattern === 'bits'
      ? patternBytes(source, extent, pattern)
      : blockPatternBytes(source, extent, pattern, variant === 'opaque' || variant === 'normal'),
  );
}

export function blockCases(): Case[] {
  const formats = Object.values(FORMATS).filter(
    ({ name, codec, readOnly }) => codec && !readOnly && !name.startsWith('etc1s-rgb-'),
  );
  return [...formats.flatMap(rowsOf), ...formats.flatMap(rdoRowsOf)].map(blockCase);
}
