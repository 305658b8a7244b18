// What mips does beyond a plain chain: filters, sizes, normals, cut-outs and channels. Then lightmaps, updates and pipelines.

import type { FormatName } from '../../../core/formats.ts';
import {
  extentOf,
  namesOf,
  patternCase,
  product,
  withFiles,
  type Case,
  type Options,
  type Subject,
} from './case.ts';
import { patternBytes } from './patterns.ts';

const FORMATS: FormatName[] = ['rgba8unorm-srgb', 'rgba8unorm', 'rgba16unorm', 'rgba16float', 'rgba32float'];
const SHAPES = ['1x1', '3x5', '67x45', '72x40', '33x17x3'];

const FEATURES = {
  triangle: { filter: 'triangle' },
  mitchell: { filter: 'mitchell', wrap: 'mirror' },
  lanczos3: { filter: 'lanczos3', wrap: 'repeat' },
  kaiser: { filter: 'kaiser', wrap: 'repeat,clamp', alpha: 'weighted' },
  larger: { size: '100x70', filter: 'mitchell' },
  smaller: { size: '5x2' },
  premultiplied: { outputAlpha: 'premultiplied' },
  unpremultiplied: { inputAlpha: 'premultiplied', outputAlpha: 'straight' },
  normal: { role: 'normal' },
  'normal-rebuilt': { role: 'normal', normalY: 'flip', normalZ: 'rebuild' },
  cutoff: { alphaCutoff: 0.4 },
  bleed: { bleed: true, wrap: 'repeat' },
  flipped: { flipY: true, swizzle: 'bgr1' },
};
const QUICK = new Set([
  ...['lanczos3', 'premultiplied', 'normal', 'cutoff', 'bleed', 'flipped'].map(
    (name) => `rgba16unorm/${name}`,
  ),
  // It rings and is weighted by alpha, with so few taps that a mean can leave the range of the colours that show.
  'rgba8unorm-srgb/larger',
]);

const PIPELINES = {
  'color-mips': [{ op: 'color', to: 'display-p3' }, { op: 'mips' }],
  'mips-pack': [
    { op: 'mips', alphaCutoff: 0.4 },
    { op: 'pack', format: 'rgb9e5ufloat' },
  ],
  'mips-stats': [{ op: 'mips', size: 'half' }, { op: 'stats' }],
};

/** A KTX2 file of random texels. `cpu` makes the same one everywhere. */
async function fileOf(
  subject: Subject,
  job: Options,
  format: FormatName,
  shape: string,
): Promise<Uint8Array> {
  const extent = extentOf(shape);
  const raw = {
    rawFormat: format,
    rawWidth: extent.width,
    rawHeight: extent.height,
    rawLayers: extent.layers,
  };
  const result = await subject.run({ op: 'mips', backend: 'cpu', ...raw, ...job }, [
    patternBytes(format, extent, 'random'),
  ]);
  return result.bytes();
}

function featureCases(): Case[] {
  return product(FORMATS, namesOf(FEATURES), SHAPES)
    .filter(([format, feature]) => !(feature.startsWith('normal') && format.endsWith('srgb')))
    .map(([format, feature, shape]) => {
      const quick = shape === '67x45' && QUICK.has(`${format}/${feature}`);
      const signed = feature.startsWith('normal') && format.endsWith('float');
      return patternCase(
        `mips/${format}/${feature}`,
        { op: 'mips', ...FEATURES[feature], ...(signed && { normalRange: 'signed' }) },
        format,
        shape,
        'random',
        quick,
      );
    });
}

function combinedCases(): Case[] {
  return product(FORMATS, SHAPES).map(([format, shape]) => {
    const quick = format === 'rgba16unorm' && shape === '67x45';
    const job = { op: 'mips', combine: '0.b,1.r,0.g,1.a' };
    return withFiles(
      patternCase(`mips/${format}/combined`, job, format, shape, 'random', quick),
      async () => ({
        others: [patternBytes(format, extentOf(shape), 'constant')],
      }),
    );
  });
}

function roughnessCases(): Case[] {
  return product(FORMATS.slice(1), ['67x45', '72x40']).map(([format, shape]) => {
    const quick = format === 'rgba16unorm' && shape === '67x45';
    const job = { op: 'mips', role: 'data', roughness: 'g' };
    return withFiles(
      patternCase(`mips/${format}/roughness`, job, format, shape, 'random', quick),
      async (subject) => ({
        parts: { normalMap: await fileOf(subject, { levels: 1 }, 'rgba8unorm', shape) },
      }),
    );
  });
}

function lightmapCases(): Case[] {
  const jobs = {
    radius: { bleedRadius: 1, levels: 4 },
    fireflies: { maxLuminance: 0.5, bleed: true },
    masked: { bleed: true, levels: 4, format: 'rgba16float' },
  };
  return product(FORMATS, namesOf(jobs), ['67x45', '150x70x2']).map(([format, name, shape]) => {
    const quick = format === 'rgba16float' && shape === '150x70x2';
    // Whole tiles are clear, so colour has far to go.
    const pattern = name === 'radius' && shape !== '67x45' ? 'tiles' : 'random';
    const entry = patternCase(
      `pack/${format}/${name}`,
      { op: 'pack', ...jobs[name] },
      format,
      shape,
      pattern,
      quick,
    );
    if (name !== 'masked') return entry;
    return withFiles(entry, async (subject) => ({
      parts: { mask: await fileOf(subject, { levels: 1 }, 'rgba8unorm', shape) },
    }));
  });
}

/** The new texels are 13×9. */
function updateCases(): Case[] {
  const places = { corner: [0, 0], inside: [21, 14], end: [54, 36] };
  const rules = { area: {}, max: { reduction: 'max' } };
  return product(FORMATS, namesOf(rules), namesOf(places), ['67x45', '72x48x3']).map(
    ([format, rule, place, shape]) => {
      const quick = format === 'rgba16unorm' && rule === 'area' && place === 'inside' && shape === '72x48x3';
      const { layers } = extentOf(shape);
      const job = { op: 'update', rect: places[place], layers: [layers >> 1] };
      return withFiles(
        patternCase(
          `update/${format}/${rule}/${place}/${shape}`,
          job,
          format,
          layers > 1 ? '13x9x2' : '13x9',
          'random',
          quick,
        ),
        async (subject) => ({
          parts: { chain: await fileOf(subject, rules[rule], format, shape) },
        }),
      );
    },
  );
}

function pipelineCases(): Case[] {
  return product(['rgba8unorm-srgb', 'rgba16float'] as const, namesOf(PIPELINES)).map(([format, name]) =>
    patternCase(
      `pipeline/${format}/${name}`,
      { op: 'pipeline', steps: PIPELINES[name] },
      format,
      '72x40',
      'random',
      format === 'rgba16float' && name === 'mips-pack',
    ),
  );
}

export function artistCases(): Case[] {
  return [
    ...featureCases(),
    ...combinedCases(),
    ...roughnessCases(),
    ...lightmapCases(),
    ...updateCases(),
    ...pipelineCases(),
  ];
}
