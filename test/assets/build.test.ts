import { readFileSync, renameSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { cacheFolder, Store } from '../../assets/cache/store.ts';
import { digestOf } from '../../assets/digest.ts';
import { LazyEngine } from '../../assets/lazy-engine.ts';
import { ProjectFiles } from '../../assets/project-files.ts';
import { pngOf } from '../support/engine.ts';
import { engineWith, manifest, png, project, settle } from './project.ts';

const jobs = (options = {}) => manifest({ input: 'a.png', ...options }, { input: 'art/**/*.png' });
const two = (options = {}) =>
  project({ 'texkiln.json': jobs(options), 'a.png': png(1), 'art/sub/b.PNG': png(2) });
const noEngine = () => new LazyEngine(() => Promise.reject(new Error('the engine was opened')));
const storeOf = (path) => new Store(cacheFolder(path('texkiln.json')));
const codes = (report) => report.results.map(({ warnings }) => warnings.map(({ code }) => code));

describe('the cache', () => {
  test('a second build writes nothing and opens no engine; a changed option rebuilds only its file', async () => {
    const { statuses, report, stamps, reds, write, ktx2 } = two();
    await settle();
    expect(await statuses()).toEqual(['built', 'built']);
    expect([reds('out/a.ktx2'), reds('out/sub/b.ktx2')]).toEqual([[1], [2]]);
    const before = stamps();
    expect((await report({}, noEngine())).counts.unchanged).toBe(2);
    expect(stamps()).toEqual(before);
    write('texkiln.json', jobs({ levels: 2 }));
    expect(await statuses()).toEqual(['built', 'unchanged']);
    expect(ktx2('out/a.ktx2').levels).toHaveLength(2);
    write('texkiln.json', jobs({ oddSizes: 'area' }));
    expect(await statuses()).toEqual(['restored', 'unchanged']);
  });

  test.each([0, 60_000])('an edit that keeps size and date is seen, %i ms after the last', async (age) => {
    const { statuses, write, path, reds } = two();
    const save = (value) => {
      write('a.png', png(value));
      utimesSync(path('a.png'), 1e9, 1e9);
    };
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + age });
    onTestFinished(() => void vi.useRealTimers());
    save(1);
    await statuses();
    save(9);
    expect(await statuses()).toEqual(['built', 'unchanged']);
    expect(reds('out/a.ktx2')).toEqual([9]);
  });

  test('the stamp of an input that has just changed is not recorded', async () => {
    const { statuses, path } = two();
    utimesSync(path('a.png'), Date.now() / 1000 + 60, Date.now() / 1000 + 60);
    await statuses();
    const store = storeOf(path);
    expect(store.read('notes', store.names('notes')[0]).pages.digests).not.toHaveProperty(['a.png']);
  });

  test('a touched or moved input is not computed again', async () => {
    const { statuses, report, write, path } = two();
    await statuses();
    write('a.png', png(1));
    renameSync(path('art/sub/b.PNG'), path('art/c.png'));
    expect(await report()).toMatchObject({
      results: [{ status: 'unchanged' }, { status: 'restored', output: 'out/c.ktx2' }],
      warnings: [{ code: 'orphan', message: expect.stringContaining('out/sub/b.ktx2') }],
    });
  });

  test('a deleted output is restored, and one edited in place is made again', async () => {
    const { statuses, path, read, write } = two();
    await statuses();
    const good = [read('out/a.ktx2'), read('out/sub/b.ktx2')];
    rmSync(path('out/a.ktx2'));
    write('out/sub/b.ktx2', Buffer.alloc(good[1].length));
    expect(await statuses()).toEqual(['restored', 'built']);
    expect([read('out/a.ktx2'), read('out/sub/b.ktx2')]).toEqual(good);
  });

  test.each(['files', 'results', 'notes'])('damage in %s/ costs only time', async (subfolder) => {
    const { statuses, path, read, write, reds, report } = two();
    await statuses();
    rmSync(path('out'), { recursive: true });
    for (const name of storeOf(path).names(subfolder)) {
      const file = `.texkiln-cache/build-v1/${subfolder}/${name}`;
      write(file, Buffer.from(read(file).toString('latin1').replaceAll('ktx2', 'ktx3'), 'latin1'));
    }
    expect((await report()).counts[subfolder === 'notes' ? 'restored' : 'built']).toBe(2);
    expect(reds('out/a.ktx2')).toEqual([1]);
  });

  test("another release's index is not trusted, and its results are when the recipe is the same", async () => {
    const { statuses, report, path } = two();
    await statuses();
    const store = storeOf(path);
    const [name] = store.names('notes');
    await store.write('notes', name, { ...store.read('notes', name), program: 'another' });
    await expect(report({}, noEngine())).rejects.toThrow('the engine was opened');
    expect(await statuses()).toEqual(['unchanged', 'unchanged']);
  });

  test('warnings are replayed, follow the name and the role, and fail a strict job', async () => {
    const job = { input: '*.png', channels: 'R' };
    const { report, write } = project({
      'texkiln.json': manifest(job),
      'a.png': png(1),
      'a_rough.png': png(1),
    });
    const expected = [['no-effect'], ['no-effect', 'role-guessed']];
    expect(codes(await report())).toEqual(expected);
    expect(codes(await report({}, noEngine()))).toEqual(expected);
    write('texkiln.json', manifest({ input: '*.png' }));
    expect(codes(await report())).toEqual([[], ['role-guessed']]);
    write('texkiln.json', manifest({ input: '*.png', strict: true }));
    expect((await report()).results).toMatchObject([
      { status: 'unchanged' },
      { error: { code: 'strict-warning' } },
    ]);
    write('texkiln.json', manifest({ input: '*.png', role: 'color' }));
    expect(codes(await report())).toEqual([[], []]);
  });

  test('only a verified result satisfies verify', async () => {
    const { statuses, report, stamps } = two();
    await statuses();
    const outputs = () => stamps().filter((stamp) => /^out\S+ktx2/.test(stamp));
    const before = outputs();
    expect((await report({ verify: true })).results[0]).toMatchObject({
      status: 'built',
      verify: { status: 'pass' },
    });
    expect(outputs()).toEqual(before);
    expect(await statuses({ verify: true })).toEqual(['unchanged', 'unchanged']);
  });

  test('a sampled pass does not satisfy verify=full', async () => {
    const job = { op: 'envmap', input: 'sky.png', faceSize: 66, levels: 1 };
    const { report, statuses, write } = project({
      'sky.png': pngOf(
        8,
        Array.from({ length: 32 }, () => [90, 120, 200, 255]),
      ),
      'texkiln.json': manifest(job),
    });
    expect((await report({ verify: true })).results[0].verify.sampled.of).toBe(6 * 66 * 66);
    write('texkiln.json', manifest({ ...job, verify: 'full' }));
    const [full] = (await report()).results;
    expect([full.status, full.verify.status, full.verify.sampled]).toEqual(['built', 'pass', undefined]);
    expect(await statuses()).toEqual(['unchanged']);
  });

  test('prune keeps what the last build used', async () => {
    const { statuses, report, write, path } = two();
    await statuses();
    write('a.png', png(3));
    expect((await report({ prune: true })).pruned.results).toBe(1);
    expect(storeOf(path).names('files')).toHaveLength(2);
    rmSync(path('out'), { recursive: true });
    expect(await statuses()).toEqual(['restored', 'restored']);
  });

  test("prune keeps what another release's index uses, whatever else that release stored", async () => {
    const { statuses, report, write, path } = two();
    await statuses();
    const store = storeOf(path);
    const { pages } = store.read('notes', store.names('notes')[0]);
    await store.write('notes', digestOf('theirs'), { program: 'another', pages: { ...pages, searches: {} } });
    write('.texkiln-cache/build-v1/snapshots/0123abcd', 'theirs');
    write('a.png', png(3));
    expect((await report({ prune: true })).pruned.results).toBe(0);
    write('a.png', png(1));
    expect(await statuses()).toEqual(['restored', 'unchanged']);
  });

  test('a cache that cannot be written is a warning', async () => {
    const { report, path } = two();
    expect(await report({ cacheDir: path('a.png') })).toMatchObject({
      ok: true,
      warnings: [{ code: 'cache-unwritable' }],
    });
  });
});

