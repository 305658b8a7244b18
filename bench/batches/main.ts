// Times the acceptance of costly batches, and then takes one of 4,096 files through storage that is slow, and then
// down for a minute. It runs on loopback, and exits with 1 if a figure misses its mark.

import { loadavg } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BatchPage, BatchState } from '../../client/index.ts';
import { createEngine } from '../../engine/index.ts';
import { mapConcurrently } from '../../engine/runtime/index.ts';
import { startRedis, startSeaweedFs } from '../../fixtures/services/programs.ts';
import { startStorageProxy } from '../../fixtures/services/storage-proxy.ts';
import { png, image } from '../images.ts';
import { startServer, type Server } from '../load/server.ts';

const FILES = 4096;
const DELAY_MS = 30;
const OUTAGE_SECONDS = 60;
const MOST_SECONDS = { accept: 10, health: 0.5, finish: 1800 };
const MOST_REDIS_GROWTH = 1 << 20;
const JOB = { op: 'mips', backend: 'cpu' } as const;

const [redis, s3] = await Promise.all([startRedis(), startSeaweedFs()]);
const proxy = await startStorageProxy(s3.settings.endpoint);
proxy.delayMs = DELAY_MS;
const settings = {
  ...s3.env,
  TEXKILN_S3_ENDPOINT: proxy.url,
  TEXKILN_REDIS_URL: redis.url,
  TEXKILN_PROCESSES: '1',
};

function report(met: boolean, text: string): void {
  console.log(`${met ? 'ok  ' : 'MISS'} ${text}`);
  if (!met) process.exitCode = 1;
}

const secondsSince = (start: number): number => Math.round((performance.now() - start) / 10) / 100;
const get = async <Body>(url: string): Promise<Body> => (await fetch(url)).json() as Promise<Body>;

async function redisBytes(): Promise<number> {
  return Number(/used_memory:(\d+)/.exec(String(await redis.command('info', 'memory')))?.[1]);
}

async function submit(
  server: Server,
  spec: unknown,
  files: Buffer[],
): Promise<{ response: Response; seconds: number; health: number }> {
  const form = new FormData();
  form.append('spec', JSON.stringify(spec));
  for (const bytes of files) form.append('image', new Blob([new Uint8Array(bytes)]), 'a.png');
  // Encoded first, so that the client's own work is not timed.
  const encoded = new Response(form);
  const init = { method: 'POST', headers: encoded.headers, body: await encoded.arrayBuffer() };
  const start = performance.now();
  const answer = fetch(`${server.url}/v1/jobs`, init);
  let response: Response | undefined;
  let health = 0;
  while (!(response = await Promise.race([answer, sleep(20, undefined)]))) {
    const asked = performance.now();
    await get(`${server.url}/healthz`);
    health = Math.max(health, secondsSince(asked));
  }
  return { response, seconds: secondsSince(start), health };
}

async function costlySpecs(file: Buffer): Promise<void> {
  const server = await startServer({ ...settings, TEXKILN_S3_PREFIX: 'specs', TEXKILN_JOB_CONCURRENCY: '0' });
  const items = (count: number, inputs: number, own: (index: number) => object = () => ({})): object[] =>
    Array.from({ length: count }, (_, index) => ({
      ...JOB,
      ...own(index),
      inputs: Array<number>(inputs).fill(0),
    }));
  const cases: [string, object[], number][] = [
    ['one item that lists a file 400,000 times', items(1, 400_000), 413],
    ['4,096 unnamed items', items(FILES, 1), 202],
    ['240 different jobs of 2,048 inputs', items(240, 2048, (index) => ({ maxBytes: 2 ** 30 + index })), 202],
  ];
  try {
    // The first plan loads the decoders.
    await submit(server, JOB, [file]);
    for (const [name, spec, status] of cases) {
      const { response, seconds, health } = await submit(server, spec, [file]);
      const met = response.status === status && seconds < MOST_SECONDS.accept && health < MOST_SECONDS.health;
      report(met, `${name}: ${response.status} in ${seconds} s; slowest /healthz ${health} s`);
    }
  } finally {
    await server.stop();
  }
}

async function countRight(url: string, { items }: BatchState, files: Buffer[]): Promise<number> {
  const engine = await createEngine({ threads: 1 });
  const right = await mapConcurrently(items, 16, async (item, index) => {
    if (item.status !== 'succeeded') return false;
    const bytes = Buffer.from(await (await fetch(url + item.result.url)).arrayBuffer());
    return bytes.equals((await engine.run(JOB, [files[index]])).bytes());
  }).finally(() => engine.close());
  return right.filter(Boolean).length;
}

async function throughOutage(files: Buffer[]): Promise<void> {
  const server = await startServer({ ...settings, TEXKILN_JOB_CONCURRENCY: '32' });
  const unfinished = async (): Promise<number> =>
    (await get<BatchPage>(`${server.url}/v1/jobs`)).batches[0].unfinished!;
  try {
    const start = performance.now();
    const { response, seconds, health } = await submit(server, JOB, files);
    const { status } = response;
    report(
      status === 202,
      `${FILES} files at ${DELAY_MS} ms a call: ${status} in ${seconds} s; slowest /healthz ${health} s`,
    );
    if (status !== 202) return;
    while ((await unfinished()) > 0.9 * FILES) await sleep(1000);

    const [left, before] = [await unfinished(), await redisBytes()];
    proxy.fault = () => 'reset';
    await sleep(OUTAGE_SECONDS * 1000);
    const growth = (await redisBytes()) - before;
    proxy.fault = () => undefined;
    report(
      growth < MOST_REDIS_GROWTH,
      `down for ${OUTAGE_SECONDS} s with ${left} items left: Redis grew by ${growth} bytes`,
    );

    while ((await unfinished()) > 0 && secondsSince(start) < MOST_SECONDS.finish) await sleep(5000);
    const total = secondsSince(start);
    proxy.delayMs = 0;
    const right = await countRight(
      server.url,
      await get(server.url + response.headers.get('location')!),
      files,
    );
    report(right === FILES, `ended after ${total} s: ${right} results have the library's bytes`);
  } finally {
    await server.stop();
  }
}

try {
  const sizes = Array.from({ length: FILES }, (_, index) => [1 + (index % 64), 1 + (index >> 6)]);
  const files = await mapConcurrently(sizes, 4, ([width, height]) => png(image('photo', width, height)));
  await costlySpecs(files[0]);
  await throughOutage(files);
  console.log(`load average ${loadavg()[1].toFixed(1)}`);
} finally {
  proxy.stop();
  await Promise.all([redis.stop(), s3.stop()]);
}
