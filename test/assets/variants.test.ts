import { rmSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cacheFolder, Store } from '../../assets/cache/store.ts';
import { parseManifest } from '../../assets/manifest/parse.ts';
import { CpuBackend } from '../../engine/backends/cpu/cpu-backend.ts';
import { png, project } from './project.ts';

const VARIANTS = { full: null, small: { size: 'half', zstd: 3 } };
const manifest = (jobs, variants: object = VARIANTS) =>
  JSON.stringify(
    { version: 1, defaults: { output: '{variant}/{name}.ktx2', size: 'max:8' }, variants, jobs },
    null,
    1,
  );
const two = () =>
  project({ 'texkiln.json': manifest([{ input: '*.png' }]), 'a.png': png(1, 16), 'b.png': png(2) });

test("a job is made for each variant or for those that it lists, and its own options win over the variant's", async () => {
  const { report, ktx2, read } = project({
    'texkiln.json': manifest([
      { input: 'a.png' },
      { input: 'b.png', size: '2x2' },
      { input: 'c.png', variants: 'small' },
      { input: 'c.png', variants: [], output: 'c.ktx2' },
      { input: 'c.png', variants: ['small'], op: 'stats', output: '{variant}/c.json' },
    ]),
    ...Object.fromEntries(['a', 'b', 'c'].map((name, value) => [`${name}.png`, png(value, 32)])),
  });
  const { results, ok } = await report();
  expect(ok).toBe(true);
  expect(
    results.slice(0, -1).map(({ output, variant }) => [output, variant, ktx2(output).pixelWidth]),
  ).toEqual([
    ['full/a.ktx2', 'full', 8],
    ['small/a.ktx2', 'small', 16],
    ['full/b.ktx2', 'full', 2],
    ['small/b.ktx2', 'small', 2],
    ['small/c.ktx2', 'small', 16],
    ['c.ktx2', undefined, 8],
  ]);
  expect(['full', 'small'].map((name) => ktx2(`${name}/b.ktx2`).supercompressionScheme)).toEqual([0, 2]);
  expect(JSON.parse(read('small/c.json').toString()).layers[0].texels).toBe(1024);
});

test('variants that would write one file are refused, and a glob that matches nothing is reported once', async () => {
  const { report, write } = two();
  write('texkiln.json', manifest([{ input: 'a.png', output: 'a.ktx2' }]));
  await expect(report()).rejects.toThrow(/variants full and small would both write a.ktx2; put \{variant\}/);
  write('texkiln.json', manifest([{ input: '*.tga' }]));
  expect((await report()).errors).toHaveLength(1);
});

test('a source is decoded once for its variants, whose bytes are those of builds apart', async () => {
  // The first result is a view of the decoded texels, and large enough to be freed.
  const variants = {
    whole: { size: null },
    half: { size: 'half' },
    again: { size: 'half' },
    two: { size: null, levels: 2 },
  };
  const files = { 'texkiln.json': manifest([{ input: 'a.png' }], variants), 'a.png': png(9, 512) };
  const [together, apart] = [project(files), project(files)];
  const execute = vi.spyOn(CpuBackend.prototype, 'execute');
  onTestFinished(() => execute.mockRestore());
  expect(await together.statuses()).toEqual(['built', 'built', 'restored', 'built']);
  const sources = execute.mock.calls.flatMap(([, images]) =>
    [...images].flatMap(([{ kind }, { data }]) => (kind === 'source' ? [data] : [])),
  );
  expect([sources.length, new Set(sources).size]).toEqual([3, 1]);
  for (const name of Object.keys(variants)) {
    await apart.report({ variants: [name] });
    expect(together.read(`${name}/a.ktx2`).equals(apart.read(`${name}/a.ktx2`)), name).toBe(true);
  }
});

test('one variant fails alone', async () => {
  const { statuses, write } = two();
  write('texkiln.json', manifest([{ input: 'a.png' }], { bad: { onlyLevel: 9 }, good: {} }));
  expect(await statuses()).toEqual(['failed', 'built']);
});

