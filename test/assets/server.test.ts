import { rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { remoteRunner } from '../../cli/remote.ts';
import { startService } from '../routes/service.ts';
import { manifest, png, project } from './project.ts';

const FILES = {
  'texkiln.json': JSON.stringify({
    version: 1,
    defaults: { output: '{variant}/{name}.ktx2' },
    variants: { plain: {}, bc: { format: 'bc7' } },
    jobs: [
      { input: 'art/*.png', channels: 'R' },
      {
        input: 'probes/*/p.png',
        op: 'atlas',
        backend: 'reference',
        variants: [],
        output: 'p.ktx2',
        figures: 'p.json',
      },
    ],
  }),
  'art/a.png': png(1),
  'art/b_rough.png': png(2),
  'probes/x/p.png': png(3),
  'probes/y/p.png': png(4),
};

async function serve(settings = {}) {
  const service = await startService({}, settings);
  onTestFinished(() => service.close());
  return { ...service, server: remoteRunner(service.url, { patient: true }) };
}

test('a build through a server has the files, warnings and lock of a local one, and shares its cache', async () => {
  const [local, remote, { server, runs }] = [project(FILES), project(FILES), await serve()];
  const [here, there] = [await local.report(), await remote.report({ server })];
  expect(here.counts.built).toBe(5);
  expect(runs).toHaveLength(5);
  expect(there.results).toEqual(here.results.map((result) => ({ ...result, timings: expect.any(Object) })));
  for (const name of [...here.results.map(({ output }) => output), 'p.json', 'texkiln.json.lock'])
    expect(remote.read(name), name).toEqual(local.read(name));

  rmSync(local.path('bc'), { recursive: true });
  local.write('art/a.png', png(9));
  expect(await local.statuses({ server })).toEqual(['built', 'unchanged', 'built', 'restored', 'unchanged']);
  expect(runs).toHaveLength(7);
});

test('it sends several jobs at a time, and waits while the server is busy', async () => {
  const { server, app } = await serve({ queueSize: 2 });
  const files = Object.fromEntries([1, 2, 3, 4].map((value) => [`${value}.png`, png(value)]));
  const { report } = project({ 'texkiln.json': manifest({ input: '*.png' }), ...files });
  const busy = async () =>
    (await app.metrics.errors.get()).values.find(({ labels }) => labels.code === 'busy');
  const release = await app.memoryBudget.acquire(app.memoryBudget.size);
  const built = report({ server });
  await expect.poll(busy, { timeout: 60_000 }).toBeDefined();
  release();
  expect((await built).counts.built).toBe(4);
});

test('a wrong key fails the build once, and only if something is to be computed', async () => {
  const { server } = await serve({ apiKeys: ['a-key-that-is-long-enough-0123456789'] });
  const { report } = project(FILES);
  await expect(report({ server })).rejects.toThrow(/needs an API key.*TEXKILN_API_KEY/);
  await report();
  expect((await report({ server })).ok).toBe(true);
});

test('a result with other options than were planned here is not kept', async () => {
  const { server } = await serve();
  const otherDefaults = { ...server, run: (job, ...rest) => server.run({ ...job, levels: 1 }, ...rest) };
  const { report, list } = project({ 'texkiln.json': manifest({ input: 'a.png' }), 'a.png': png(1) });
  expect((await report({ server: otherDefaults })).results).toMatchObject([{ error: { code: 'conflict' } }]);
  expect(list()).not.toContain('out');
});
