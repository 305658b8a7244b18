import { expect, test } from 'vitest';
import { encodeExr } from '../../../../fixtures/exr.ts';
import { encodePng } from '../../../../fixtures/png.ts';
import { BACKENDS, useEngine } from '../../../support/engine.ts';

const suite = useEngine();

const ENGINES = ['three', 'bevy', 'godot'];

const png = (texel, options = {}) =>
  encodePng({ width: 8, height: 4, samples: Array(32).fill(texel).flat(), ...options });
const exr = (texel) =>
  encodeExr({
    width: 8,
    height: 4,
    channels: Object.fromEntries(
      Object.entries<number>(texel).map(([name, value]) => [name, new Float32Array(32).fill(value)]),
    ),
  });

const RGB = png([200, 100, 50], { colorType: 'rgb' });
const RGB16 = png([0x8000, 0x4000, 0x2000], { colorType: 'rgb', depth: 16 });
const GREY16 = png([228 * 257], { colorType: 'grey', depth: 16 });
const NORMALS = png([128, 128, 255, 255]);
const GREY_EXR = exr({ Y: 0.5 });
const PREMULTIPLIED = exr({ R: 0.25, G: 0.125, B: 0, A: 0.25 });

const raw = (rawFormat) => ({ rawFormat, rawWidth: 8, rawHeight: 4 });
const made = async (job, input) => (await suite.run(job, [input])).bytes();

/** A job's format, the suffixes of its recipe, and its warnings about the target. */
async function outcome(job, input, parts = {}) {
  const { options, recipe, warnings } = await suite.engine.plan({ op: 'mips', ...job }, [input], { parts });
  return {
    format: options.format,
    revisions: recipe.split('+').filter((id) => id.startsWith('target-')),
    warnings: warnings.filter(({ code }) => code.startsWith('target-')),
  };
}

test.for(BACKENDS)('on %s, one-channel roughness is grey for three and bevy', async (backend) => {
  for (const target of ['three', 'bevy']) {
    const job = { op: 'mips', target, backend, strict: true, ...raw('r8unorm') };
    const { texels } = await suite.texture(job, new Uint8Array(32).fill(228));
    for (const level of [0, 3]) expect(texels(level)[0]).toEqual([228, 228, 228, 255]);
  }
});

test.for(BACKENDS)('on %s, a premultiplied EXR becomes straight for every engine', async (backend) => {
  for (const target of ENGINES) {
    const { texels, ktx } = await suite.texture({ op: 'mips', target, backend, strict: true }, PREMULTIPLIED);
    for (const level of [0, 3]) expect(texels(level)[0]).toEqual([1, 0.5, 0, 0.25]);
    expect(ktx.dataFormatDescriptor[0].flags).toBe(0);
  }
});

const CONVOLVE = { op: 'convolve', kernel: 'box:3' };
const PIPELINE = { op: 'pipeline', steps: [CONVOLVE, { op: 'mips' }] };

test.for([
  [{ target: 'three' }, RGB16, 'rgba32float', 'unorm16'],
  [{ target: 'three', role: 'normal' }, RGB16, 'rgba16float', 'unorm16'],
  [{ target: 'three', op: 'color' }, RGB16, 'rgba16float', 'unorm16'],
  [{ target: 'three', ...PIPELINE }, RGB16, 'rgba32float', 'unorm16'],
  [{ target: 'three' }, GREY16, 'rgba32float', 'channels'],
  [{ target: 'bevy', ...CONVOLVE }, GREY16, 'rgba16unorm', 'channels'],
  [{ target: 'bevy', ...PIPELINE }, GREY16, 'rgba16unorm', 'channels'],
  [{ target: 'godot' }, GREY_EXR, 'rgba32float', 'channels'],
  [{ target: 'bevy', role: 'normal', ...raw('rg16float') }, new Uint8Array(128), 'rgba16float', 'channels'],
  [{ target: 'bevy', op: 'color' }, RGB16, 'rgba16float', 'curve'],
  [{ target: 'godot', op: 'color' }, GREY16, 'rgba16float', 'curve'],
  [{ target: 'three', op: 'color' }, PREMULTIPLIED, 'rgba32float', 'alpha'],
  [{ target: 'bevy', ...PIPELINE }, PREMULTIPLIED, 'rgba32float', 'alpha'],
  [{ target: 'godot', encode: 'uastc' }, PREMULTIPLIED, 'rgba8unorm-srgb', 'alpha'],
] as const)('%j gets a default that is drawn right (%#)', async ([job, input, format, rule]) => {
  expect(await outcome(job, input)).toEqual({ format, revisions: [`target-${rule}/1`], warnings: [] });
});

