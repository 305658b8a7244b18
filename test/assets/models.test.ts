import { readFileSync, rmSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LazyEngine } from '../../assets/lazy-engine.ts';
import { faultsOf } from '../support/gltf.ts';
import { checker, shelf } from './models.ts';
import { engineWith, manifest, project, settle } from './project.ts';

const MODELS = { op: 'gltf', input: 'models/*.{glb,gltf}', output: 'out/{name}.glb' };

/** `made` gives how many textures the engine has made since it was last asked. */
async function models(text = manifest(MODELS)) {
  const space = project({ 'texkiln.json': text, ...(await shelf()) });
  const lazy = engineWith();
  onTestFinished(() => lazy.close());
  const run = vi.spyOn((await lazy.open()).engine, 'run');
  const report = (options = {}) => space.report(options, lazy);
  const statuses = async (options = {}) => (await report(options)).results.map(({ status }) => status);
  return { ...space, report, statuses, made: () => run.mock.calls.splice(0).length, plain: space };
}

test('a texture that models share is made once, and a changed one is made again alone', async () => {
  const { report, statuses, made, write, plain } = await models();
  await settle();
  const { results, totals } = await report();
  expect([results.map(({ images }) => images.length), made()]).toEqual([[2, 2], 3]);
  expect(totals).toMatchObject({ gpuBytes: 4 * 112, lowestPsnr: { psnr: expect.any(Number) } });
  const noEngine = new LazyEngine(() => Promise.reject(new Error('the engine was opened')));
  expect((await plain.report({ prune: true }, noEngine)).counts.unchanged).toBe(2);
  write('models/baseColor.png', checker(99));
  expect([await statuses(), made()]).toEqual([['built', 'unchanged'], 1]);
});

test("the manual's job writes what the command does, and that is valid", async () => {
  const text = /## Models\s+```yaml\n(.*?)```/s.exec(readFileSync('docs/build.md', 'utf8'))[1];
  const { report, read, run, plain } = await models(text);
  await report();
  await run('gltf models/a.gltf -o a.glb --preset web-small --quality normalTexture=80');
  expect(read('build/models/a.glb')).toEqual(read('a.glb'));
  expect(await faultsOf(plain, 'build/models/b.glb')).toEqual([]);
});

test("a .gltf's side files are restored, checked, pruned around, and become orphans", async () => {
  const { report, statuses, made, write, path, list, read } = await models(
    manifest({ ...MODELS, input: 'models/a.gltf', output: 'out/{name}.{ext}' }),
  );
  const [{ sideFiles, byteLength }] = (await report({ prune: true })).results;
  const written = list().filter((name) => /^out./.test(name));
  expect([sideFiles.length, written.reduce((sum, name) => sum + read(name).length, 0)]).toEqual([
    3,
    byteLength,
  ]);
  rmSync(path(`out/${sideFiles[1]}`));
  expect(await statuses({ check: true })).toEqual(['stale']);
  expect(await report()).toMatchObject({ results: [{ status: 'restored' }], warnings: [] });

  write('models/baseColor.png', checker(99));
  expect((await report()).warnings).toMatchObject([
    { code: 'orphan', message: expect.stringContaining(sideFiles[1]) },
  ]);
  rmSync(path('.texkiln-cache'), { recursive: true });
  made();
  expect(await report({ check: true })).toMatchObject({
    ok: true,
    warnings: [],
    totals: { bytes: expect.closeTo(byteLength, -3) },
  });
  expect(made()).toBe(0);
  write(`out/${sideFiles[0]}`, 'damaged');
  expect(await statuses({ check: true })).toEqual(['stale']);
});

test('a cached model still meets verify and minPsnr, and a model that lacks a file fails alone', async () => {
  const { report, statuses, made, write, path } = await models();
  await report();
  made();
  expect([await statuses({ verify: true }), made()]).toEqual([['built', 'built'], 3]);
  expect(await statuses({ verify: true })).toEqual(['unchanged', 'unchanged']);
  write('texkiln.json', manifest({ ...MODELS, minPsnr: { baseColor: 90 } }));
  const low = { error: { code: 'low-psnr', detail: expect.stringContaining('image 0') } };
  expect([(await report()).results, made()]).toMatchObject([[low, low], 0]);
  write('texkiln.json', manifest(MODELS));
  rmSync(path('models/normal.png'));
  const missing = { error: { detail: expect.stringContaining('cannot read models/normal.png') } };
  expect((await report()).results).toMatchObject([missing, { status: 'unchanged' }]);
});

test("neither an output nor a report may replace a model's image", async () => {
  const { report, write, path, plain } = await models();
  await expect(report({ reports: [path('models/in.bin')] })).rejects.toThrow("is one of the build's files");
  write('art/normal.png', checker(5));
  write('texkiln.json', manifest(MODELS, { input: 'art/*.png', levels: 1, output: 'models/{name}.png' }));
  const before = plain.stamps();
  await expect(report()).rejects.toThrow('models/normal.png is a file of the model models/a.gltf');
  expect(plain.stamps()).toEqual(before);
});
