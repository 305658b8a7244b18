import { once } from 'node:events';
import { cpSync, mkdirSync, rmSync, watch } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { manifest, png, project } from '../assets/project.ts';
import { shelf } from '../assets/models.ts';
import { corpusFiles, hasCorpus } from '../support/corpus.ts';

const VALUES = [1, 2, 3, 4, 5, 6];

function batch() {
  const files = VALUES.map((value) => [`${value}.png`, png(value, 512)]);
  return project({ 'texkiln.json': manifest({ input: '*.png' }), ...Object.fromEntries(files) });
}

async function counts({ run }, flags = '') {
  const { status, stdout, stderr } = await run(`build --json ${flags}`);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout).counts;
}

function expectComplete({ reds, list }) {
  expect(VALUES.flatMap((value) => reds(`out/${value}.ktx2`))).toEqual(VALUES);
  expect(list().filter((name) => name.endsWith('.tmp'))).toEqual([]);
}

test.skipIf(!hasCorpus)('the corpus builds to valid files, once', async () => {
  const space = project({});
  const corpus = dirname(dirname(corpusFiles('hdr')[0]));
  for (const name of ['pbr', 'foliage', 'hdr'])
    cpSync(join(corpus, name), space.path(`art/${name}`), { recursive: true });
  await space.run('init art');
  const { built } = await counts(space);
  const outputs = space.list().filter((name) => name.endsWith('.ktx2'));
  expect(outputs).toHaveLength(space.list().filter((name) => /^art.*\.(png|jpg|hdr)$/.test(name)).length);
  for (const name of outputs) expect(space.ktx2(name).levels.length).toBeGreaterThan(1);

  const stamps = () => space.stamps().filter((stamp) => stamp.startsWith('build'));
  const before = stamps();
  expect(await counts(space)).toMatchObject({ unchanged: built });
  expect(stamps()).toEqual(before);
  space.write('texkiln.yaml', space.read('texkiln.yaml').toString().replace('rgb9e5ufloat', 'rg11b10ufloat'));
  expect(await counts(space)).toMatchObject({ built: 2, unchanged: built - 2 });
});

test('builds that run at once, one of them pruning, all succeed', async () => {
  const space = batch();
  await Promise.all([counts(space), counts(space), counts(space, '--prune')]);
  expectComplete(space);
  rmSync(space.path('out'), { recursive: true });
  await counts(space);
  expectComplete(space);
});

test.each([1, 8, 20])(
  'a build killed at change %i to its outputs leaves whole files, and the next finishes',
  async (moment) => {
    const space = batch();
    mkdirSync(space.path('out'));
    const child = space.start('build');
    let changes = 0;
    const watcher = watch(space.path('out'), () => ++changes === moment && child.kill('SIGKILL'));
    await once(child, 'close');
    watcher.close();
    expect(changes).toBeGreaterThanOrEqual(moment);
    for (const value of VALUES.filter((value) => space.list().includes(join('out', `${value}.ktx2`))))
      expect(space.reds(`out/${value}.ktx2`)).toEqual([value]);
    await counts(space);
    expectComplete(space);
  },
);

test('watch follows edits, new files and deleted outputs, and outlives a broken manifest', async () => {
  const { start, write, reds, path } = project({
    'texkiln.json': manifest({ input: '**/*.png' }),
    'a.png': png(1),
  });
  const child = start('build --watch --json');
  const reports = createInterface(child.stdout)[Symbol.asyncIterator]();
  const next = async () => JSON.parse((await reports.next()).value).counts;
  expect(await next()).toMatchObject({ built: 1 });
  write('a.png', png(2));
  expect(await next()).toMatchObject({ built: 1 });
  expect(reds('out/a.ktx2')).toEqual([2]);
  write('new/b.png', png(3));
  expect(await next()).toMatchObject({ built: 1, unchanged: 1 });
  rmSync(path('out/a.ktx2'));
  expect(await next()).toMatchObject({ restored: 1, unchanged: 1 });
  expect(reds('out/a.ktx2')).toEqual([2]);
  write('texkiln.json', manifest({ input: '**/*.png', level: 1 }));
  expect(String(await once(child.stderr, 'data'))).toContain('did you mean levels?');
  write('texkiln.json', manifest({ input: '**/*.png', levels: 1 }));
  expect(await next()).toMatchObject({ built: 2 });
});

test('watch follows the files that a model names', async () => {
  const job = { op: 'gltf', input: 'models/a.gltf', output: 'out/a.glb' };
  const { start, write } = project({ 'texkiln.json': manifest(job), ...(await shelf()) });
  const reports = createInterface(start('build --watch --json').stdout)[Symbol.asyncIterator]();
  const next = async () => JSON.parse((await reports.next()).value).results[0].status;
  expect([await next(), await next()]).toEqual(['built', 'unchanged']);
  write('models/baseColor.png', 'broken');
  expect(await next()).toBe('failed');
  write('models/baseColor.png', png(3));
  expect(await next()).toBe('built');
});
