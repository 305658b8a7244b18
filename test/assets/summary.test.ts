import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bytesIn } from '../../assets/manifest/keys.ts';
import { manifest, png, project } from './project.ts';

/** On the GPU, chains of 4² and 8² take 84 and 340 bytes in RGBA8, and 24 and 56 in BC1. */
const BUDGETED = `version: 1
budget: { gpuBytes: 504, bytes: 1 kB }
defaults: { output: '{variant}/{name}.ktx2', zstd: 3 }
variants:
  plain: { budget: { gpuBytes: 423 } }
  bc: { format: bc1 }
jobs:
  - input: a.png
  - { input: b.png, budget: { gpuBytes: 56 } }
`;

test('budgets hold for the build, a variant, and a job in each variant, also in a check with no cache', async () => {
  const { report, read, path } = project({ 'texkiln.json': BUDGETED, 'a.png': png(1), 'b.png': png(2, 8) });
  const built = await report();
  const bytes = built.results.reduce((sum, { output }) => sum + read(output).length, 0);
  expect(built).toMatchObject({
    ok: false,
    counts: { built: 4 },
    totals: { outputs: 4, bytes, gpuBytes: 504 },
    variants: { plain: { gpuBytes: 424, lowestPsnr: undefined }, bc: { gpuBytes: 80 } },
    budgets: [
      { scope: 'the build', measure: 'bytes', limit: 1000, total: bytes, ok: false },
      { scope: 'the build', measure: 'gpuBytes', total: 504, ok: true },
      { scope: 'variant plain', ok: false, largest: [{ output: 'plain/b.ktx2', size: 340 }, { size: 84 }] },
      { scope: 'job 2 (line 9) in variant plain', total: 340, ok: false },
      { scope: 'job 2 (line 9) in variant bc', total: 56, ok: true },
    ],
  });
  const psnrs = built.results.flatMap(({ figures }) => figures.psnr ?? []);
  expect(built.totals.lowestPsnr.psnr).toBe(Math.min(...psnrs));
  rmSync(path('.texkiln-cache'), { recursive: true });
  expect(await report({ check: true })).toMatchObject({ counts: { unchanged: 4 }, budgets: built.budgets });
});

test('a size has decimal or binary units', () => {
  expect([12, '12', '12 B', '1.5kB', '2 KiB', '20 MB', '1 GiB'].map(bytesIn)).toEqual([
    12,
    12,
    12,
    1500,
    2048,
    2e7,
    2 ** 30,
  ]);
});

test('a build and a check say what changed since the lock', async () => {
  const files = { 'a.png': png(1), 'b.png': png(2), 'c.png': png(3) };
  const { report, write, path } = project({ 'texkiln.json': manifest({ input: '*.png' }), ...files });
  await report();
  write('b.png', png(4));
  write('d.png', png(5));
  rmSync(path('c.png'));
  const changes = { added: ['out/d.ktx2'], changed: ['out/b.ktx2'], removed: ['out/c.ktx2'] };
  expect((await report({ check: true })).changes).toEqual(changes);
  expect((await report()).changes).toEqual(changes);
  expect((await report()).changes).toEqual({ added: [], changed: [], removed: [] });
});
