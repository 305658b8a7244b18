import { readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { embeddedToSrgb } from '../../../../engine/operations/color/color.ts';
import { readSource } from '../../../../engine/planning/conversion.ts';
import { noise } from '../../../../fixtures/content.ts';
import {
  COLORANTS,
  curvTag,
  iccProfile,
  lutProfile,
  matrixProfile,
  SRGB_CURVE,
} from '../../../../fixtures/icc.ts';
import { encodePng } from '../../../../fixtures/png.ts';
import { imageOf } from '../../../../oracle/evaluate.ts';
import { imageFrom, texelsOf } from '../../../support/backends.ts';
import { corpusFiles, hasCorpus } from '../../../support/corpus.ts';
import { BACKENDS, pngOf, useEngine } from '../../../support/engine.ts';

const support = useEngine();
const { run } = support;
const color = (job, ...inputs) => support.texture({ op: 'color', backend: 'cpu', ...job }, ...inputs);
const bytesOf = async (job, input, parts = {}) =>
  (await run({ op: 'color', backend: 'cpu', ...job }, [input], { parts })).bytes();
const codesOf = async (job, input, parts = {}) => [
  ...(await bytesOf({ container: 'raw', ...job }, input, parts)),
];

const P3 = matrixProfile(COLORANTS.p3, [SRGB_CURVE], 4);
const embedding = (profile) => ({ chunks: { iCCP: [65, 0, 0, ...deflateSync(profile)] } });
const RED = pngOf(1, [[255, 0, 0, 77]]);
const floats = (...values) => new Uint8Array(Float32Array.from(values).buffer);
const ONE_FLOAT = { rawFormat: 'rgba32float', rawWidth: 1, rawHeight: 1 };
const closeTo = (values, digits) => values.map((value) => expect.closeTo(value, digits));
const largestDifference = (a, b) => a.reduce((most, code, i) => Math.max(most, Math.abs(code - b[i])), 0);

describe.each(BACKENDS)('on %s', (backend) => {
  test.each([
    ['display-p3', [234, 51, 35, 77]],
    ['adobe-rgb', [219, 0, 0, 77]],
    ['prophoto', [179, 70, 26, 77]],
    ['rec2020', [202, 59, 19, 77]],
  ])("sRGB's red in %s has its published codes", async (to, codes) => {
    expect((await color({ backend, to }, RED)).texels(0)).toEqual([codes]);
  });

  test('floats stay linear, above 1 and below 0', async () => {
    const aces = await color({ backend, to: 'acescg', ...ONE_FLOAT }, floats(10, 0, 0, 0.3));
    expect(aces.texels(0)).toEqual([[...closeTo([6.131, 0.702, 0.206], 2), Math.fround(0.3)]]);
    const srgb = await color({ backend, from: 'display-p3', ...ONE_FLOAT }, floats(1, 0, 0, 1));
    expect(srgb.texels(0)).toEqual([closeTo([1.2249, -0.0421, -0.0196, 1], 3)]);
  });

  test('flatten composites in linear light', async () => {
    const input = pngOf(3, [
      [0, 0, 0, 128],
      [9, 9, 9, 0],
      [1, 2, 3, 255],
    ]);
    const { texels } = await color({ backend, flatten: '#ff8000' }, input);
    expect(texels(0).flat()).toEqual([187, 92, 0, 255, 255, 128, 0, 255, 1, 2, 3, 255]);
  });

  test('premultiplied colour is divided first, and clipped as straight colour is', async () => {
    const [input, job] = [
      pngOf(1, [[188, 0, 0, 128]]),
      { backend, from: 'display-p3', inputAlpha: 'premultiplied' },
    ];
    expect((await color({ ...job, outputAlpha: 'straight' }, input)).texels(0)).toEqual([[255, 0, 0, 128]]);
    const same = await color(job, input);
    expect([same.texels(0), same.ktx.dataFormatDescriptor[0].flags]).toEqual([[[188, 0, 0, 128]], 1]);
  });
});

test.each([
  [{}, 8, 'rgba8unorm-srgb', 1, 2, []],
  [{ to: 'display-p3' }, 8, 'rgba8unorm-srgb', 10, 2, []],
  [{ to: 'adobe-rgb' }, 8, 'rgba8unorm', 11, 18, []],
  [{ to: 'rec2020' }, 16, 'rgba16unorm', 4, 3, []],
  [{ to: 'srgb' }, 16, 'rgba16unorm', 1, 2, []],
  [{ to: 'acescg' }, 8, 'rgba16float', 7, 1, []],
  [{ to: 'adobe-rgb', format: 'rgb9e5ufloat' }, 8, 'rgb9e5ufloat', 11, 1, []],
  [{ to: 'prophoto' }, 8, 'rgba8unorm', 0, 0, ['untagged-colour']],
  [{ format: 'rgba8unorm' }, 8, 'rgba8unorm', 1, 0, ['untagged-colour']],
  [{ to: 'rec2020', format: 'rgba8unorm-srgb' }, 8, 'rgba8unorm-srgb', 4, 2, ['curve-replaced']],
  [{ to: 'srgb-linear', format: 'rgba8unorm' }, 8, 'rgba8unorm', 1, 1, ['linear-colour']],
])('%j at %i bits is a valid KTX2 file in %s, primaries %i, transfer %i', async (job, depth, ...wanted) => {
  const { format, ktx, warnings } = await color(job, pngOf(1, [[200, 100, 50, 255]], { depth }));
  const [{ colorPrimaries, transferFunction }] = ktx.dataFormatDescriptor;
  expect([format, colorPrimaries, transferFunction, warnings]).toEqual(wanted);
});

test.each(['srgb', 'srgb-linear', 'display-p3', 'adobe-rgb', 'prophoto', 'rec2020', 'acescg'])(
  'a PNG in %s says so',
  async (to) => {
    const input = pngOf(2, [
      [200, 100, 50, 9],
      [90, 160, 220, 255],
    ]);
    const file = await bytesOf({ to, container: 'png' }, input);
    const wanted = [200, 100, 50, 9, 90, 160, 220, 255];
    expect(largestDifference(await codesOf({ format: 'rgba8unorm-srgb' }, file), wanted)).toBeLessThanOrEqual(
      1,
    );
    expect(largestDifference(await sharp(file).raw().toBuffer(), wanted)).toBeLessThanOrEqual(2);
  },
);

test('a grey PNG stays one channel, with a grey profile', async () => {
  const input = pngOf(1, [[32768]], {
    depth: 16,
    colorType: 'grey',
    ...embedding(iccProfile('GRAY', { kTRC: curvTag([512]) })),
  });
  expect((await color({ to: 'srgb-linear' }, input)).texels(0)).toEqual([[16384]]);
  const { channels, icc } = await sharp(
    await bytesOf({ to: 'prophoto', container: 'png' }, input),
  ).metadata();
  expect([channels, icc.toString('latin1', 16, 20)]).toEqual([1, 'GRAY']);
});

test('an OpenEXR file carries its primaries', async () => {
  const file = await bytesOf({ to: 'acescg', container: 'exr' }, pngOf(1, [[200, 100, 50, 255]]));
  expect(await codesOf({ format: 'rgba8unorm-srgb' }, file)).toEqual([200, 100, 50, 255]);
});

describe('the source space', () => {
  const texel = [[234, 51, 35, 77]];
  const chrm = Buffer.from(
    Uint32Array.of(31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000).buffer,
  ).swap32();

  test.each([
    ['an embedded profile', embedding(P3)],
    ['cICP', { chunks: { cICP: [12, 13, 0, 1] } }],
    ['cHRM', { chunks: { cHRM: chrm } }],
  ])('comes from %s, with no warning', async (_, options) => {
    const { texels, warnings } = await color({}, pngOf(1, texel, options));
    expect([texels(0), warnings]).toEqual([[[255, 0, 0, 77]], []]);
  });

  test('comes from gAMA', async () => {
    const input = pngOf(1, [[128, 128, 128, 255]], { chunks: { gAMA: [0, 0, 0xc3, 0x50] } });
    expect(await codesOf({}, input)).toEqual([137, 137, 137, 255]);
  });

  test('is what from says, whatever the file does', async () => {
    const { texels, warnings } = await color({ from: 'srgb' }, pngOf(1, texel, embedding(P3)));
    expect([texels(0), warnings]).toEqual([texel, []]);
    expect(await codesOf({}, pngOf(1, texel), { from: P3 })).toEqual([255, 0, 0, 77]);
  });
});

test('a grey target gets luminance', async () => {
  expect(await codesOf({}, RED, { to: iccProfile('GRAY', { kTRC: SRGB_CURVE }) })).toEqual([
    130, 130, 130, 77,
  ]);
});

describe('a LUT-based profile', () => {
  const LUT = lutProfile(COLORANTS.srgb);

  test.each([8, 16])('that is embedded at %i bits goes through sharp, with a warning', async (depth) => {
    const texel = [128, 64, 32, 77].map((code) => (depth === 8 ? code : 257 * code));
    const { texels, warnings } = await color(
      { format: 'rgba8unorm-srgb' },
      pngOf(1, [texel], { depth, ...embedding(LUT) }),
    );
    expect(largestDifference(texels(0)[0], [188, 137, 99, 77])).toBeLessThanOrEqual(1);
    expect(warnings).toEqual(['icc-converted']);
  });

  test('is not applied under from, nor by other jobs', async () => {
    const input = pngOf(1, [[128, 64, 32, 77]], embedding(LUT));
    expect(await codesOf({ from: 'srgb' }, input)).toEqual([128, 64, 32, 77]);
    expect(await codesOf({ op: 'mips' }, input)).toEqual([128, 64, 32, 77]);
  });

  test('that is damaged fails the job', async () => {
    const input = pngOf(1, [[1, 2, 3, 4]], embedding(iccProfile('RGB ', { A2B0: Buffer.from(noise(8, 8)) })));
    await expect(color({}, input)).rejects.toMatchObject({
      code: 'broken-file',
      message: expect.stringMatching(/LUT/),
    });
  });
});

test.each([
  ['unsupported-file', /"to" ICC profile.*LUT-based/, {}, RED, { to: lutProfile(COLORANTS.srgb) }],
  ['broken-file', /"from" ICC profile.*header/, {}, RED, { from: RED }],
  ['bad-option', /both given/, { to: 'srgb' }, RED, { to: P3 }],
  ['bad-option', /rgba8uint/, { format: 'rgba8uint' }, RED, {}],
  ['bad-option', /flatten/, { flatten: '1,2,256' }, RED, {}],
  [
    'unsupported-file',
    /PQ.*from=srgb/,
    {},
    pngOf(1, [[1, 2, 3, 4]], { chunks: { cICP: [9, 16, 0, 1] } }),
    {},
  ],
  ['non-finite', /1 texel with NaN/, { nonFinite: 'error', ...ONE_FLOAT }, floats(NaN, 0, 0, 1), {}],
])('refuses with %s: %s', async (code, message, job, input, parts) => {
  await expect(bytesOf(job, input, parts)).rejects.toMatchObject({
    code,
    message: expect.stringMatching(message),
  });
});

test('warns of what has no effect or is lost', async () => {
  const opaque = pngOf(1, [[1, 2, 3]], { colorType: 'rgb' });
  expect((await color({ flatten: 'white', role: 'data' }, opaque)).warnings).toEqual([
    'no-effect',
    'no-effect',
  ]);
  expect((await color({ format: 'rgba8unorm-srgb', ...ONE_FLOAT }, floats(2, 0, 0, 1))).warnings).toEqual([
    'clamped',
  ]);
});

test('embeddedToSrgb keeps the format, and does nothing without a profile that is not sRGB', async () => {
  const info = await support.engine.inspect(pngOf(1, [[1, 2, 3, 4]], { depth: 16 }));
  const source = { ...info, name: undefined, operand: 0 };
  const read = readSource(source, 'color');
  expect(embeddedToSrgb(read, source)).toBe(read);
  expect(embeddedToSrgb(read, { ...source, icc: matrixProfile(COLORANTS.srgb, [SRGB_CURVE]) })).toBe(read);
  const { step, srgb } = embeddedToSrgb(read, { ...source, icc: matrixProfile(COLORANTS.p3, [curvTag([])]) });
  const grey = imageFrom('rgba16unorm', 1, 1, () => [32768, 32768, 32768, 5]);
  expect([srgb, texelsOf(imageOf(step, new Map([[read.step, grey]])))]).toEqual([
    true,
    [[48192, 48192, 48192, 5]],
  ]);
});

test.skipIf(!hasCorpus)("agrees with sharp's lcms on every RGB profile of the corpus", async () => {
  const profiles = new Map();
  for (const path of [...corpusFiles('jpg'), ...corpusFiles('png')]) {
    const { icc } = await sharp(readFileSync(path)).metadata();
    if (icc?.toString('latin1', 16, 20) === 'RGB ') profiles.set(icc.toString('hex'), [path, icc]);
  }
  expect(profiles.size).toBeGreaterThanOrEqual(5);
  for (const [path, icc] of profiles.values()) {
    const file = encodePng({ width: 64, height: 64, samples: noise(64, 64), ...embedding(icc) });
    const difference = largestDifference(await codesOf({}, file), await sharp(file).raw().toBuffer());
    expect(difference, path).toBeLessThanOrEqual(1);
  }
});

test('a KTX2 or OpenEXR result converts back by its own tags', async () => {
  const input = pngOf(1, [[200, 100, 50, 255]]);
  for (const job of [
    { to: 'adobe-rgb', format: 'rgba16unorm' },
    { to: 'prophoto', container: 'exr' },
  ]) {
    const { texels, warnings } = await color({ format: 'rgba8unorm-srgb' }, await bytesOf(job, input));
    expect([texels(0), warnings]).toEqual([[[200, 100, 50, 255]], []]);
  }
});

test('reference counts NaN too', async () => {
  expect((await color({ backend: 'reference', ...ONE_FLOAT }, floats(NaN, 0, 0, 1))).warnings).toEqual([
    'non-finite',
    'reference-backend',
  ]);
});

test('layers in different spaces are refused', async () => {
  await expect(color({}, RED, pngOf(1, [[1, 2, 3, 4]], embedding(P3)))).rejects.toThrow(
    /input 2 is in another colour space/,
  );
});

test('a from part replaces a LUT-based profile', async () => {
  const input = pngOf(1, [[234, 51, 35, 77]], embedding(lutProfile(COLORANTS.srgb)));
  expect(await codesOf({}, input, { from: P3 })).toEqual([255, 0, 0, 77]);
});

test.each([
  ['srgb', 16, 'rgba16float', 1],
  ['adobe-rgb', 8, 'rgba8unorm', 18],
])('mips after a conversion to %s at %i bits claims no false curve', async (to, depth, ...wanted) => {
  const job = { op: 'pipeline', steps: [{ op: 'color', to }, { op: 'mips' }] };
  const { format, ktx } = await color(job, pngOf(1, [[200, 100, 50, 255]], { depth }));
  expect([format, ktx.dataFormatDescriptor[0].transferFunction]).toEqual(wanted);
});
