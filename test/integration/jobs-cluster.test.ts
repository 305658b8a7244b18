import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createServer as createTlsServer } from 'node:tls';
import { Queue } from 'bullmq';
import { expect, onTestFinished, test } from 'vitest';
import { MIPS, temporaryFolder, until } from '../jobs/client.ts';
import { useLongBatch } from '../jobs/processes.ts';
import { freePorts, kill, startRedis } from '../../fixtures/services/programs.ts';
import { useRemote } from '../jobs/remote.ts';
import { checkerPng, expectProblem } from '../routes/service.ts';

const { redis, s3, installation, startProxy } = await useRemote();
const long = useLongBatch();
const files = [['a.png', await checkerPng(8)]];

async function startCluster(env = {}) {
  const parts = installation(env);
  return { ...parts, server: await parts.startServer() };
}

async function startOwnRedis(flags = []) {
  const own = await startRedis(flags);
  onTestFinished(() => own.stop());
  return own;
}

/** Passes each connection of `server` on to the port that `target` gives at that moment. Returns its own port. */
async function relay(server, event, target) {
  server.on(event, (socket) => pipeline(socket, connect(target(socket), '127.0.0.1'), socket, () => {}));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

/** Leaves the worker stopped, with some items done and one begun. */
function freezeMidItem(worker, server, path) {
  return until(async () => {
    worker.child.kill('SIGCONT');
    await server.state(path);
    worker.child.kill('SIGSTOP');
    await server.state(path);
    const { succeeded, running } = (await server.state(path)).progress;
    expect(Math.min(succeeded, running)).toBeGreaterThan(0);
  });
}

test('duplicates make one batch, which can be cancelled and removed', async () => {
  const { server, store } = await startCluster();
  const key = { 'Idempotency-Key': 'k' };
  const [path, ...others] = await Promise.all([0, 1, 2].map(() => server.submit(MIPS, files, key)));
  expect(others).toEqual([path, path]);
  await expectProblem(await server.post({ ...MIPS, levels: 1 }, files, key), 409, 'conflict');
  expect((await (await server.delete(path)).json()).status).toBe('cancelled');
  expect((await server.delete(path)).status).toBe(204);
  await expectProblem(await server.call(path), 404, 'not-found');
  for (const folder of await store.list('files/'))
    expect(await store.has(`files/${folder}/inputs/0`)).toBe(false);
  expect(server.log.join()).not.toContain(s3.settings.credentials.secretAccessKey);
});

test('killing a worker mid-item loses nothing', async () => {
  const { server, store, startWorker } = await startCluster();
  const victim = await startWorker();
  const path = await long.submit(server);
  await freezeMidItem(victim, server, path);
  await kill(victim.child);
  const workers = await Promise.all([startWorker(), startWorker()]);
  await long.expectWhole(server, path);
  const [folder] = await store.list('files/');
  expect(await store.list(`files/${folder}/attempts/`)).toContainEqual(expect.stringMatching(/-1$/));
  for (const { child } of [server, ...workers]) expect(await kill(child, 'SIGTERM')).toBe(0);
});

test('restarting Redis loses nothing, not even a batch that came while it was down', async () => {
  const { server, startWorker } = await startCluster();
  const worker = await startWorker();
  const path = await long.submit(server);
  await freezeMidItem(worker, server, path);
  await redis.kill();
  worker.child.kill('SIGCONT');
  const meanwhile = await server.submit(MIPS, files);
  await redis.start();
  await long.expectWhole(server, path);
  expect((await server.finished(meanwhile)).status).toBe('succeeded');
});

test("a task that the first release queued runs, and a storage's faults leave no stack traces on it", async () => {
  const proxy = await startProxy();
  const { env, startServer, startWorker, store } = installation();
  // This server's own tasks go elsewhere.
  const server = await startServer({ TEXKILN_REDIS_URL: (await startOwnRedis()).url });
  const path = await server.submit(MIPS, files);
  const place = createHash('sha256')
    .update(`${env.TEXKILN_S3_BUCKET}/${env.TEXKILN_S3_PREFIX}`)
    .digest('hex');
  const queue = new Queue(`texkiln-${place.slice(0, 12)}`, {
    connection: { host: '127.0.0.1', port: redis.port },
  });
  const [folder] = await store.list('files/');
  const opts = {
    jobId: `${folder}-0`,
    attempts: 2 ** 30,
    backoff: { type: 'fixed', delay: 2000 },
    removeOnComplete: true,
  };
  await queue.add('item', { id: path.split('/').at(-1), folder, index: 0 }, opts);
  proxy.fault = () => 403;
  await startWorker({ TEXKILN_S3_ENDPOINT: proxy.url });
  const job = await until(async () => {
    const now = await queue.getJob(opts.jobId);
    expect(now.attemptsStarted).toBeGreaterThan(1);
    return now;
  });
  await queue.close();
  expect(job.stacktrace ?? []).toEqual([]);
  proxy.fault = () => undefined;
  expect((await server.finished(path)).status).toBe('succeeded');
});

test('a Redis cluster runs batches, also after the node with the queue has restarted', async () => {
  const busPorts = await freePorts(3);
  const nodes = await Promise.all(
    busPorts.map((port) =>
      startOwnRedis([
        '--cluster-enabled',
        'yes',
        '--cluster-port',
        port,
        '--cluster-announce-ip',
        '127.0.0.1',
      ]),
    ),
  );
  for (const [index, node] of nodes.entries()) {
    await node.command('cluster', 'addslotsrange', 5462 * index, Math.min(5462 * index + 5461, 16383));
    await node.command('cluster', 'meet', '127.0.0.1', nodes[0].port, busPorts[0]);
  }
  for (const node of nodes)
    await until(async () => expect(await node.command('cluster', 'info')).toContain('cluster_state:ok'));

  const { startServer, startWorker } = installation({ TEXKILN_JOB_SWEEP_SECONDS: '1' });
  const server = await startServer({ TEXKILN_REDIS_URL: nodes[0].url });
  const worker = await startWorker({ TEXKILN_REDIS_URL: nodes[1].url });
  expect((await server.finished(await server.submit(MIPS, [...files, ...files]))).status).toBe('succeeded');
  const sizes = await Promise.all(nodes.map((node) => node.command('dbsize')));
  const holders = nodes.filter((_, index) => sizes[index] > 0);
  expect(holders).toHaveLength(1);

  await holders[0].kill();
  const meanwhile = await server.submit(MIPS, files);
  await holders[0].start();
  expect((await server.finished(meanwhile)).status).toBe('succeeded');
  expect(await kill(server.child, 'SIGTERM')).toBe(0);
  await Promise.all(nodes.map((node) => node.kill()));
  expect(await kill(worker.child, 'SIGTERM')).toBe(0);
});

test('after a failover, batches follow the address to the new primary', async () => {
  const [first, second] = await Promise.all([startOwnRedis(), startOwnRedis()]);
  let primary = first;
  const port = await relay(createServer(), 'connection', () => primary.port);
  const { server, startWorker } = await startCluster({ TEXKILN_REDIS_URL: `redis://127.0.0.1:${port}` });
  await startWorker();
  await server.finished(await server.submit(MIPS, files));
  // The connections to the old primary stay open.
  primary = second;
  await first.command('replicaof', '127.0.0.1', second.port);
  expect((await server.finished(await server.submit(MIPS, files))).status).toBe('succeeded');
});

test('rediss:// names its server', async () => {
  const folder = temporaryFolder();
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(folder, name));
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost'.split(
    ' ',
  );
  execFileSync('openssl', [...request, '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const names = new Set();
  const front = createTlsServer({ key: readFileSync(key), cert: readFileSync(cert) });
  const port = await relay(
    front,
    'secureConnection',
    ({ servername }) => (names.add(servername), redis.port),
  );
  const env = { TEXKILN_REDIS_URL: `rediss://localhost:${port}`, NODE_EXTRA_CA_CERTS: cert };
  const server = await installation(env).startServer({ TEXKILN_JOB_CONCURRENCY: '1' });
  expect((await server.finished(await server.submit(MIPS, files))).status).toBe('succeeded');
  expect([...names]).toEqual(['localhost']);
});

test('a Redis that comes back empty is refilled, and one that is down delays no shutdown', async () => {
  const { server, startWorker } = await startCluster({ TEXKILN_JOB_SWEEP_SECONDS: '0.5' });
  const path = await server.submit(MIPS, files);
  await server.state(path);
  await redis.kill();
  await redis.start({ empty: true });
  const worker = await startWorker();
  expect((await server.finished(path)).status).toBe('succeeded');
  await redis.kill();
  await server.submit(MIPS, files);
  for (const { child } of [server, worker]) expect(await kill(child, 'SIGTERM')).toBe(0);
});

test('a Redis that was never up delays no shutdown', async () => {
  const [port] = await freePorts(1);
  const { server, startWorker } = await startCluster({ TEXKILN_REDIS_URL: `redis://127.0.0.1:${port}` });
  await server.submit(MIPS, files);
  for (const { child } of [server, await startWorker()]) expect(await kill(child, 'SIGTERM')).toBe(0);
});
