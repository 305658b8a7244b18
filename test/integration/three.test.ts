import { describe, expect, test } from 'vitest';
import { workspace } from '../cli/built-cli.ts';
import { transcodedByKtx } from '../support/block-decoders.ts';
import { useEngine } from '../support/engine.ts';
import { paint, quadModel } from '../support/gltf.ts';
import { RENDERERS, useThree } from './three-driver.ts';

const { run } = useEngine({ oneShot: true });
const three = useThree();

function expectWithin(actual, expected, codes) {
  const wanted = expected.flat();
  expect(actual.flat()).toHaveLength(wanted.length);
  const worst = Math.max(...actual.flat().map((code, at) => Math.abs(code - wanted[at])));
  expect(
    worst,
    `${JSON.stringify(actual.slice(0, 8))} for ${JSON.stringify(expected.slice(0, 8))}`,
  ).toBeLessThanOrEqual(codes);
}

const QUARTERS = [
  [200, 40, 30],
  [20, 180, 60],
  [50, 70, 220],
  [128, 128, 128],
];
const quarterAt = (x, y, side) => QUARTERS[Number(x >= side / 2) + 2 * Number(y >= side / 2)];
const quarters = (side) =>
  Array.from({ length: side * side }, (_, at) => quarterAt(at % side, Math.floor(at / side), side));
const PICTURE = paint(16, 16, (x, y) => [...quarterAt(x, y, 16), 255]);
const FOR_PLANES = { op: 'mips', role: 'color', target: 'three', flipY: true, strict: true };

/** Each mark's direction in three's world, its colour, and where it lies in a panorama of 64×32. */
const MARKS = [
  { direction: [0, 1, 0], color: [255, 255, 0], covers: (_, y) => y < 6 },
  { direction: [0, -1, 0], color: [0, 255, 255], covers: (_, y) => y >= 26 },
  { direction: [1, 0, 0], color: [255, 0, 0], covers: (x) => x >= 28 && x < 36 },
  { direction: [0, 0, 1], color: [0, 0, 255], covers: (x) => x >= 44 && x < 52 },
  { direction: [0, 0, -1], color: [0, 255, 0], covers: (x) => x >= 12 && x < 20 },
  { direction: [-1, 0, 0], color: [255, 0, 255], covers: (x) => x < 4 || x >= 60 },
  // Off every axis, so that a face that is mirrored or turned shows.
  {
    direction: [2, 1.2, 2],
    color: [255, 255, 255],
    covers: (x, y) => x >= 37 && x < 43 && y >= 9 && y < 15,
  },
];
const PANORAMA = paint(64, 32, (x, y) => [
  ...(MARKS.find(({ covers }) => covers(x, y))?.color ?? [0, 0, 0]),
  255,
]);

describe.for(RENDERERS)('%s', (renderer) => {
  const render = (name, bytes, ...args) => three.draw({ renderer }, name, bytes, ...args);

  // One code for the shader's own sRGB arithmetic, and one for BC7, whose channels share their lowest bit.
  test.for([
    [{}, 1],
    [{ zstd: 9 }, 1],
    [{ encode: 'uastc' }, 1],
    [{ format: 'astc-4x4-unorm-srgb' }, 1],
    [{ format: 'bc7-rgba-unorm-srgb' }, 2],
    // ETC2's planar mode has colours of 6 or 7 bits, and ETC1S has 5.
    [{ format: 'etc2-rgb' }, 2],
    [{ encode: 'etc1s' }, 5],
  ] as const)('an sRGB texture with %j shows its colours, upright', async ([job, codes]) => {
    const result = await run({ ...FOR_PLANES, ...job }, [PICTURE]);
    expectWithin(await render('plane', result.bytes(), 16, 1), quarters(16), codes);
  });

  test.for([{}, { zstd: 3 }, { encode: 'uastc' }])(
    'from afar, a checker with %j shows our linear-light level',
    async (job) => {
      const checker = paint(16, 16, (x, y) => [...Array(3).fill((x + y) % 2 ? 255 : 0), 255]);
      const result = await run({ ...FOR_PLANES, ...job }, [checker]);
      expectWithin(await render('plane', result.bytes(), 4, 1), Array(48).fill(188), 1);
    },
  );

  test.for([{}, { zstd: 3 }])('rgb9e5 with %j keeps values above 1', async (job) => {
    const texels = Float32Array.of(8, 4, 0, 1, 2, 16, 1, 1, 0, 0, 16, 1, 4, 4, 4, 1);
    const raw = { rawFormat: 'rgba32float', rawWidth: 2, rawHeight: 2 };
    const result = await run({ ...FOR_PLANES, op: 'pack', ...raw, ...job }, [new Uint8Array(texels.buffer)]);
    expect(result.report.options.format).toBe('rgb9e5ufloat');
    // A sixteenth of each value, in sRGB.
    const expected = [
      [188, 137, 0],
      [99, 255, 71],
      [0, 0, 255],
      [137, 137, 137],
    ];
    expectWithin(await render('plane', result.bytes(), 2, 1 / 16), expected, 1);
  });

  test('GLTFLoader shows the result of texkiln gltf as it shows the original', async () => {
    const glowing = quadModel((material, texture) =>
      material.setEmissiveFactor([1, 1, 1]).setEmissiveTexture(texture(PICTURE)),
    );
    const folder = workspace({ 'in.glb': await glowing.glb() });
    expect((await folder.run('gltf in.glb -o out.glb')).status).toBe(0);
    for (const name of ['in.glb', 'out.glb'])
      expectWithin(await render('model', folder.read(name), 16), quarters(16), 1);
  });

  test.for([
    ['the panorama itself', { ...FOR_PLANES, levels: 1 }, 'panorama'],
    ['an rgb9e5 cube', { op: 'envmap', target: 'three', faceSize: 32 }, 'loadSky'],
    ['a BC7 cube', { op: 'envmap', target: 'three', faceSize: 32, format: 'bc7-rgba-unorm-srgb' }, 'loadSky'],
    ['an ETC1S cube', { op: 'envmap', target: 'three', faceSize: 32, encode: 'etc1s' }, 'loadSky'],
    ['a UASTC cube', { op: 'envmap', target: 'three', faceSize: 32, encode: 'uastc' }, 'loadSky'],
    ['a specular cube', { op: 'envmap', target: 'three', faceSize: 32, kind: 'specular' }, 'loadEnvironment'],
  ] as const)('%s shows each mark in its direction', async ([, job, how]) => {
    const result = await run(job, [PANORAMA]);
    const seen = await render(
      'sky',
      result.bytes(),
      how,
      MARKS.map(({ direction }) => direction),
    );
    const lit = (color) => color.map((code) => code > 127);
    expect(seen.map(lit)).toEqual(MARKS.map(({ color }) => lit(color)));
  });
});

