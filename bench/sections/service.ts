// The built server under 32 clients, against sharp doing nothing but decoding the same files.

import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { Agent, request, type IncomingMessage } from 'node:http';
import { createServer, type AddressInfo } from 'node:net';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { createEngine } from '../../engine/index.ts';
import { inLanes } from '../../engine/lanes.ts';
import { wallTime, type Contest, type Scenario } from '../comparison.ts';
import { assertClose, CONTENT_NAMES, image, png, type Content } from '../images.ts';

const CLIENTS = 32;
const JOBS = 16 * availableParallelism();

/** A process of its own, since the size of the thread pool is fixed at the start. It prints its milliseconds. */
const DECODER = `
  const sharp = require('sharp');
  const file = require('node:fs').readFileSync(process.argv[1]);
  sharp.cache(false);
  const decodeAll = (left) => Promise.all(Array.from({ length: ${CLIENTS} }, async () => {
    while (left-- > 0) await sharp(file).raw().toBuffer();
  }));
  decodeAll(${CLIENTS}).then(async () => {
    const start = performance.now();
    await decodeAll(${JOBS});
    console.log(performance.now() - start);
  });
`;

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

async function untilReady(port: number): Promise<void> {
  for (let attempt = 0; attempt < 200; attempt++) {
    const ready = await fetch(`http://127.0.0.1:${port}/readyz`).then(
      ({ ok }) => ok,
      () => false,
    );
    if (ready) return;
    await setTimeout(100);
  }
  throw new Error('the server did not start');
}

async function open(content: Content): Promise<Contest> {
  const file = await png(image(content, 2048, 2048));
  const engine = await createEngine({ oneShot: true });
  const expected = (
    await engine.run({ op: 'mips', verify: true }, [file]).finally(() => engine.close())
  ).bytes();
  const folder = mkdtempSync(join(tmpdir(), 'texkiln-bench-'));
  writeFileSync(join(folder, 'in.png'), file);

  const port = await freePort();
  const env = { ...process.env, UV_THREADPOOL_SIZE: String(availableParallelism() + 2) };
  const server = spawn(process.execPath, ['dist/texkiln.cjs', 'serve', '--port', String(port)], {
    env: { ...env, TEXKILN_LOG_LEVEL: 'error' },
    stdio: 'inherit',
  });
  await untilReady(port);
  const agent = new Agent({ keepAlive: true });

  async function post(keep: boolean): Promise<void> {
    const sent = request({ host: '127.0.0.1', port, path: '/v1/mips', method: 'POST', agent }).end(file);
    const [response] = (await once(sent, 'response')) as [IncomingMessage];
    const chunks: Buffer[] = [];
    await once(
      response.on('data', (chunk: Buffer) => keep && chunks.push(chunk)),
      'end',
    );
    assert.equal(response.statusCode, 200);
    if (keep) assertClose('the file', Buffer.concat(chunks), expected);
  }
  async function postAll(jobs: number, keep: boolean): Promise<void> {
    await inLanes(Array.from({ length: jobs }), CLIENTS, () => post(keep));
  }
  const decodeAll = async (): Promise<number> =>
    Number(
      (await promisify(execFile)(process.execPath, ['-e', DECODER, join(folder, 'in.png')], { env })).stdout,
    );

  return {
    method: `wall time of ${JOBS} jobs from ${CLIENTS} clients on loopback, which share the ${availableParallelism()} cores`,
    baselines: ['sharp decode'],
    contenders: [
      {
        name: 'service',
        check: () => postAll(CLIENTS, true),
        sample: () => wallTime(() => postAll(JOBS, false)),
      },
      { name: 'sharp decode', check: async () => assert.ok((await decodeAll()) > 0), sample: decodeAll },
    ],
    async close() {
      agent.destroy();
      server.kill();
      await once(server, 'exit');
      rmSync(folder, { recursive: true });
    },
  };
}

export const scenarios: Scenario[] = CONTENT_NAMES.map((content) => ({
  name: `service/2048x2048/${content}`,
  open: () => open(content),
}));