describe('check', () => {
  const check = { check: true };

  test.each([[[]], [['.texkiln-cache']], [['.texkiln-cache', 'texkiln.json.lock']]])(
    'finds what is stale and writes nothing, without %j',
    async (lost) => {
      const { statuses, path, write, stamps } = two();
      expect(await statuses(check)).toEqual(['stale', 'stale']);
      await statuses();
      for (const name of lost) rmSync(path(name), { recursive: true });
      expect(await statuses(check)).toEqual(['unchanged', 'unchanged']);
      write('a.png', png(7));
      write('out/sub/b.ktx2', 'damaged');
      const before = stamps();
      expect(await statuses(check)).toEqual(['stale', 'stale']);
      expect(stamps()).toEqual(before);
    },
  );

  test("accepts another machine's bytes for the same inputs and recipe", async () => {
    const { statuses, read, write } = two();
    await statuses();
    const [ours, theirs] = [read('out/a.ktx2'), Buffer.from('theirs')];
    write('out/a.ktx2', theirs);
    const lock = read('texkiln.json.lock').toString();
    write('texkiln.json.lock', lock.replace(digestOf(ours), digestOf(theirs)));
    expect(await statuses(check)).toEqual(['unchanged', 'unchanged']);
  });
});

describe('targets', () => {
  test('bad files and empty globs are reported, and the rest is built, even on a tiny budget', async () => {
    const { report, reds } = project({
      'texkiln.json': manifest(
        { input: ['*.png', '*.tga', 'gone.png'] },
        { input: '*.exr' },
        { input: '*.hdr', optional: true },
      ),
      'a.png': png(1).subarray(0, 50),
      'b.png': png(2),
      'c.png': png(3),
    });
    const lazy = engineWith(1);
    onTestFinished(() => lazy.close());
    expect(await report({}, lazy)).toMatchObject({
      ok: false,
      results: [
        { error: { code: 'broken-file' } },
        { status: 'built' },
        { status: 'built' },
        { error: { code: 'file-error' } },
      ],
      warnings: [{ code: 'no-match', message: expect.stringContaining('*.tga') }],
      errors: [{ code: 'no-match', detail: expect.stringContaining('*.exr') }],
    });
    expect(reds('out/c.ktx2')).toEqual([3]);
  });

  test('layers are joined by output, in natural order', async () => {
    const { statuses, reds } = project({
      'texkiln.json': manifest({ input: 'my art (old)/*/*.png', array: true, output: '{dir}.ktx2' }),
      'my art (old)/p/10.png': png(10),
      'my art (old)/p/2.png': png(2),
      'my art (old)/q/1.png': png(1),
    });
    await statuses();
    expect([reds('p.ktx2'), reds('q.ktx2')]).toEqual([[2, 10], [1]]);
  });

  test('a JSON result is an output like any other', async () => {
    const job = { op: 'stats', input: 'a.png', output: 'a.json' };
    const { statuses, read } = project({ 'texkiln.json': manifest(job), 'a.png': png(1) });
    expect([await statuses(), await statuses()]).toEqual([['built'], ['unchanged']]);
    expect(JSON.parse(read('a.json').toString()).layers[0].texels).toBe(16);
  });

  test('a changed part rebuilds, and figures are kept up to date', async () => {
    const job = {
      input: 'a.png',
      role: 'data',
      roughness: 'g',
      parts: { normalMap: '{name}_n.png' },
      figures: 'f.json',
    };
    const { statuses, report, write, read } = project({
      'texkiln.json': manifest(job),
      'a.png': png(1),
      'a_n.png': png(200),
    });
    expect(await statuses()).toEqual(['built']);
    write('a_n.png', png(201));
    const [result] = (await report()).results;
    expect(result.status).toBe('built');
    write('f.json', 'damaged');
    expect(await statuses({ check: true })).toEqual(['stale']);
    expect(await statuses()).toEqual(['restored']);
    expect(JSON.parse(read('f.json').toString())).toEqual(result.figures);
  });

  test.each([
    [[{ input: 'a.*' }], /a.jpg and a.png would both be written to out\/a.ktx2/],
    [[{ input: 'a.png' }, { input: 'a.jpg', output: 'OUT/A.ktx2' }], /which can be one file/],
    [
      [
        { input: 'a.png', output: 'sub/a.ktx2' },
        { input: 'a.jpg', output: 'link/a.ktx2' },
      ],
      /can be one file/,
    ],
    [[{ input: 'a.png', output: 'link/b.png' }, { input: 'sub/b.png' }], /link\/b.png is an input/],
    [[{ input: 'a.png', figures: 'texkiln.json' }], /texkiln.json is an input/],
    [[{ input: '**/a.png', output: 'out/{name}.png' }], /next build would read the output out\/a.png/],
    [[{ input: 'a.*', cube: true }], /list the inputs in order/],
    [[{ input: 'a.png', output: 'out/{dir}.ktx2' }], /has no file name/],
  ])('%j is refused before any work', async (entries, message) => {
    const { report, list, path } = project({
      'texkiln.json': manifest(...entries),
      'a.png': '',
      'a.jpg': '',
      'sub/b.png': '',
    });
    symlinkSync(path('sub'), path('link'), 'junction');
    const before = list();
    await expect(report({}, noEngine())).rejects.toThrow(message);
    expect(list()).toEqual(before);
  });
});