test.each(['this release', 'another'])(
  "building some leaves the others' lock and cache alone, as %s left them",
  async (program) => {
    const { report, statuses, read, write, path } = two();
    await report();
    const store = new Store(cacheFolder(path('texkiln.json')));
    const [name] = store.names('notes');
    if (program === 'another') await store.write('notes', name, { ...store.read('notes', name), program });
    const lockOf = (variant) =>
      read('texkiln.json.lock')
        .toString()
        .split('\n')
        .filter((line) => line.includes(variant));
    const [full, small] = ['full/', 'small/'].map(lockOf);
    write('a.png', png(7, 16));
    rmSync(path('full'), { recursive: true });
    expect(await report({ variants: ['small'], prune: true })).toMatchObject({
      results: [{ output: 'small/a.ktx2', status: 'built' }, { status: 'unchanged' }],
      warnings: [],
      changes: { added: [], changed: ['small/a.ktx2'], removed: [] },
    });
    expect(lockOf('full/')).toEqual(full);
    expect(lockOf('small/')).not.toEqual(small);
    expect(await statuses({ variants: ['full'] })).toEqual(['built', 'restored']);
  },
);

test('builds of two variants at once both end up in the lock', async () => {
  const { report, read } = two();
  const slow = report({ variants: ['small'] });
  await report({ variants: ['full'] });
  await slow;
  expect(Object.keys(JSON.parse(read('texkiln.json.lock').toString()).outputs)).toHaveLength(4);
});

test.each([
  [{ format: 'bc7' }, { preset: 'web' }, {}, { preset: 'web' }],
  [{}, { format: 'bc7' }, { preset: 'mobile' }, { preset: 'mobile' }],
  [{ encode: 'etc1s' }, {}, { preset: 'desktop' }, { preset: 'desktop' }],
  [{}, { encode: 'uastc' }, { format: 'bc7' }, { format: 'bc7' }],
  [{ format: 'bc7' }, { encode: 'etc1s' }, {}, { encode: 'etc1s' }],
  [{ preset: 'web' }, {}, { format: 'bc7' }, { preset: 'web', format: 'bc7' }],
  [{}, { preset: 'web', encode: 'etc1s' }, {}, { preset: 'web', encode: 'etc1s' }],
  [{ encode: 'uastc' }, {}, { format: 'rgba8unorm' }, { encode: 'uastc', format: 'rgba8unorm' }],
  [{ encode: 'uastc' }, {}, { preset: null }, { encode: 'uastc' }],
])('defaults %j, a variant %j and a job %j choose the blocks by %j', (defaults, only, own, chosen) => {
  const jobs = [{ input: 'a.png', output: 'a.ktx2', ...own }];
  const [{ job }] = parseManifest(
    'm.json',
    JSON.stringify({ version: 1, defaults, variants: { only }, jobs }),
  );
  expect(job).toEqual({ op: 'mips', container: 'ktx2', ...chosen });
});

test("a variant's preset leaves the BRDF table in half floats", async () => {
  const variants = { desktop: { preset: 'desktop' }, web: { preset: 'web-small', size: 'max:1024' } };
  const { report } = project({ 'texkiln.json': manifest([{ op: 'brdf', size: 4 }], variants) });
  const exact = { format: 'rg16float', warnings: [] };
  expect((await report()).results).toMatchObject([exact, exact]);
});

test("a variant's size that pack cannot give is said, once for the job", async () => {
  const texts = manifest([{ op: 'pack', input: '*.png' }], {
    full: { size: 'same' },
    small: { size: 'half' },
  });
  const { report } = project({ 'texkiln.json': texts, 'a.png': png(1), 'b.png': png(2) });
  const message = expect.stringMatching(
    /:\d+: the size of variant small has no effect, since pack does not resize/,
  );
  expect(await report()).toMatchObject({ ok: true, warnings: [{ code: 'no-effect', message }] });
});
