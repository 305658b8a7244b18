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

async function build(space, flags) {
  const { stdout, status } = await space.run(`build --json ${flags}`);
  expect(status).toBe(0);
  return JSON.parse(stdout);
}

test('the lock vouches for the outputs, with no cache', async () => {
  const { results } = await build(copyOf('project'), '--check');
  // A result that had to be computed would have a report.
  expect(results.map(({ status, recipe }) => [status, recipe])).toEqual(
    buildReport.results.map(() => ['unchanged', undefined]),
  );
});

test('the cache restores the outputs and their reports, and the lock stays as it is', async () => {
  const space = copyOf('project');
  rmSync(space.path('out'), { recursive: true });
  const { results } = await build(space, '--cache-dir cache');
  expect(results).toEqual(buildReport.results.map((result) => ({ ...result, status: 'restored' })));
  for (const name of ['texkiln.yaml.lock', ...results.map(({ output }) => output)])
    expect(space.read(name), name).toEqual(readFileSync(stored(`project/${name}`)));
});

test('the manifest builds the same files, and a report with every key that it had', async () => {
  const space = copyOf('project');
  for (const name of ['out', 'texkiln.yaml.lock']) rmSync(space.path(name), { recursive: true });
  const results = buildReport.results.map((result) => ({ ...result, timings: expect.any(Object) }));
  const anyRelease = { texkiln: expect.any(String), seconds: expect.any(Number) };
  expect(await build(space, '')).toMatchObject({ ...buildReport, ...anyRelease, results });
  expect(space.read('texkiln.yaml.lock')).toEqual(readFileSync(stored('project/texkiln.yaml.lock')));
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
