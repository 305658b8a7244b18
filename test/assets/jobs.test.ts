import { mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { starterManifest } from '../../assets/init/starter.ts';
import { manifest, png, project } from './project.ts';

const json = (space, name) => JSON.parse(space.read(name).toString());
/** A 4×2 panorama of 1. */
const SKY = Buffer.concat([
  Buffer.from('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n'),
  Buffer.alloc(32, Uint8Array.of(128, 128, 128, 129)),
]);

test('an atlas comes with its index, which is restored when lost, and follows its inputs’ names', async () => {
  const atlas = { op: 'atlas', input: 'p*.png', role: 'data', border: 0, columns: 2, backend: 'reference' };
  const space = project({
    'texkiln.json': manifest({ ...atlas, format: 'rgba8unorm', output: 'a.ktx2', figures: 'a.json' }),
    'p10.png': png(20, 2),
    'p9.png': png(10, 2),
  });
  expect(await space.statuses()).toEqual(['built']);
  const index = json(space, 'a.json');
  const { levelData } = space.ktx2('a.ktx2').levels[0];
  expect(index.probes.map(({ x, y }) => levelData[4 * (y * index.width + x)])).toEqual([10, 20]);
  rmSync(space.path('a.json'));
  expect(await space.statuses()).toEqual(['restored']);
  expect(json(space, 'a.json')).toEqual(index);

  renameSync(space.path('p9.png'), space.path('p8.png'));
  expect(await space.statuses({ check: true })).toEqual(['stale']);
  await space.statuses();
  expect(json(space, 'a.json').probes).toMatchObject([{ name: 'p8.png' }, { name: 'p10.png' }]);
});

test('jobs that give JSON write it, and pass over the defaults for texture files', async () => {
  const jobs = [
    { op: 'envmap', kind: 'sh', backend: 'reference', input: 'sky.hdr', output: 'sh.json' },
    { op: 'pipeline', steps: [{ op: 'stats' }], input: 'sky.hdr', output: 'stats.json' },
  ];
  const defaults = { zstd: 3, format: 'rgb9e5ufloat', strict: true };
  const space = project({ 'texkiln.json': JSON.stringify({ version: 1, defaults, jobs }), 'sky.hdr': SKY });
  expect(await space.statuses()).toEqual(['built', 'built']);
  expect(json(space, 'sh.json').coefficients[0][0]).toBeCloseTo(2 * Math.sqrt(Math.PI), 3);
  expect(json(space, 'stats.json').layers).toMatchObject([{ texels: 8, mean: [1, 1, 1, 1] }]);
});

test('combine takes channels in the order of the list', async () => {
  const space = project({
    'texkiln.json': manifest({ input: ['z.png', 'a.png'], combine: '0.r,1.r,0,1', output: 'c.ktx2' }),
    'z.png': png(7),
    'a.png': png(9),
  });
  expect(await space.statuses()).toEqual(['built']);
  expect([...space.ktx2('c.ktx2').levels[0].levelData.subarray(0, 4)]).toEqual([7, 9, 0, 255]);
});

test('a changed part rebuilds only the output that uses it', async () => {
  const parts = { normalMap: 'normals/{name}.png' };
  const space = project({
    'texkiln.json': manifest({ input: '*.png', role: 'data', roughness: 'g', parts }),
    'a.png': png(1),
    'b.png': png(2),
    'normals/a.png': png(200),
    'normals/b.png': png(200),
  });
  expect(await space.statuses()).toEqual(['built', 'built']);
  space.write('normals/b.png', png(220));
  expect(await space.statuses()).toEqual(['unchanged', 'built']);
});

test('compressed outputs are valid, and their PSNR is cached with them', async () => {
  const space = project({
    'texkiln.json': manifest(
      { input: 'a.png', encode: 'uastc' },
      { input: 'b.png', format: 'bc4-r-unorm', figures: 'out/b.json' },
    ),
    'a.png': png(1),
    'b.png': png(2),
  });
  const built = await space.report();
  expect(['out/a.ktx2', 'out/b.ktx2'].map((name) => space.ktx2(name).vkFormat)).toEqual([0, 139]);
  expect(json(space, 'out/b.json').psnrChannels).toBe('r');
  expect((await space.report()).results).toMatchObject(
    built.results.map(({ figures }) => ({ status: 'unchanged', figures })),
  );
});

test('the starter manifest builds a normal map as one', async () => {
  const space = project({ 'art/wood_normal.png': png(200) });
  space.write('texkiln.json', starterManifest(space.path('.'), 'art', 'out').text);
  expect((await space.report()).results).toMatchObject([{ status: 'built', options: { role: 'normal' } }]);
  expect(space.ktx2('out/wood_normal.ktx2').vkFormat).toBe(37);
});

test('a glob sees every file and folder that has come or gone since the last build', async () => {
  const space = project({ 'texkiln.json': manifest({ input: 'art/**/*.png' }) });
  const found = async () => (await space.report()).results.map(({ inputs }) => inputs[0]);
  expect(await found()).toEqual([]);
  space.write('art/a.png', png(1));
  mkdirSync(space.path('art/empty'));
  symlinkSync(space.path('library'), space.path('art/linked'), 'junction');
  expect(await found()).toEqual(['art/a.png']);
  space.write('art/empty/b.png', png(1));
  expect(await found()).toEqual(['art/a.png', 'art/empty/b.png']);
  space.write('library/c.png', png(1));
  expect(await found()).toEqual(['art/a.png', 'art/empty/b.png', 'art/linked/c.png']);
  space.write('library/d.png', png(1));
  expect(await found()).toHaveLength(4);
  rmSync(space.path('art/a.png'));
  expect(await found()).toHaveLength(3);
});

test('brdf has no input, and is cached, locked and made again when its options change', async () => {
  const space = project({ 'texkiln.json': manifest({ op: 'brdf', size: 4 }) });
  expect(await space.statuses()).toEqual(['built']);
  expect(space.read('texkiln.json.lock').toString()).toContain('out/brdf.ktx2');
  expect(await space.statuses()).toEqual(['unchanged']);
  rmSync(space.path('out/brdf.ktx2'));
  expect(await space.statuses()).toEqual(['restored']);
  expect(await space.statuses({ check: true })).toEqual(['unchanged']);

  space.write('texkiln.json', manifest({ op: 'brdf', size: 8 }));
  expect(await space.statuses({ check: true })).toEqual(['stale']);
  expect(await space.statuses()).toEqual(['built']);
  expect(space.ktx2('out/brdf.ktx2').pixelWidth).toBe(8);
});

test('brdf takes no default that is about inputs, and refuses an input or a shared output', async () => {
  const defaults = { output: '{name}.ktx2', size: 'max:2', role: 'color' };
  const space = project({ 'texkiln.json': JSON.stringify({ version: 1, defaults, jobs: [{ op: 'brdf' }] }) });
  expect(await space.statuses()).toEqual(['built']);
  expect(space.ktx2('brdf.ktx2').pixelWidth).toBe(128);
  space.write('texkiln.json', manifest({ op: 'brdf', input: '*.png' }));
  await expect(space.report()).rejects.toThrow('brdf takes no input; remove input');
  space.write('texkiln.json', manifest({ op: 'brdf' }, { op: 'brdf', size: 4 }));
  await expect(space.report()).rejects.toThrow(/brdf \(line \d+\) and brdf would both be written/);
});
