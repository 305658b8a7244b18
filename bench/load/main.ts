// Puts the built server under load on loopback, prints the figures, and exits with 1 if one misses its mark.

import { fork } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism, loadavg } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { parseOptions } from '../../core/job.ts';
import { integer } from '../../core/option-types.ts';
import { makeBombs } from '../../fixtures/bombs.ts';
import { overheadBytes, readServiceSettings } from '../../server/config.ts';
import { Variables } from '../../server/variables.ts';
import { runClients, type Counts } from './clients.ts';
import { startServer, type Server } from './server.ts';
import { makeCases, type Case } from './workload.ts';

const MIB = 2 ** 20;
const BUDGET = 256 * MIB;
const OVERHEAD =
  readServiceSettings(new Variables({ ...process.env, TEXKILN_MEMORY_BUDGET: `${BUDGET}` })).processes *
  overheadBytes();
const MOST_GROWTH = 32 * MIB;
const HEALTH_MS = 100;
/** Fewer slots than clients, so that the queue does overflow. */
const QUEUE_SIZE = 48;

const RESIDENT = 'process_resident_memory_bytes';

function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}

function mib(bytes: number): string {
  return `${Math.round(bytes / MIB)} MiB`;
}

function report(met: boolean, text: string): void {
  console.log(`${met ? 'ok  ' : 'MISS'} ${text}`);
  if (!met) process.exitCode = 1;
}

function reportAnswers({ right, refused, busy, wrong }: Counts): void {
  const counts = `${right} right, ${refused} bad inputs refused, ${busy} told 429, ${wrong.length} wrong`;
  report(right > 0 && wrong.length === 0, `answers: ${counts} ${[...new Set(wrong)].join('; ')}`);
}

async function bombs(server: Server, warmUps: Case[]): Promise<void> {
  console.log('\nsmall files that claim or inflate to gigabytes');
  const post = async ({ options, body }: Pick<Case, 'options' | 'body'>): Promise<number> => {
    const target = `${server.url}/v1/mips?${new URLSearchParams(options)}`;
    const response = await fetch(target, { method: 'POST', body: body as BodyInit });
    await response.arrayBuffer();
    return response.status;
  };
  // Loading the decoders and starting a thread are not the file's doing.
  for (const item of warmUps) await post(item);
  const before = server.peakBytes();
  for (const { fileType, trick, bytes, options } of await makeBombs()) {
    const start = performance.now();
    const status = await post({ options, body: bytes });
    const ms = performance.now() - start;
    report(
      status >= 400 && status < 500 && ms < 1000,
      `${fileType}, ${trick}: ${status} in ${ms.toFixed(0)} ms`,
    );
  }
  const growth = server.peakBytes() - before;
  report(growth < BUDGET, `they raised the peak memory by ${mib(growth)}`);
}

async function overload(server: Server, cases: Case[], seconds: number): Promise<void> {
  console.log(`\n64 clients for ${seconds} s`);
  const probe = fork(new URL('probe.ts', import.meta.url), [server.url]);
  await once(probe, 'message');
  const end = performance.now() + 1000 * seconds;
  const counts = await runClients(server.url, cases, () => performance.now() < end);
  probe.send('stop');
  const [times] = (await once(probe, 'message')) as [number[]];
  reportAnswers(counts);
  const [median, p99] = [0.5, 0.99].map((share) => quantile(times, share));
  report(
    p99 < HEALTH_MS,
    `/healthz: median ${median.toFixed(1)} ms, p99 ${p99.toFixed(1)} ms (under ${HEALTH_MS})`,
  );
  for (const [name, ms] of counts.times) {
    if (ms.length > 0)
      console.log(`     ${name}: ${ms.length} jobs, median ${quantile(ms, 0.5).toFixed(0)} ms`);
  }
}

/** The first fifth of the jobs is a warm-up. The second is compared with the last. */
async function endurance(server: Server, cases: Case[], jobs: number): Promise<void> {
  console.log(`\n${jobs} jobs`);
  const fifths: Promise<number>[][] = [[], [], [], [], []];
  let sampledAt = -Infinity;
  const counts = await runClients(server.url, cases, ({ right, wrong }) => {
    if (right >= jobs || wrong.length > 0) return false;
    if (right - sampledAt >= jobs / 100) {
      sampledAt = right;
      fifths[Math.floor((5 * right) / jobs)].push(server.metric(RESIDENT));
    }
    return true;
  });
  reportAnswers(counts);
  const medians = await Promise.all(fifths.map(async (samples) => quantile(await Promise.all(samples), 0.5)));
  const growth = medians[4] - medians[1];
  report(
    growth <= MOST_GROWTH,
    `memory by fifths: ${medians.map(mib).join(', ')}; growth ${mib(growth)} (at most ${mib(MOST_GROWTH)})`,
  );
}

const { values } = parseArgs({ options: { seconds: { type: 'string' }, jobs: { type: 'string' } } });
const SETTINGS = {
  seconds: integer(0, 3600, { description: 'Length of the overload run; 0 leaves it out.' }),
  jobs: integer(0, 1e6, { description: 'Length of the endurance run; 0 leaves it out.' }),
};
const { seconds = 60, jobs = 5000 } = parseOptions('the load test', SETTINGS, values);

const cases = await makeCases();
const server = await startServer({ TEXKILN_MEMORY_BUDGET: `${BUDGET}`, TEXKILN_QUEUE_SIZE: `${QUEUE_SIZE}` });
try {
  const machine = `${availableParallelism()} cores, load average ${loadavg()[0].toFixed(1)}`;
  console.log(`${machine}; budget ${mib(BUDGET)}; at rest ${mib(await server.metric(RESIDENT))}`);
  const light = cases.filter(({ large }) => !large);
  await bombs(server, light);
  if (jobs > 0) await endurance(server, light, jobs);
  if (seconds > 0) await overload(server, cases, seconds);

  await setTimeout(1000);
  const peak = Math.max(server.peakBytes(), await server.metric(RESIDENT));
  report(peak <= BUDGET + OVERHEAD, `peak memory: ${mib(peak)} (at most ${mib(BUDGET)} + ${mib(OVERHEAD)})`);
  const gauges = ['texkiln_queue_length', 'texkiln_jobs_running', 'texkiln_memory_reserved_bytes'];
  const held = await Promise.all(gauges.map((name) => server.metric(name)));
  report(
    held.every((value) => value === 0),
    `still held: ${held[0]} slots, ${held[1]} workers, ${held[2]} bytes`,
  );
} finally {
  await server.stop();
}