describe.for([
  ['astc', 'RGBA_ASTC_4x4_Format', 'RGBA_ASTC_4x4_Format', 1],
  ['bptc', 'RGBA_BPTC_Format', 'RGBA_BPTC_Format', 2],
  ['etc2', 'RGB_ETC2_Format', 'RGBA_ETC2_EAC_Format', 8],
  ['dxt', 'RGBA_S3TC_DXT1_Format', 'RGBA_S3TC_DXT5_Format', 4],
  ['none', 'RGBAFormat', 'RGBAFormat', 1],
] as const)('where a GPU has %s', ([transcodeTo, opaqueFormat, alphaFormat, codes]) => {
  const render = (name, bytes, ...args) =>
    three.draw({ renderer: 'webgl', transcodeTo }, name, bytes, ...args);

  // The upper blocks are flat, and the lower ones are ramps. ETC has colours of 4 or 5 bits, and BC1 of 5 or 6.
  test.for([false, true])('UASTC shows the colours that it decodes to, with alpha: %s', async (alpha) => {
    const colorAt = (x, y) => quarterAt(x, y, 16).map((code) => code + (y < 8 ? 0 : 4 * (x % 4)));
    const alphaAt = (x) => (alpha && x % 3 === 0 ? 0 : 255);
    const picture = paint(16, 16, (x, y) => [...colorAt(x, y), y < 4 ? 255 : alphaAt(x)]);
    const file = (await run({ ...FOR_PLANES, encode: 'uastc' }, [picture])).bytes();
    expect(await render('format', file)).toBe(alpha ? alphaFormat : opaqueFormat);
    // The file's rows start at the bottom, and the background is black.
    const decoded = transcodedByKtx(file);
    const shown = Array.from({ length: 256 }, (_, at) => {
      const start = 4 * (at ^ 0xf0);
      return at < 64 || alphaAt(at % 16) ? [...decoded.subarray(start, start + 3)] : [0, 0, 0];
    });
    expectWithin(await render('slot', file, 'map', 16, 16), shown, codes);
  });

  test.for([false, true])('ETC1S shows the colours that it decodes to, with alpha: %s', async (alpha) => {
    const isClear = (x, y) => alpha && x < 4 && y < 8;
    const picture = paint(16, 16, (x, y) => [...quarterAt(x, y, 16), isClear(x, y) ? 0 : 255]);
    const file = (await run({ ...FOR_PLANES, encode: 'etc1s' }, [picture])).bytes();
    const decoded = transcodedByKtx(file);
    const shown = Array.from({ length: 256 }, (_, at) => {
      const start = 4 * (at ^ 0xf0);
      return isClear(at % 16, at >> 4) ? [0, 0, 0] : [...decoded.subarray(start, start + 3)];
    });
    expectWithin(await render('slot', file, 'map', 16, 16), shown, codes);
  });
});
