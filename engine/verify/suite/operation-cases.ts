// The matrices for stats, color, convolve and tiles.

import { FORMATS, isFloat, TEXEL_FORMAT_NAMES, type FormatName } from '../../../core/formats.ts';
import { namesOf, patternCase, product, type Case } from './case.ts';
import { hash, type Pattern } from './patterns.ts';

const MEASURES = {
  plain: {},
  light: { role: 'color', alpha: 'independent', bins: 7 },
  premultiplied: { inputAlpha: 'premultiplied', alphaCutoff: 0.25 },
  equirect: { projection: 'equirect', bins: 512 },
  cube: { projection: 'cube' },
};

function statsCases(): Case[] {
  const some = [
    'rgba8unorm-srgb',
    'rgba16unorm',
    'rgba16float',
    'rgba32float',
    'rgb9e5ufloat',
    'r32float',
  ] as const;
  const rows: [FormatName, keyof typeof MEASURES, string, Pattern][] = [
    ...product(TEXEL_FORMAT_NAMES, ['plain'] as const, ['1x1', '131x67'], [
      'random',
      'constant',
      'bits',
    ] as const),
    ...product(some, ['light', 'premultiplied', 'equirect'] as const, ['131x67', '33x17x3'], [
      'random',
      'edge',
    ] as const),
    ...product(some, ['cube'] as const, ['3x3x6', '70x70x6'], ['random'] as const),
    ...product(some, ['plain'] as const, ['2100x130'], ['random', 'tiles'] as const),
  ];
  const isQuick = (row: (typeof rows)[number]): boolean =>
    ['rgba16float,plain,131x67,random', 'rgba16float,cube,3x3x6,random'].includes(row.join());
  return rows.map((row) => {
    const [format, measure, shape, pattern] = row;
    return patternCase(
      `stats/${format}/${measure}`,
      { op: 'stats', ...MEASURES[measure] },
      format,
      shape,
      pattern,
      isQuick(row),
    );
  });
}

const CONVERSIONS = {
  wider: { from: 'srgb', to: 'display-p3' },
  narrower: { from: 'display-p3', to: 'srgb' },
  gamma: { from: 'srgb', to: 'adobe-rgb' },
  flattened: { from: 'srgb', to: 'display-p3', flatten: '#336699' },
  premultiplied: { from: 'display-p3', to: 'srgb', outputAlpha: 'premultiplied' },
  unpremultiplied: { from: 'display-p3', to: 'srgb', inputAlpha: 'premultiplied', outputAlpha: 'straight' },
};

function colorCases(): Case[] {
  const sources = [
    'rgba8unorm',
    'bgra8unorm',
    'r8unorm',
    'rgb10a2unorm',
    'rgba16unorm',
    'rgba16float',
    'rgba32float',
  ] as const;
  const results = ['rgba8unorm', 'rgba16unorm', 'rgba16float', 'rgba32float', 'rgb9e5ufloat'] as const;
  return product(sources, results, namesOf(CONVERSIONS), ['random', 'bits'] as const)
    .filter(([source, , , pattern]) => pattern === 'random' || isFloat(FORMATS[source]))
    .map(([source, format, conversion, pattern]) => {
      const quick = [
        'rgba8unorm,rgba8unorm,wider,random',
        'rgba16float,rgba16unorm,flattened,random',
      ].includes([source, format, conversion, pattern].join());
      return patternCase(
        `color/${source}/${format}/${conversion}`,
        { op: 'color', format, ...CONVERSIONS[conversion] },
        source,
        '69x43',
        pattern,
        quick,
      );
    });
}

/** Weights of both signs, with no symmetry and no factors. */
function unevenKernel(width: number, height: number): number[][] {
  return Array.from({ length: height }, (_, j) =>
    Array.from({ length: width }, (_weight, i) => ((hash(j * width + i) % 64) - 16) / 256),
  );
}

function convolveCases(): Case[] {
  const kernels = {
    sharpen: 'sharpen',
    gaussian: 'gaussian:2',
    uneven: unevenKernel(5, 3),
    large: unevenKernel(19, 23),
  };
  const formats = ['r32float', 'rgba8unorm-srgb', 'rgba16float'] as const;
  const wraps = ['zero', 'repeat', 'clamp'];
  const rows: [FormatName, keyof typeof kernels, string, string, string, Pattern][] = [
    ...product(formats, namesOf(kernels), ['direct', 'fft'], wraps, ['3x5', '67x45'], ['random'] as const),
    ...product(['rgba16float'] as const, ['uneven'] as const, ['direct'], wraps, ['67x45'], [
      'bits',
    ] as const),
    ...product(
      ['r32float'] as const,
      ['gaussian', 'large'] as const,
      ['direct', 'fft'],
      ['repeat'],
      ['600x270'],
      ['random'] as const,
    ),
  ];
  return rows.map(([format, kernel, strategy, wrap, shape, pattern]) => {
    const job = {
      op: 'convolve',
      kernel: kernels[kernel],
      strategy,
      wrap,
      nonFinite: pattern === 'bits' ? 'keep' : 'clamp',
    };
    const quick = format === 'rgba16float' && kernel === 'uneven' && wrap === 'repeat' && shape === '67x45';
    return {
      ...patternCase(`convolve/${format}/${kernel}/${strategy}/${wrap}`, job, format, shape, pattern, quick),
    };
  });
}

const TILE_REDUCTIONS = {
  average: 'average',
  sum: 'sum',
  minmax: 'minmax',
  weighted: 'weighted,weighted,max,weight',
  keyed: 'argmin,payload,argmax,payload',
};

function tilesCases(): Case[] {
  const shapes = ['1x1', '67x45', '128x64', '200x131x2'];
  return product(
    ['rgba8unorm', 'rgba32float'] as const,
    namesOf(TILE_REDUCTIONS),
    ['zero-weight', 'clamp'],
    shapes,
  ).map(([format, name, edges, shape]) => {
    const quick =
      format === 'rgba32float' && name === 'weighted' && edges === 'zero-weight' && shape === '200x131x2';
    const job = { op: 'tiles', reduction: TILE_REDUCTIONS[name], edges };
    return {
      ...patternCase(`tiles/${format}/${name}/${edges}`, job, format, shape, 'random', quick),
    };
  });
}

export function operationCases(): Case[] {
  return [...statsCases(), ...colorCases(), ...convolveCases(), ...tilesCases()];
}
