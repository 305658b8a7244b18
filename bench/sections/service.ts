// The built server under 32 clients, against sharp doing nothing but decoding the same files.

import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { createHash } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Image } from '../../core/texture.ts';
import { createEngine } from '../../engine/index.ts';
import { readServerConfig } from '../../server/config.ts';
import { mosaic, OPAQUE_CROPS } from '../blocks/mosaic.ts';
import { wallTime, type Contest, type Scenario } from '../comparison.ts';
import { CONTENT_NAMES, image, png } from '../images.ts';
import { startServer } from '../load/server.ts';
import type { Answer, Order } from '../service-client.ts';
import { SHARP_DECODE, sharpDecode } from '../sharp-decode.ts';
import { type Usage, usageNotes } from '../usage.ts';

const CLIENTS = 32;
const CLIENT_PROCESSES = Math.ceil(availableParallelism() / 4);
const JOBS = 16 * availableParallelism();

type Options = Record<string, string>;

function startClients(
  url: string,
  path: string,
  options: Options,
): { post(order: Order): Promise<Answer>; stop(): void } {
  const query = String(new URLSearchParams(options));
  const answers = new EventEmitter().setMaxListeners(0);
  const children = Array.from({ length: CLIENT_PROCESSES }, () =>
    fork(new URL('../service-client.ts', import.meta.url), [new URL(url).port, path, query])
      .on('message', (answer: Answer) => answers.emit(String(answer.client), answer))
      .on('exit', (code) => code && answers.emit('error', new Error('a client failed'))),
  );
  return {
    async post(order) {
      children[order.client % children.length].send(order);
      const [answer] = (await once(answers, String(order.client))) as [Answer];
      return answer;
    },
    stop: () => children.forEach((child) => child.kill()),
  };
}

/** Every answer must have the bytes that the library gives with `reference` added to the options. */
async function open(source: Image, options: Options, reference: object): Promise<Contest> {
  const file = await png(source);
  const engine = await createEngine({ oneShot: true });
  const expected = (
    await engine.run({ op: 'mips', ...options, ...reference }, [file]).finally(() => engine.close())
  ).bytes();
  const expectedDigest = createHash('sha256').update(expected).digest('hex');
  const folder = mkdtempSync(join(tmpdir(), 'texkiln-bench-'));
  const path = join(folder, 'in.png');
  writeFileSync(path, file);
  const server = await startServer({});
  const clients = startClients(server.url, path, options);

  async function postAll(jobs: number, hashed: boolean): Promise<void> {
    let left = jobs;
    const keepSending = async (client: number): Promise<void> => {
      while (left-- > 0) {
        const { status, byteLength, digest } = await clients.post({ client, hashed });
        assert.deepEqual([status, byteLength], [200, expected.length]);
        if (hashed) assert.equal(digest, expectedDigest);
      }
    };
    await Promise.all(Array.from({ length: CLIENTS }, (_, client) => keepSending(client)));
  }

  const rounds: Usage[] = [];
  const { processes } = readServerConfig({ ...process.env, HOST: '127.0.0.1' }).service;
  const totals = (): Promise<number[]> =>
    Promise.all(
      ['process_cpu_seconds_total', 'texkiln_event_loop_busy_seconds_total'].map((name) =>
        server.metric(name),
      ),
    );
  async function sample(): Promise<number> {
    const before = await totals();
    const wallMs = await wallTime(() => postAll(JOBS, false));
    const [cpuMs, loopMs] = (await totals()).map((seconds, index) => 1000 * (seconds - before[index]));
    rounds.push({ wallMs, cpuMs, loopMs });
    return wallMs;
  }

  return {
    method:
      `wall time of ${JOBS} jobs from ${CLIENTS} clients on loopback, which read every byte into one buffer ` +
      `and share the ${availableParallelism()} cores; at most 3 rounds`,
    baselines: [SHARP_DECODE],
    maxRounds: 3,
    contenders: [
      { name: 'service', check: () => postAll(2 * CLIENTS, true), sample },
      sharpDecode(path, JOBS),
    ],
    notes: (rows) => [
      ...rows.map(({ name, medianMs }) => `${name}: ${((1000 * JOBS) / medianMs).toFixed(1)} a second`),
      ...usageNotes(rounds, JOBS, processes),
    ],
    async close() {
      clients.stop();
      await server.stop();
      rmSync(folder, { recursive: true });
    },
  };
}

export const scenarios: Scenario[] = [
  ...CONTENT_NAMES.map((content) => ({
    name: `service/2048x2048/${content}`,
    open: () => open(image(content, 2048, 2048), {}, { verify: true }),
  })),
  {
    name: 'service/2048x2048/verified',
    open: () => open(image('photo', 2048, 2048), { verify: 'true' }, {}),
  },
  {
    name: 'service/2048x2048/bc7',
    async open() {
      const { image: source, content } = await mosaic(OPAQUE_CROPS, 2048);
      const contest = await open(source, { format: 'bc7-rgba-unorm-srgb' }, { backend: 'cpu' });
      return { ...contest, method: `${contest.method}; ${content}` };
    },
  },
];
