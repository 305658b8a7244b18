import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { noise } from '../../fixtures/content.ts';
import { encodePng } from '../../fixtures/png.ts';
import { manifest, project } from '../assets/project.ts';
import { workspace } from '../cli/built-cli.ts';
import { expectProblem, useService } from '../routes/service.ts';
import { pngOf, useEngine } from '../support/engine.ts';

const kiln = useEngine();
const service = await useService();
const mips = (job, input) => kiln.run({ op: 'mips', format: 'bc1', ...job }, [input]);

const colors = noise(8, 8);
const rough = encodePng({ width: 32, height: 32, colorType: 'rgb', samples: noise(32, 24) });

/** 8×8 flat squares. Blocks hold them well until a level has several squares to a block. */
function squares(side) {
  const texels = Array.from({ length: side * side }, (_, at) => {
    const square = 8 * Math.floor((8 * at) / side / side) + Math.floor((8 * (at % side)) / side);
    return [...colors.subarray(4 * square, 4 * square + 3), 255];
  });
  return pngOf(side, texels);
}

test('a job passes at its lowest figure with the same bytes and key, and fails just above it', async () => {
  const plain = await mips({}, squares(64));
  const [first, , psnr] = plain.report.figures.psnrByLevel as number[];
  expect(psnr).toBeLessThan(first - 10);
  const passed = await mips({ minPsnr: psnr }, squares(64));
  expect([passed.bytes(), await passed.key()]).toEqual([plain.bytes(), await plain.key()]);
  await expect(mips({ minPsnr: psnr + 0.01 }, squares(64))).rejects.toMatchObject({
    code: 'low-psnr',
    message: expect.stringContaining(`level 2 (16×16) has a PSNR of ${psnr} dB`),
    data: { level: 2, psnr },
  });
});

test('a level of fewer than 256 texels is judged only if it is the first that is written', async () => {
  const strip = pngOf(
    64,
    Array.from({ length: 64 * 8 }, (_, at) => [
      ...colors.subarray(4 * ((at % 64) >> 2), 4 * ((at % 64) >> 2) + 3),
      255,
    ]),
  );
  const { psnrByLevel } = (await mips({ minPsnr: 40 }, strip)).report.figures;
  expect(psnrByLevel[2]).toBeLessThan(40);
  await expect(mips({ minPsnr: 40, onlyLevel: 2 }, strip)).rejects.toThrow(/^level 2 \(16×2\)/);
});

test('a result that lost nothing passes any floor', async () => {
  const { report } = await mips({ format: 'bc4', minPsnr: 200 }, pngOf(1, [[7, 7, 7, 255]]));
  expect(report.figures.psnr).toBeNull();
});

test.each([
  [{}, 'give effort=best, use format=bc7, or lower minPsnr'],
  [{ format: 'bc7', effort: 'best' }, 'use an uncompressed format, or lower minPsnr'],
  [{ format: undefined, target: 'gltf' }, 'give effort=best, or lower minPsnr'],
  [{ format: undefined, target: 'gltf', effort: 'best' }, 'lower minPsnr'],
  [
    { format: 'astc-6x6', quality: 50 },
    'raise quality, give effort=best, use format=astc-4x4, or lower minPsnr',
  ],
  [
    { op: 'pipeline', steps: [{ op: 'mips' }], format: 'astc' },
    'give effort=best, use an uncompressed format, or lower minPsnr',
  ],
])('the remedy for %j is to %s', async (job, remedy) => {
  await expect(mips({ ...job, minPsnr: 60 }, rough)).rejects.toThrow(`below minPsnr=60; ${remedy}`);
});

test('the command exits with 1, and writes nothing', async () => {
  const space = workspace({ 'a.png': rough });
  const { status, stderr } = await space.run('mips a.png --format bc1 --min-psnr 40 -o a.ktx2');
  expect([status, space.list()]).toEqual([1, ['a.png']]);
  expect(stderr).toMatch(/level 0 \(32×32\).*--min-psnr 40; give --effort best/);
});

test('the service answers 422, also to a client that has the ETag', async () => {
  const first = await service.post('?format=bc1', rough);
  await first.arrayBuffer();
  const headers = { 'If-None-Match': first.headers.get('etag') };
  expect((await service.post('?format=bc1', rough, headers)).status).toBe(304);
  await expectProblem(
    await service.post('?format=bc1&minPsnr=40', rough, headers),
    422,
    'low-psnr',
    /level 0/,
  );
});

test('neither the cache nor the lock lets a result past a floor that has been raised', async () => {
  const withFloor = (minPsnr) => manifest({ input: 'a.png', format: 'bc1', minPsnr });
  const folder = project({ 'a.png': rough, 'texkiln.json': withFloor(undefined) });
  expect(await folder.statuses()).toEqual(['built']);
  folder.write('texkiln.json', withFloor(5));
  expect(await folder.statuses()).toEqual(['unchanged']);

  folder.write('texkiln.json', withFloor(40));
  const failed = [{ status: 'failed', error: { code: 'low-psnr' } }];
  for (const options of [{}, {}, { check: true }])
    expect((await folder.report(options)).results).toMatchObject(failed);
  rmSync(folder.path('.texkiln-cache'), { recursive: true });
  expect((await folder.report({ check: true })).results).toMatchObject(failed);
});

test("a manifest's default effort and floor reach only the jobs that can use them", async () => {
  const defaults = { effort: 'fast', minPsnr: 5, strict: true, output: 'out/{name}.ktx2' };
  const jobs = [{ input: 'a.png', format: 'bc7' }, { input: 'b.png', encode: 'uastc' }, { input: 'c.png' }];
  const files = { 'a.png': rough, 'b.png': rough, 'c.png': rough };
  const { results } = await project({
    ...files,
    'texkiln.json': JSON.stringify({ version: 1, defaults, jobs }),
  }).report();
  expect(results).toMatchObject([
    { status: 'built', options: { effort: 'fast' } },
    { status: 'built' },
    { status: 'built' },
  ]);
});
