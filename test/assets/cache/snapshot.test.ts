import { cpSync, readdirSync, renameSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { build } from '../../../assets/build.ts';
import { idleReport } from '../../../assets/cache/snapshot.ts';
import { temporaryIn } from '../../../assets/temporary-files.ts';
import { builtFile } from '../../../engine/runtime/built-file.ts';
import { manifest, png, project, settle, workshopWith } from '../project.ts';

const JOBS = [
  { input: ['*.png', 'no[1]/*.png'], channels: 'R' },
  { input: 'art/**/*.png', figures: 'out/{name}.json', op: 'pack' },
  { input: 'odd[1]/c.png', optional: true },
];

async function unbuilt(jobs = JOBS) {
  const space = project({
    'texkiln.json': `\uFEFF${manifest(...jobs)}`,
    'a.png': png(1),
    'art/sub/b.png': png(2),
    'odd[1]/.keep': '',
    'other/b.png': png(3),
  });
  symlinkSync('../empty', space.path('art/link'));
  await settle();
  const idle = (options = {}, program = builtFile('program.cjs')) =>
    idleReport(program, space.path('texkiln.json'), options);
  return { ...space, idle };
}

async function built() {
  const space = await unbuilt();
  await space.report();
  expect(space.idle()).toBeDefined();
  return space;
}

const timeless = (report) => JSON.stringify({ ...report, seconds: 0 });

test('the first build leaves the report that the second gives', async () => {
  const { idle, report, write } = await built();
  const first = idle();
  expect(first.warnings).toMatchObject([{ code: 'no-match' }]);
  expect(timeless(first)).toBe(timeless(await report()));
  expect(timeless(first)).toBe(timeless(await report({ check: true })));

  write('texkiln.json', manifest(JOBS[0]));
  expect((await report({ prune: true })).warnings.map(({ code }) => code)).toContain('orphan');
  expect(timeless(idle())).toBe(timeless(await report()));
});

const CHANGES = {
  'an input is edited': ({ write }) => write('a.png', png(9)),
  'an input is touched': ({ path }) => utimesSync(path('a.png'), 1e9, 1e9),
  'an input is removed': ({ path }) => rmSync(path('art/sub/b.png')),
  'an input is added': ({ write }) => write('art/sub/c.png', png(9)),
  'a missing folder appears': ({ write }) => write('no1/c.png', png(9)),
  'a link leads somewhere': ({ write }) => write('empty/c.png', png(9)),
  "a file has a glob's name": ({ write }) => write('odd[1]/c.png', png(9)),
  'a folder is swapped': ({ path }) => {
    rmSync(path('art/sub'), { recursive: true });
    renameSync(path('other'), path('art/sub'));
  },
  'an output is edited': ({ write, read }) => write('out/a.ktx2', Buffer.alloc(read('out/a.ktx2').length)),
  'figures are removed': ({ path }) => rmSync(path('out/b.json')),
  'the manifest is edited': ({ write }) => write('texkiln.json', manifest(...JOBS.toReversed())),
  'the lock is edited': ({ write }) => write('texkiln.json.lock', '{}'),
  'results are lost': ({ path }) => rmSync(path('.texkiln-cache/build-v1/results'), { recursive: true }),
  'a killed build left a file': ({ write }) => write(temporaryIn('out/sub'), ''),
  'the snapshot is damaged': ({ path, read, write }) => {
    const folder = '.texkiln-cache/build-v1/snapshots';
    const file = `${folder}/${readdirSync(path(folder))[0]}`;
    write(file, read(file).toString().replace('"ok":true', '"ok":1234'));
  },
};

test.each(Object.keys(CHANGES))('it does not hold once %s', async (change) => {
  const space = await built();
  CHANGES[change](space);
  expect(space.idle()).toBeUndefined();
});

test('it is for one program, one project and one cache', async () => {
  const { idle, path } = await built();
  expect(idle({}, builtFile('index.js'))).toBeUndefined();
  expect(idle({ cacheDir: path('elsewhere') })).toBeUndefined();
  const copy = project({});
  cpSync(path('.'), copy.path('.'), { recursive: true });
  expect(idleReport(builtFile('program.cjs'), copy.path('texkiln.json'), {})).toBeUndefined();
});

test('it satisfies verify only when every result has passed', async () => {
  const { idle, report } = await built();
  expect(idle({ verify: true })).toBeUndefined();
  await report({ verify: true });
  await settle();
  const second = await report({ verify: true });
  expect(timeless(idle({ verify: true }))).toBe(timeless(second));
});

describe('none is left', () => {
  test.each([
    'an input is edited',
    'an input is added',
    'an output is edited',
    'the manifest is edited',
    'a killed build left a file',
  ])('if %s during the build', async (change) => {
    const space = await unbuilt();
    const workshop = workshopWith();
    let done = 0;
    const progress = { start() {}, advance: () => ++done === 2 && CHANGES[change](space) };
    await build(space.path('texkiln.json'), {}, workshop, progress).finally(() => workshop.close());
    expect(done).toBe(2);
    expect(space.idle()).toBeUndefined();
  });

  test.each([
    ['a failure', { input: ['a.png', 'texkiln.json'] }],
    ['a verification that cannot pass', { input: 'a.png', backend: 'reference', verify: true }],
  ])('after %s', async (_, job) => {
    const { idle, report } = await unbuilt([job]);
    await report();
    expect(idle()).toBeUndefined();
  });

  test('while an edit could leave a stamp as it is', async () => {
    const { idle, report, path } = await unbuilt();
    utimesSync(path('a.png'), Date.now() / 1000 + 60, Date.now() / 1000 + 60);
    await report();
    expect(idle()).toBeUndefined();
  });
});
