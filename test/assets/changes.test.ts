import { cpSync, renameSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { build } from '../../assets/build.ts';
import { temporaryIn } from '../../assets/temporary-files.ts';
import { engineWith, manifest, png, project, settle } from './project.ts';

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
  const outcomes = async () =>
    (await space.report()).results.map(({ status, output }) => `${status} ${output}`);
  return { ...space, outcomes };
}

async function built() {
  const space = await unbuilt();
  await space.report();
  return space;
}

const [A, B] = ['unchanged out/a.ktx2', 'unchanged out/sub/b.ktx2'];

/** Each change, and what the next build makes of it. */
const CHANGES = {
  'an input is edited': [({ write }) => write('a.png', png(9)), ['built out/a.ktx2', B]],
  'an input is touched': [({ path }) => utimesSync(path('a.png'), 1e9, 1e9), [A, B]],
  'an input is removed': [({ path }) => rmSync(path('art/sub/b.png')), [A]],
  'an input is added': [({ write }) => write('art/sub/c.png', png(9)), [A, B, 'built out/sub/c.ktx2']],
  'a missing folder appears': [({ write }) => write('no1/c.png', png(9)), [A, 'built out/no1/c.ktx2', B]],
  'a link leads somewhere': [({ write }) => write('empty/c.png', png(9)), [A, 'built out/link/c.ktx2', B]],
  "a file has a glob's name": [({ write }) => write('odd[1]/c.png', png(9)), [A, B, 'built out/c.ktx2']],
  'a folder is swapped': [
    ({ path }) => {
      rmSync(path('art/sub'), { recursive: true });
      renameSync(path('other'), path('art/sub'));
    },
    [A, 'built out/sub/b.ktx2'],
  ],
  'an output is edited': [
    ({ write, read }) => write('out/a.ktx2', Buffer.alloc(read('out/a.ktx2').length)),
    ['built out/a.ktx2', B],
  ],
  'figures are removed': [({ path }) => rmSync(path('out/b.json')), [A, 'restored out/sub/b.ktx2']],
  'the manifest is edited': [({ write }) => write('texkiln.json', manifest(...JOBS.toReversed())), [B, A]],
  'results are lost': [
    ({ path }) => rmSync(path('.texkiln-cache/build-v1/results'), { recursive: true }),
    ['built out/a.ktx2', 'built out/sub/b.ktx2'],
  ],
};

test.each(Object.keys(CHANGES))('the next build sees that %s', async (name) => {
  const [change, expected] = CHANGES[name];
  const space = await built();
  change(space);
  expect(await space.outcomes()).toEqual(expected);
});

test.each(['an input is edited', 'an input is added', 'an output is edited', 'the manifest is edited'])(
  'the next build sees that %s during the last',
  async (name) => {
    const [change, expected] = CHANGES[name];
    const space = await unbuilt();
    const engine = engineWith();
    onTestFinished(() => engine.close());
    let done = 0;
    const progress = { start() {}, advance: () => ++done === 2 && change(space) };
    await build(space.path('texkiln.json'), {}, engine, progress);
    expect(await space.outcomes()).toEqual(expected);
  },
);

test("a build with nothing to make still mends the lock, and removes a killed build's file", async () => {
  const { outcomes, read, write, list } = await built();
  const [lock, before] = [read('texkiln.json.lock'), list()];
  write('texkiln.json.lock', '{}');
  // No system has a process of that number.
  write(temporaryIn('out/sub').replace(`-${process.pid}-`, `-${2 ** 31 - 1}-`), '');
  expect(await outcomes()).toEqual([A, B]);
  expect([read('texkiln.json.lock'), list()]).toEqual([lock, before]);
});

test('a check gives the report of a build with nothing to do', async () => {
  const { report } = await built();
  const second = await report();
  expect(second.warnings).toMatchObject([{ code: 'no-match' }]);
  expect(await report({ check: true })).toEqual({ ...second, seconds: expect.any(Number) });
});

test('a copy of a project is judged by its own files', async () => {
  const { path } = await built();
  const copy = project({});
  cpSync(path('.'), copy.path('.'), { recursive: true });
  copy.write('a.png', png(9));
  expect(await copy.statuses()).toEqual(['built', 'unchanged']);
});

test.each([
  ['a failure', { input: 'texkiln.json' }, 'failed'],
  ['a verification that cannot pass', { input: 'a.png', backend: 'reference', verify: true }, 'built'],
])('%s is tried again', async (_, job, status) => {
  const { statuses } = await unbuilt([job]);
  expect([await statuses(), await statuses()]).toEqual([[status], [status]]);
});