test.for([
  [{ target: 'godot' }, GREY16, 'r16unorm'],
  [{ target: 'godot', format: 'bc4-r-unorm' }, RGB, 'bc4-r-unorm'],
  [{ target: 'three', op: 'hiz', depth: 'standard' }, GREY16, 'r32float'],
  [{ target: 'bevy', reduction: 'minmax' }, GREY16, 'rg16unorm'],
  [{ target: 'bevy', format: 'r8uint' }, RGB, 'r8uint'],
  [{ target: 'bevy', ...raw('rg8unorm') }, new Uint8Array(64), 'rg8unorm'],
  [{ target: 'bevy', role: 'normal', format: 'bc5-rg-unorm' }, NORMALS, 'bc5-rg-unorm'],
  [{ target: 'three', role: 'normal', format: 'rg16float' }, NORMALS, 'rg16float'],
  [{ target: 'three', flipY: true }, RGB, 'rgba8unorm-srgb'],
  [{ target: 'three' }, exr({ R: 1, G: 1, B: 1 }), 'rgba32float'],
  [{ target: 'three', role: 'data' }, PREMULTIPLIED, 'rgba32float'],
  [{ target: 'three', alpha: 'opaque' }, PREMULTIPLIED, 'rgba32float'],
  [{ target: 'three', outputAlpha: 'straight' }, PREMULTIPLIED, 'rgba32float'],
] as const)('%j is left as it is (%#)', async ([job, input, format]) => {
  expect(await outcome(job, input)).toEqual({ format, revisions: [], warnings: [] });
});

const P3 = { op: 'color', to: 'display-p3' };

test.for([
  [{ target: 'three', format: 'r8unorm' }, RGB, 'channels', { format: 'rgba8unorm' }],
  [{ target: 'bevy', format: 'bc4-r-unorm' }, GREY16, 'channels', { format: 'bc7-rgba-unorm' }],
  [{ target: 'bevy', format: 'bc5-rg-unorm' }, RGB, 'channels', { role: 'normal' }],
  [{ target: 'bevy', format: 'rg16float', role: 'normal' }, NORMALS, 'channels', { format: 'rgba16float' }],
  [{ target: 'godot', format: 'r16float' }, RGB, 'channels', { format: 'rgba16float' }],
  [{ target: 'bevy', op: 'envmap', format: 'rg16float' }, RGB, 'channels', { format: 'rgba16float' }],
  [{ target: 'bevy', format: 'rg8snorm', role: 'normal' }, NORMALS, 'normals', { format: 'rgba16unorm' }],
  [
    { target: 'three', role: 'normal', normalRange: 'signed' },
    exr({ R: 0, G: 0, B: 1 }),
    'normals',
    { format: 'rgba8unorm' },
  ],
  [{ target: 'three', format: 'bc5s', role: 'normal' }, NORMALS, 'normals', { format: 'bc5-rg-unorm' }],
  [{ target: 'bevy', format: 'bc4s', role: 'data' }, GREY16, 'channels', { format: 'rgba16float' }],
  [{ target: 'three', ...P3 }, RGB, 'color', { to: 'srgb' }],
  [{ target: 'three', op: 'color', to: 'rec2020' }, RGB, 'color', { to: 'srgb' }],
  [{ target: 'three', op: 'color', to: 'adobe-rgb' }, RGB, 'color', { to: 'srgb' }],
  [{ target: 'bevy', op: 'color', to: 'acescg' }, RGB, 'color', { to: 'srgb' }],
  [{ target: 'godot', op: 'color', to: 'prophoto' }, RGB16, 'color', { to: 'srgb' }],
  [{ target: 'bevy', op: 'color', format: 'rgba16unorm' }, RGB, 'color', { format: 'rgba16float' }],
  [
    { target: 'godot', role: 'color', format: 'bc7-rgba-unorm' },
    RGB,
    'color',
    { format: 'bc7-rgba-unorm-srgb' },
  ],
  [
    { target: 'three', role: 'data', format: 'bc7-rgba-unorm-srgb' },
    GREY_EXR,
    'color',
    { format: 'bc7-rgba-unorm' },
  ],
] as const)('%j is warned of, with a remedy that works (%#)', async ([job, input, kind, remedy]) => {
  const message = expect.stringContaining(Object.entries(remedy)[0].join('='));
  expect(await outcome(job, input)).toMatchObject({
    revisions: [],
    warnings: [{ code: `target-${kind}`, message }],
  });
  expect((await outcome({ ...job, ...remedy }, input)).warnings).toEqual([]);
});

