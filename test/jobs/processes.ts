import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect } from 'vitest';
import { workspace } from '../cli/built-cli.ts';
import { checkerPng } from '../routes/service.ts';
import { useEngine } from '../support/engine.ts';
import { clientOf } from './client.ts';

const SETTINGS = { HOST: '127.0.0.1', PORT: '0', TEXKILN_THREADS: '1', TEXKILN_JOB_LEASE_SECONDS: '2' };

/** Starts `texkiln serve` or `texkiln worker`, and waits until it is ready. */
export async function startProcess(command, env) {
  const child = workspace().start(command, { ...SETTINGS, ...env });
  child.stderr.pipe(process.stderr, { end: false });
  const log = [];
  const ready = new Promise((resolve) => {
    createInterface(child.stdout).on('line', (line) => {
      log.push(line);
      if (JSON.parse(line).msg === 'ready') resolve('ready');
    });
  });
  expect(await Promise.race([ready, once(child, 'exit')])).toBe('ready');
  return { child, log, ...clientOf(/listening on ([^"]+)/.exec(log.join('\n'))?.[1]) };
}

/** A batch that lasts long enough to be interrupted, with another result for each item. */
export function useLongBatch() {
  const shared = useEngine({ threads: 1, oneShot: true });
  const job = { op: 'mips', backend: 'cpu', filter: 'lanczos3', format: 'rgba16float' };
  const images = Promise.all(Array.from({ length: 24 }, (_, index) => checkerPng(200 + index)));
  return {
    async submit(server) {
      const files = (await images).map((bytes, index) => [`${index}.png`, bytes]);
      return server.submit(job, files);
    },
    async expectWhole(server, path) {
      const { items, progress } = await server.finished(path);
      expect(progress).toMatchObject({ total: 24, succeeded: 24 });
      for (const [index, image] of (await images).entries()) {
        const expected = (await shared.run(job, [image])).bytes();
        expect((await server.bytes(items[index].result.url)).equals(expected)).toBe(true);
      }
    },
  };
}
