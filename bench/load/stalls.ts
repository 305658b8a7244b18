// One costly job at a time: how long small jobs take beside it, and how soon it stops when its client leaves.
// Exits with 1 if a figure misses its mark. Words choose jobs.

import { setTimeout } from 'node:timers/promises';
import { photoLike } from '../../fixtures/content.ts';
import { startServer } from './server.ts';

const MARK_MS = 2000;
const BESIDE_MS = 3000;
const POLL_MS = 100;
/** Of one core, which answering /metrics stays under. */
const IDLE_SHARE = 0.2;

const COSTLY: [request: string, width: number, height?: number, layers?: number][] = [
  ['convolve?kernel=gaussian:16', 4096],
  ['convolve?kernel=gaussian:127&strategy=direct', 4096],
  ['convolve?kernel=box:1023', 2048],
  ['convolve?backend=gpu&kernel=gaussian:16', 4096],
  ['atlas?tileSize=1024', 2048, 1024, 4],
  ['envmap?kind=specular&faceSize=512&samples=8192', 1024, 512],
  ['tiles?backend=gpu', 4096],
  ['mips?backend=gpu&filter=lanczos3', 4096],
  ['mips?backend=gpu&filter=lanczos3', 128, 128, 512],
  ['mips?backend=gpu&format=bc1', 4096],
  ['stats?backend=gpu', 4096],
  ['stats?bins=512', 4, 4, 2048],
  ['mips?backend=cpu&format=bc7&effort=best', 4096],
  ['mips?format=astc-4x4-unorm-srgb', 2048],
  ['mips?format=astc-12x12&effort=best', 4096],
  ['mips?encode=uastc&quality=60', 2048],
  ['mips?encode=etc1s', 4096],
  ['mips?zstd=22', 4096],
  ['mips?backend=cpu&bleed=true&alphaCutoff=0.5&verify=true', 4096],
  ['convolve?backend=reference&kernel=gaussian:16', 2048],
];
const SMALL = ['mips?', 'mips?backend=gpu', 'mips?zstd=3&alphaCutoff=0.5&verify=true'];

const server = await startServer({ TEXKILN_PROCESSES: '1' });

async function post(
  request: string,
  [width, height = width, layers = 1]: (number | undefined)[],
  signal?: AbortSignal,
): Promise<void> {
  const raw = `rawFormat=rgba8unorm&rawWidth=${width}&rawHeight=${height}&rawLayers=${layers}`;
  const body = photoLike(width!, height! * layers) as BodyInit;
  const response = await fetch(`${server.url}/v1/${request}&${raw}`, { method: 'POST', body, signal });
  if (!response.ok) throw new Error(await response.text());
  await response.arrayBuffer();
}

async function slowestSmallJob(ms: number): Promise<number> {
  let slowest = 0;
  for (const end = performance.now() + ms; performance.now() < end; await setTimeout(POLL_MS)) {
    for (const request of SMALL) {
      const start = performance.now();
      await post(request, [64]);
      slowest = Math.max(slowest, performance.now() - start);
    }
  }
  return slowest;
}

/** Until no job runs, and no thread of a software adapter does either. */
async function msUntilIdle(): Promise<number> {
  const start = performance.now();
  // Its answer comes after all that the device still had to do.
  await post('mips?backend=gpu', [64]);
  for (;;) {
    const [at, before] = [performance.now(), await server.metric('process_cpu_seconds_total')];
    const running = await server.metric('texkiln_jobs_running');
    await setTimeout(2 * POLL_MS);
    const busyMs = 1000 * ((await server.metric('process_cpu_seconds_total')) - before);
    if (running === 0 && busyMs < IDLE_SHARE * (performance.now() - at)) return at - start;
  }
}

async function measure(request: string, size: (number | undefined)[]): Promise<string> {
  const client = new AbortController();
  let outcome: string | undefined;
  const costly = post(request, size, client.signal).then(
    () => (outcome = 'it had finished'),
    (error: Error) => (outcome = client.signal.aborted ? undefined : error.message),
  );
  // oxlint-disable-next-line no-unmodified-loop-condition
  while (outcome === undefined && (await server.metric('texkiln_jobs_running')) === 0)
    await setTimeout(POLL_MS);
  const beside = await slowestSmallJob(BESIDE_MS);
  client.abort();
  const stop = await msUntilIdle();
  await costly;
  const met = Math.max(beside, stop) < MARK_MS && [undefined, 'it had finished'].includes(outcome);
  if (!met) process.exitCode = 1;
  const figures = `64² in ${beside.toFixed(0)} ms at most; ${outcome ?? `idle after ${stop.toFixed(0)} ms`}`;
  return `${met ? 'ok  ' : 'MISS'} ${request} of ${size.join('×')}: ${figures}`;
}

try {
  const words = process.argv.slice(2);
  await slowestSmallJob(1);
  for (const [request, ...size] of COSTLY) {
    if (words.length === 0 || words.some((word) => request.includes(word)))
      console.log(await measure(request, size));
  }
} finally {
  await server.stop();
}