test('premultiplied colour is warned of only where it has edges', async () => {
  const warnings = async (options, input) =>
    (await suite.run({ op: 'mips', target: 'three', outputAlpha: 'premultiplied', ...options }, [input]))
      .report.warnings;
  const warned = [{ code: 'target-alpha', message: expect.stringMatching(/give outputAlpha=straight$/) }];
  expect(await warnings({}, PREMULTIPLIED)).toEqual(warned);
  expect(await warnings({ outputAlpha: 'straight' }, PREMULTIPLIED)).toEqual([]);
  expect(await warnings({}, png([200, 100, 50, 255]))).toEqual([]);
  expect(await warnings({ swizzle: 'rgbr' }, png([200, 100, 50, 255]))).toEqual(warned);
});

test('Godot draws a BC1 cut-out opaque, which is warned of where it has clear texels', async () => {
  const warnings = async (options, alpha) => {
    const job = { op: 'mips', target: 'godot', format: 'bc1', alphaCutoff: 0.5, ...options };
    return (await suite.run(job, [png([200, 100, 50, alpha])])).report.warnings;
  };
  expect(await warnings({}, 0)).toEqual([
    { code: 'target-alpha', message: expect.stringContaining('use format=bc7') },
  ]);
  expect(await warnings({}, 255)).toEqual([]);
  expect(await warnings({ format: 'bc7' }, 0)).toEqual([]);
  expect(await warnings({ target: 'bevy' }, 0)).toEqual([]);
});

test('gltf refuses wide primaries with a remedy, and names no format that it would not write', async () => {
  await expect(outcome({ target: 'gltf', ...P3 }, RGB)).rejects.toThrow(
    /cannot load colour with \S+ primaries; give to=srgb$/,
  );
});

test('wide primaries are warned of wherever they come from', async () => {
  const messages = async (job, input) =>
    (await outcome({ target: 'three', ...job }, input)).warnings.map(({ message }) => message.split('; ')[1]);
  const [tagged, light] = await Promise.all([made(P3, RGB), made({ ...P3, container: 'exr' }, RGB)]);
  expect(await messages({ op: 'pipeline', steps: [P3, { op: 'mips' }] }, RGB)).toEqual(['give to=srgb']);
  expect(await messages({}, tagged)).toEqual(['convert the input with color first']);
  for (const op of ['mips', 'pack', 'atlas']) {
    expect(await messages({ op }, light)).toEqual(['give icc=convert']);
    expect(await messages({ op, icc: 'convert' }, light)).toEqual([]);
  }
});

test('sRGB without primaries is warned of for three', async () => {
  const data = await made({ op: 'mips', role: 'data' }, RGB);
  const job = { target: 'three', role: 'color' };
  expect((await outcome(job, data)).warnings).toMatchObject([{ code: 'target-color' }]);
  expect((await outcome(job, await made({ op: 'color', from: 'srgb' }, data))).warnings).toEqual([]);
});

test.for([
  [{ swizzle: 'rrrg' }, ['leave out swizzle']],
  [{ swizzle: 'ag01' }, ['give normalZ=rebuild']],
  [{ swizzle: 'ag01', normalZ: 'rebuild' }, []],
  [{ swizzle: 'ag01', format: 'bc5' }, []],
  [{ swizzle: 'rgbr' }, []],
] as const)('normals with %j are told to %j', async ([job, remedies]) => {
  const { warnings } = await outcome({ target: 'three', role: 'normal', ...job }, NORMALS);
  expect(warnings.map(({ message }) => message.split('; ')[1])).toEqual(remedies);
});

test.for(['bevy', 'godot'])('a bottom-up input is turned upright for %s', async (target) => {
  const redOverBlue = encodePng({ width: 1, height: 2, samples: [255, 0, 0, 255, 0, 0, 255, 255] });
  const flipped = await made({ op: 'mips', flipY: true }, redOverBlue);
  const { texels, report } = await suite.texture({ op: 'mips', target, strict: true }, flipped);
  expect([texels(0)[0], report.recipe]).toEqual([[255, 0, 0, 255], 'texkiln.mips/1+target-rows/1']);
  const { warnings } = await outcome({ target, flipY: true }, flipped);
  expect(warnings).toEqual([{ code: 'target-rows', message: expect.stringMatching(/leave out flipY$/) }]);
});

test("an update keeps its chain's format, and says how to get another", async () => {
  const update = { op: 'update', target: 'bevy' };
  const [plain, fitted] = await Promise.all(
    [undefined, 'bevy'].map((target) => made({ op: 'mips', target }, GREY16)),
  );
  expect(await outcome(update, GREY16, { chain: plain })).toMatchObject({
    revisions: [],
    warnings: [{ message: expect.stringContaining('make the chain again with format=rgba16unorm') }],
  });
  expect((await outcome(update, GREY16, { chain: fitted })).warnings).toEqual([]);
  await expect(outcome({ ...update, target: 'three' }, GREY16, { chain: plain })).rejects.toThrow(
    'make the chain again with format=rgba32float and role=data',
  );
});