describe('the recipes in the docs', () => {
  const pages = ['build', 'ci'].map((name) =>
    readFileSync(new URL(`../../docs/${name}.md`, import.meta.url), 'utf8'),
  );
  const [general, cubes, variants, sets, , budgets] = [
    ...pages.join().matchAll(/```yaml\n(version.*?)```/gs),
  ].map((match) => match[1]);

  test.each([
    ['variants', variants, ['props/a.png', 'ui/b.png', 'cinematics/c.png', 'sky.hdr'], 6],
    ['material sets', sets, ['trees/oak_rough.png', 'trees/oak_normal.png'], 2],
    ['budgets', budgets, ['ui/a.png'], 2],
  ])('%s', async (_, text, names, outputs) => {
    const files = Object.fromEntries(names.map((name) => [`art/${name}`, png(200)]));
    const { report } = project({ 'texkiln.json': text, ...files });
    expect(await report()).toMatchObject({ ok: true, totals: { outputs } });
  });

  test('defaults, parts and excludes', async () => {
    const names = ['wood_normal', 'wood_rough', 'trees/oak', 'wip/x'].map((name) => [
      `art/${name}.png`,
      png(200),
    ]);
    const { report, ktx2 } = project({ 'texkiln.json': general, ...Object.fromEntries(names) });
    expect((await report()).counts).toMatchObject({ built: 3, failed: 0 });
    expect(
      ['wood_rough', 'trees/oak'].map((name) => ktx2(`build/${name}.ktx2`).supercompressionScheme),
    ).toEqual([2, 0]);
  });

  test('cubes', async () => {
    const faces = ['px', 'nx', 'py', 'ny', 'pz', 'nz'].map((face, index) => [
      `skies/day/${face}.png`,
      png(index),
    ]);
    const { report, reds } = project({ 'texkiln.json': cubes, ...Object.fromEntries(faces) });
    await report();
    expect(reds('build/day.ktx2')).toEqual([0, 1, 2, 3, 4, 5]);
  });
});

test.each([
  ['cannot repay a GPU wait, and are read twice', 8, 4],
  ['repay a GPU run at once, and are read once', 1024, 2],
])('costly sources that %s', async (_, side, reads) => {
  const job = { input: '*.png', format: 'bc7', role: 'color', levels: 1 };
  const { statuses } = project({
    'texkiln.json': manifest(job),
    'a.png': png(1, side),
    'b.png': png(2, side),
  });
  const read = vi.spyOn(ProjectFiles.prototype, 'read');
  onTestFinished(() => read.mockRestore());
  expect(await statuses()).toEqual(['built', 'built']);
  expect(read).toHaveBeenCalledTimes(reads);
});
