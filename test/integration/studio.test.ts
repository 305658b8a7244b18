// A project with every kind of source, for three platforms, from one manifest: built here, and through a server.

import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readBatchSettings } from '../../server/batch-config.ts';
import { Variables } from '../../server/variables.ts';
import { checker, shelf } from '../assets/models.ts';
import { png } from '../assets/project.ts';
import { workspace } from '../cli/built-cli.ts';
import { temporaryFolder, until } from '../jobs/client.ts';
import { startService } from '../routes/service.ts';
import { faultsOf, paint } from '../support/gltf.ts';

const MANIFEST = `version: 1
defaults:
  output: build/{variant}/{dir}/{name}.ktx2
variants:
  desktop: { preset: desktop }
  mobile: { preset: mobile, budget: { gpuBytes: 64 kB } }
  web: { preset: web-small, size: 'max:16', budget: { bytes: 64 kB } }
jobs:
  - input: materials/**/*_color.png
  - input: materials/**/*_normal.png
    role: normal
  - input: [materials/**/*_ao.png, materials/**/*_rough.png, materials/**/*_metal.png]
    combine: 0.r,1.r,2.r
    constants: { 0: 1, 2: 0 }
    roughness: g
    parts: { normalMap: 'materials/{dir}/{stem}_normal.png' }
    output: build/{variant}/{dir}/{stem}_orm.ktx2
  - input: foliage/*.png
    alphaCutoff: 0.5
    bleed: true
  - op: envmap
    input: sky.hdr
    faceSize: 8
  - op: gltf
    input: models/*.{glb,gltf}
    output: build/{variant}/models/{name}.glb
`;
const VARIANTS = ['desktop', 'mobile', 'web'];

const normals = (period) => paint(32, 32, (x) => [x % period ? 150 : 100, 128, 250, 255]);
const FILES = {
  'texkiln.yaml': MANIFEST,
  'materials/oak_color.png': checker(120),
  'materials/oak_normal.png': normals(2),
  'materials/oak_ao.png': png(200, 32),
  'materials/oak_rough.png': png(100, 32),
  'materials/metals/tin_color.png': checker(180),
  'materials/metals/tin_normal.png': normals(3),
  'materials/metals/tin_rough.png': png(40, 32),
  'materials/metals/tin_metal.png': png(255, 32),
  'foliage/leaf.png': paint(32, 32, (x, y) => [30, 160, 60, (x + y) % 5 < 2 ? 255 : 0]),
  'sky.hdr': Buffer.concat([
    Buffer.from('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n'),
    Buffer.alloc(32, Uint8Array.of(128, 160, 200, 130, 200, 160, 128, 128)),
  ]),
  ...(await shelf()),
};

async function build(flags = '') {
  const space = workspace(FILES);
  const { status, stdout, stderr } = await space.run(`build --json ${flags}`);
  expect(status, stderr).toBe(0);
  return { ...space, report: JSON.parse(stdout) };
}

test('material sets, foliage, a sky and two models are the same locally and through a server', async () => {
  expect(MANIFEST.split('\n').length).toBeLessThan(40);
  const batches = readBatchSettings(new Variables({ TEXKILN_DATA_DIR: temporaryFolder() }));
  const service = await startService({}, { resultCacheBytes: 1e8, batches });
  onTestFinished(() => service.close());
  const [local, remote] = [await build(), await build(`--server ${service.url}`)];

  const { results, variants } = local.report;
  expect(VARIANTS.map((name) => variants[name].outputs)).toEqual([10, 10, 10]);
  const formatsOf = (name) =>
    VARIANTS.map(
      (variant) => results.find(({ output }) => output === `build/${variant}/${name}.ktx2`).format,
    );
  expect(['oak_color', 'oak_normal', 'metals/tin_orm', 'leaf', 'sky'].map(formatsOf)).toEqual([
    ['bc7-rgba-unorm-srgb', 'astc-6x6-unorm-srgb', 'etc1s-rgb-unorm-srgb'],
    ['bc5-rg-unorm', 'astc-4x4-unorm', 'uastc-4x4-unorm'],
    ['bc7-rgba-unorm', 'astc-4x4-unorm', 'uastc-4x4-unorm'],
    ['bc7-rgba-unorm-srgb', 'astc-6x6-unorm-srgb', 'etc1s-rgba-unorm-srgb'],
    ['bc6h-rgb-ufloat', 'rgb9e5ufloat', 'rgb9e5ufloat'],
  ]);
  expect(VARIANTS.map((name) => local.ktx2(join('build', name, 'leaf.ktx2')).pixelWidth)).toEqual([
    32, 32, 16,
  ]);

  // Both ran on this machine, so even the float results, which are not promised to, have the same bytes.
  for (const { output } of results) {
    if (output.endsWith('.glb')) expect(await faultsOf(local, output)).toEqual([]);
    else local.ktx2(output);
    expect(remote.read(output), output).toEqual(local.read(output));
  }
  expect(remote.read('texkiln.yaml.lock')).toEqual(local.read('texkiln.yaml.lock'));

  // Another runner, and the gltf command, find the first runner's work in the server's cache.
  await until(() => expect(service.app.memoryBudget.used).toBe(0));
  const computed = service.runs.length;
  const second = await build(`--server ${service.url}`);
  expect(second.read('texkiln.yaml.lock')).toEqual(local.read('texkiln.yaml.lock'));
  const hits = async () =>
    (await service.app.metrics.cacheLookups.get()).values.find(({ labels }) => labels.status === 'hit').value;
  const before = await hits();
  await second.run(`gltf models/a.gltf -o a.glb --preset desktop --server ${service.url}`);
  expect(second.read('a.glb')).toEqual(local.read('build/desktop/models/a.glb'));
  expect([computed > 0, service.runs.length, await hits()]).toEqual([true, computed, before + 2]);
});
