import { expect, test } from 'vitest';
import { ENTRY_KEYS } from '../../../assets/manifest/keys.ts';
import { parseManifest } from '../../../assets/manifest/parse.ts';
import { OPERATIONS } from '../../../core/job.ts';

const withJob = (lines) => `version: 1\njobs:\n  - input: a.png\n    output: a.ktx2\n    ${lines}\n`;

test.each([
  [withJob('oddsize: spd'), /^m:5: a mips job has no key "oddsize"; did you mean oddSizes\?/],
  [withJob('exlude: x'), /^m:5: .*did you mean exclude\?/],
  [withJob('levels: 99'), /^m:5: levels cannot be 99/],
  [withJob('op: mip'), /^m:5: op cannot be "mip"/],
  [withJob('input: b.png'), /^m:5: .*unique/],
  [withJob('exclude: *.png'), /^m:5: .*needs quotes/],
  [withJob('figures: {name}.json'), /^m:5: .*needs quotes/],
  [withJob('figures: a/{base}.json'), /^m:5: figures cannot hold \{base\}/],
  [
    withJob('figures: a/{variant}.json'),
    /^m:5: figures holds \{variant\}, but this job is made for no variant/,
  ],
  [
    `${withJob('variants: [wep]')}variants: { web: {} }`,
    /^m:5: there is no variant "wep"; did you mean web\?/,
  ],
  [`${withJob('')}variants:\n  web:\n    zstd: 99`, /^m:8: zstd cannot be 99/],
  [
    `${withJob('')}variants:\n  web:\n    sise: half`,
    /^m:8: variant web has no key "sise"; did you mean size\?/,
  ],
  [`${withJob('')}variants:\n  ../web: {}`, /^m:7: a variant cannot be called/],
  [`${withJob('')}variants:\n  web: half`, /^m:7: a variant has options/],
  [withJob('budget: 100'), /^m:5: budget cannot be 100: use bytes, gpuBytes or both/],
  [withJob('budget: { gpubytes: 1 }'), /^m:5: budget cannot be that: use bytes, gpuBytes or both/],
  [withJob("budget: { bytes: '1,5 MB' }"), /^m:5: budget cannot be that: use a number of bytes, or a size/],
  [withJob('budget: { bytes: -1 }'), /^m:5: budget cannot be that: use a number of bytes, or a size/],
  [withJob('constants: { 0: 1 }'), /^m:5: constants cannot hold 0: 1; without combine/],
  [withJob('constants: { 0: 0.5 }'), /^m:5: constants cannot be that: use 0 or 1/],
  [withJob('constants: { 2: 1 }\n    combine: 0.r,1.r'), /^m:5: .*from 0 to 1/],
  [withJob('constants: { 1: 1 }\n    combine: 0.r,1.r'), /^m:5: .*one glob for each/],
  [withJob('constants: { normalMap: flat }'), /^m:5: .*a mips job that has that part/],
  [withJob('figures: a\\b.json'), /^m:5: .*backslash/],
  [withJob('normalMap: n.png'), /^m:5: .*parts: \{ normalMap: PATH \}/],
  [withJob('parts: { normal: n.png }'), /^m:5: .*did you mean normalMap\?/],
  [withJob('container: raw'), /^m:4: a.ktx2 would hold container=raw/],
  [`${withJob('')}defaults:\n  zstd: 99`, /^m:7: zstd cannot be 99/],
  [`${withJob('')}default: {}`, /^m:6: .*did you mean defaults\?/],
  ['version: 1\njobs:\n  - input: a.png', /^m:3: this job has no output/],
  ['version: 1\njobs:\n  - { input: a.png, output: a.pvr }', /^m:3: a.pvr names no container/],
  ['{\n"later": 1,\n"version": 2\n}', /^m:3: version cannot be 2: .*upgrade/],
  ['// textures\n{\n"version": 1\n}', /^m:1: a comment starts with #/],
  ['version:\u00A01\njobs: []', /^m:1: .*no-break space/],
  [withJob('op: gltf'), /^m:4: this job gives a model; end output in .glb/],
  [withJob('op: gltf\n    role: data'), /^m:6: a gltf job has no key "role"/],
  [withJob('op: gltf\n    quality: { nromal: 9 }'), /^m:6: .*is no texture slot/],
  ['jobs: []', /^m:1: version is missing/],
  ['', /^m:1: a manifest has the keys/],
  ['v\0e\0r\0', /UTF-8/],
])('%j is refused with its line', (text, message) => {
  expect(() => parseManifest('m', text)).toThrow(message);
});

test('a default goes to the jobs that take it, and the output names the container', () => {
  const defaults = { depth: 'reversed', zstd: 3, output: '{name}.ktx2' };
  const jobs = [
    { input: ['*.png', '!b.png'], zstd: null, output: 'a.PNG' },
    { input: 'd.exr', op: 'hiz' },
  ];
  const entries = parseManifest(
    'm',
    JSON.stringify({ version: 1, exclude: 'wip', defaults, jobs }, null, '\t'),
  );
  expect(entries.map(({ job }) => job)).toEqual([
    { op: 'mips', container: 'png' },
    { op: 'hiz', depth: 'reversed', zstd: 3, container: 'ktx2' },
  ]);
  expect(entries[0]).toMatchObject({ input: ['*.png'], exclude: ['b.png', 'wip'] });
});

test('a default preset, and the options of its blocks, go to the jobs whose files hold blocks', () => {
  const defaults = { preset: 'web', effort: 'best' };
  const jobs = [{ output: 'a.ktx2' }, { output: 'a.png' }, { op: 'stats', output: 'a.json' }];
  const text = JSON.stringify({
    version: 1,
    defaults,
    jobs: jobs.map((job) => ({ input: 'b.png', ...job })),
  });
  expect(parseManifest('m', text).map(({ job }) => job)).toEqual([
    { op: 'mips', container: 'ktx2', ...defaults },
    { op: 'mips', container: 'png' },
    { op: 'stats' },
  ]);
});

test("no option takes the name of an entry's own key", () => {
  const options = Object.values(OPERATIONS).flatMap((operation) => Object.keys(operation.options));
  expect(options.filter((name) => name in ENTRY_KEYS)).toEqual([]);
});

test.each(['\r\n', '\r'])('lines may end in %j, and numbers may be quoted', (end) => {
  const text = withJob("levels: '2'").replace('1', "'1'").replaceAll('\n', end);
  expect(parseManifest('m', text)).toEqual(parseManifest('m', withJob('levels: 2')));
});
