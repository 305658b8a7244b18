import { expect, test } from 'vitest';
import { decodedLevels } from '../../../support/compressed.ts';
import { pngOf, useEngine } from '../../../support/engine.ts';

const kiln = useEngine();

const texels = Array.from({ length: 64 }, (_, at) => [4 * at, 255 - 3 * at, 90, at % 8 < 4 ? 255 : 4 * at]);
const [translucent, opaque] = [
  pngOf(8, texels),
  pngOf(
    8,
    texels.map((texel) => texel.with(3, 255)),
  ),
];
const run = (job, input = opaque) => kiln.run({ op: 'mips', backend: 'cpu', verify: true, ...job }, [input]);
const codes = ({ report }) => report.warnings.map(({ code }) => code);

test.for([
  [{ format: 'etc2-rgb' }, 'etc2-rgb8unorm-srgb', 'etc2/1'],
  [{ format: 'etc2-rgb', role: 'normal' }, 'etc2-rgb8unorm', 'etc2/1'],
  [{ format: 'etc2' }, 'etc2-rgba8unorm-srgb', 'etc2/1'],
  [{ format: 'eac-r11' }, 'eac-r11unorm', 'eac/1'],
  [{ format: 'EAC_R11G11_UNORM_BLOCK', role: 'normal' }, 'eac-rg11unorm', 'eac/1'],
] as const)('%j writes %s', async ([job, format, recipe]) => {
  const { report } = await run(job);
  expect([report.format, report.recipe, report.verify.blocks[0].blocks]).toEqual([
    format,
    `texkiln.mips/1+${recipe}`,
    4,
  ]);
  expect('meanAngleError' in report.figures).toBe('role' in job);
});

test('an opaque image stays opaque in etc2-rgba', async () => {
  const result = await run({ format: 'etc2-rgba' });
  expect(new Set(decodedLevels(result).flatMap((level) => level.map((texel) => texel[3])))).toEqual(
    new Set([255]),
  );
  expect(result.report.figures.psnrChannels).toBe('rgb');
});

test('etc2-rgb warns that it drops alpha, and leaves it out of its figures', async () => {
  const result = await run({ format: 'etc2-rgb' }, translucent);
  expect(result.report.warnings).toEqual([
    { code: 'alpha-dropped', message: expect.stringMatching(/use format=etc2-rgba/) },
  ]);
  expect(result.report.figures.psnr).toBe((await run({ format: 'etc2-rgb' })).report.figures.psnr);
});

test('quality has no effect, and minPsnr holds', async () => {
  expect(codes(await run({ format: 'etc2', quality: 50 }))).toEqual(['no-effect']);
  await expect(run({ format: 'etc2', minPsnr: 90 })).rejects.toMatchObject({ code: 'low-psnr' });
});

test("three.js's loader takes ETC2 only as sRGB, and the other engines' take all", async () => {
  const job = { format: 'etc2-rgb', role: 'data' };
  await expect(run({ ...job, target: 'three' })).rejects.toThrow(
    /cannot load etc2-rgb8unorm; use format=astc-4x4-unorm/,
  );
  for (const given of [
    { ...job, target: 'bevy' },
    { ...job, target: 'godot' },
    { format: 'etc2', target: 'three' },
  ])
    expect(codes(await run(given))).toEqual([]);
});
