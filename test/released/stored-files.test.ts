// What a4418a1 left on its users' disks.

import { cpSync, readFileSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { workspace } from '../cli/built-cli.ts';
import { startProcess } from '../jobs/processes.ts';
import { useEngine } from '../support/engine.ts';
import batchState from './a4418a1/batch-state.json' with { type: 'json' };
import buildReport from './a4418a1/build-report.json' with { type: 'json' };

const kiln = useEngine();
const stored = (name) => fileURLToPath(new URL(`a4418a1/${name}`, import.meta.url));

function copyOf(name) {
  const space = workspace();
  cpSync(stored(name), space.path('.'), { recursive: true });
  return space;
}

/** Its BC7 has a new recipe. */
const SUPERSEDED = 'out/stone.ktx2';
const isKept = ({ output }) => output !== SUPERSEDED;
const rebuilt = expect.objectContaining({
  output: SUPERSEDED,
  status: 'built',
  recipe: 'texkiln.mips/1+bc7/1',
});

async function build(space, flags, expectedStatus = 0) {
  const { stdout, status } = await space.run(`build --json ${flags}`);
  expect(status).toBe(expectedStatus);
  return JSON.parse(stdout);
}

function expectLockKept(space) {
  const [now, released] = [
    space.read('texkiln.yaml.lock'),
    readFileSync(stored('project/texkiln.yaml.lock')),
  ].map((bytes) => bytes.toString().split('\n'));
  expect(now).toHaveLength(released.length);
  expect(now.filter((line, at) => line !== released[at])).toEqual([expect.stringContaining(SUPERSEDED)]);
}

test('with no cache, the lock vouches for the outputs whose recipes stand', async () => {
  const { results } = await build(copyOf('project'), '--check', 1);
  // A result that had to be computed has a report.
  expect(results.map(({ status, recipe }) => [status, recipe])).toEqual(
    buildReport.results.map((result) =>
      isKept(result) ? ['unchanged', undefined] : ['stale', 'texkiln.mips/1+bc7/1'],
    ),
  );
});

test('the cache restores those outputs and their reports, and their lines of the lock stay', async () => {
  const space = copyOf('project');
  rmSync(space.path('out'), { recursive: true });
  const { results } = await build(space, '--cache-dir cache');
  expect(results).toEqual(
    buildReport.results.map((result) =>
      isKept(result) ? { ...result, status: 'restored', gpuBytes: expect.any(Number) } : rebuilt,
    ),
  );
  for (const { output } of results.filter(isKept))
    expect(space.read(output), output).toEqual(readFileSync(stored(`project/${output}`)));
  expectLockKept(space);
});

test('the manifest builds the same files, and a report with every key that it had', async () => {
  const space = copyOf('project');
  for (const name of ['out', 'texkiln.yaml.lock']) rmSync(space.path(name), { recursive: true });
  const results = buildReport.results.map((result) =>
    isKept(result) ? { ...result, timings: expect.any(Object) } : rebuilt,
  );
  const anyRelease = { texkiln: expect.any(String), seconds: expect.any(Number) };
  const report = await build(space, '');
  expect(report).toMatchObject({ ...buildReport, ...anyRelease, results });
  const [now, released] = [report, buildReport].map(({ results }) =>
    results.find((result) => !isKept(result)),
  );
  expect(now.options).toMatchObject(released.options);
  expect(Object.keys(now)).toEqual(expect.arrayContaining(Object.keys(released)));
  expect(Object.keys(now.figures)).toEqual(Object.keys(released.figures));
  expectLockKept(space);
});

test('a KTX2 file opens, and can be updated', async () => {
  const [chain, image] = ['out/wood.ktx2', 'art/wood.png'].map((name) =>
    readFileSync(stored(`project/${name}`)),
  );
  expect(await kiln.engine.verify({}, [image], { parts: { candidate: chain } })).toMatchObject({
    status: 'pass',
  });
  const updated = await kiln.run({ op: 'update', container: 'raw' }, [image], { parts: { chain } });
  expect(updated.bytes()).toEqual((await kiln.run({ op: 'mips', container: 'raw' }, [image])).bytes());
});

test('a batch shows the same state, and gives its result', async () => {
  const env = { TEXKILN_DATA_DIR: copyOf('data').path('.') };
  const server = await startProcess('serve', env);
  expect(await server.state(`/v1/jobs/${batchState.id}`)).toMatchObject(batchState);
  const made = await kiln.run({ op: 'mips' }, [readFileSync(stored('project/art/wood.png'))]);
  expect(await server.bytes(batchState.items[0].result.url)).toEqual(Buffer.from(made.bytes()));
});

test('a suite report is a baseline, and no case has changed since', async () => {
  const space = workspace({ 'baseline.json': readFileSync(stored('suite-report.json')) });
  const flags = '--quick --backend cpu --filter rgba8unorm,67x45 --baseline baseline.json --strict --json';
  const { stdout, status } = await space.run(`verify --suite ${flags}`);
  expect(JSON.parse(stdout).baseline).toMatchObject({ compared: 10, bytesChanged: [], onlyInBaseline: 0 });
  expect(status).toBe(0);
});
