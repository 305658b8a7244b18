import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { EFFORTS } from '../../../../core/steps/blocks.ts';
import { noise, photoLike } from '../../../../fixtures/content.ts';
import { encodePng } from '../../../../fixtures/png.ts';
import { psnrOf, transcodedByKtx } from '../../../support/block-decoders.ts';
import { imagesOf } from '../../../support/compressed.ts';
import { useEngine } from '../../../support/engine.ts';
import { KTX, validKtx2 } from '../../../support/ktx.ts';

const kiln = useEngine();

const JOB = { op: 'mips', encode: 'etc1s', backend: 'cpu' } as const;
const run = (job, ...inputs) => kiln.run({ ...JOB, ...job }, inputs);
const codes = ({ report }) => report.warnings.map(({ code }) => code);

function picture(width, height, { alpha = false, seed = 1 } = {}) {
  const grain = noise(width, height, seed);
  const samples = photoLike(width, height).map((code, at) => {
    if (at % 4 === 3) return alpha ? Math.min(12 * ((at >> 2) % width), 255) : 255;
    return (code >> 1) + (grain[at & ~3] >> 2) + 8 * seed;
  });
  return encodePng({ width, height, samples });
}

test.for([
  [{}, false, 'etc1s-rgb-unorm-srgb'],
  [{ alphaCutoff: 0.5 }, true, 'etc1s-rgba-unorm-srgb'],
  [{ role: 'normal' }, false, 'etc1s-rgb-unorm'],
  [{ role: 'data' }, true, 'etc1s-rgba-unorm'],
] as const)(
  '%j with alpha: %s is fit for glTF, and ktx decodes it at the reported PSNR',
  async ([job, alpha, format]) => {
    const input = picture(36, 20, { alpha });
    const result = await run({ ...job, target: 'gltf', verify: true }, input);
    const { recipe, figures, verify, options } = result.report;
    expect([recipe, result.report.format, options.quality]).toEqual(['texkiln.mips/1+etc1s/1', format, 50]);
    expect([verify.status, verify.blocks, codes(result)]).toEqual(['pass', undefined, []]);
    validKtx2(result.bytes());
    expect(spawnSync(KTX, ['validate', '--gltf-basisu', '-'], { input: result.bytes() }).status).toBe(0);

    const plain = imagesOf(await run({ ...job, encode: 'none', format: options.format }, input));
    for (const level of [0, 2]) {
      const pair = [plain[level].data, transcodedByKtx(result.bytes(), level)];
      expect(psnrOf([pair], alpha ? 4 : 3)).toBeCloseTo(figures.psnrByLevel[level], 2);
    }
  },
);

test.for([
  ['array', 3, ['--layer', '2']],
  ['cube', 6, ['--face', '5']],
  ['volume', 4, ['--depth', '3']],
] as const)('with %s, each image is in its place, and has alpha if any has', async ([kind, count, last]) => {
  const inputs = Array.from({ length: count }, (_, seed) =>
    picture(12, 12, { seed: seed + 1, alpha: seed === 1 }),
  );
  const result = await run({ [kind]: true, quality: 100, verify: true }, ...inputs);
  validKtx2(result.bytes());
  expect([result.report.format, result.report.verify.status]).toEqual(['etc1s-rgba-unorm-srgb', 'pass']);
  const decoded = transcodedByKtx(result.bytes(), 0, [...last]);
  const psnrs = [];
  for (const input of inputs)
    psnrs.push(psnrOf([[imagesOf(await run({ encode: 'none' }, input))[0].data, decoded]], 3));
  expect(psnrs.indexOf(Math.max(...psnrs))).toBe(count - 1);
  expect(decoded.filter((code, at) => at % 4 === 3 && code < 255)).toHaveLength(0);
});

test('a higher quality gives a larger file, a better picture and another key', async () => {
  const input = picture(96, 96);
  const results = [];
  for (const quality of [0, 30, 100]) results.push(await run({ quality }, input));
  for (const values of [
    results.map((result) => result.byteLength),
    results.map(({ report }) => report.figures.psnr),
  ])
    expect(values[0] < values[1] && values[1] < values[2], values.join()).toBe(true);
  const keyOf = async (quality) => (await kiln.engine.plan({ ...JOB, quality }, [input])).key();
  expect(await keyOf(undefined)).toBe(await keyOf(50));
  expect(await keyOf(51)).not.toBe(await keyOf(50));
});

test('etc1s/1 keeps its bytes at each effort, on any backend', async () => {
  const input = picture(64, 64, { alpha: true });
  const digestOf = async (job) => {
    const [{ levelData }] = validKtx2((await run(job, input)).bytes()).levels;
    return createHash('sha256').update(levelData).digest('hex').slice(0, 12);
  };
  const digests = [];
  for (const effort of EFFORTS) digests.push(await digestOf({ effort }));
  expect(digests).toEqual(['8411728351b8', '59a0be95ab3d', 'a45670da959e']);
  expect(await digestOf({ backend: 'gpu' })).toBe(digests[1]);
});

test('ETC1S input is copied by pack, and zstd has no effect', async () => {
  const made = await run({ zstd: 3 }, picture(16, 16));
  expect([codes(made), made.report.options.zstd]).toEqual([['no-effect'], undefined]);
  const copy = await run({ op: 'pack', target: 'gltf', verify: true }, made.bytes());
  expect([copy.report.recipe, copy.report.format]).toEqual(['texkiln.pack/1+copy/1', made.report.format]);
  expect(transcodedByKtx(copy.bytes())).toEqual(transcodedByKtx(made.bytes()));
});

test.for([
  [{ container: 'raw' }, /container=raw has no place for the codebooks of encode=etc1s; use ktx2/],
  [{ container: 'dds' }, /use ktx2$/],
  [{ format: 'bc7' }, /encode=etc1s holds rgba8unorm-srgb or rgba8unorm/],
  [{ format: 'etc1s', encode: undefined }, /asked for with encode=etc1s/],
  [{ target: 'bevy' }, /target=bevy cannot load ETC1S; use encode=uastc/],
  [{ target: 'three', size: '10x10' }, /multiples of 4/],
  [{ minPsnr: 60 }, /below minPsnr=60; raise quality, use encode=uastc, or lower minPsnr/],
] as const)('%j fails', ([job, message]) => expect(run(job, picture(16, 16))).rejects.toThrow(message));

test('three.js and Godot take an array of it without a warning', async () => {
  for (const target of ['three', 'godot'])
    expect(codes(await run({ target, array: true }, picture(8, 8), picture(8, 8)))).toEqual([]);
});

test('the plan counts its work on the threads, and it can be cancelled', async () => {
  const [job, input] = [{ ...JOB, size: '2048x2048' }, picture(16, 16)];
  const [plan, plain] = await Promise.all(
    [job, { ...job, encode: 'none' as const }].map((each) => kiln.engine.plan(each, [input])),
  );
  expect(plan.kernelSeconds).toBe(plain.kernelSeconds);
  expect(plan.cpuSeconds).toBeGreaterThan(plain.cpuSeconds + 1);
  expect(plan.workingBytes).toBeGreaterThan(plain.workingBytes + 4 * 2048 ** 2);
  await expect(kiln.run(job, [input], { signal: AbortSignal.timeout(700) })).rejects.toThrow(/timeout/);
});
