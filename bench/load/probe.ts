// Times /healthz from a process of its own, so that the clients' work is not counted. Any message stops it.

import { setTimeout } from 'node:timers/promises';

const PAUSE_MS = 50;

async function probe(): Promise<number> {
  const start = performance.now();
  const response = await fetch(`${process.argv[2]}/healthz`);
  await response.arrayBuffer();
  return response.ok ? performance.now() - start : Number.MAX_VALUE;
}

const stop = new AbortController();
process.once('message', () => stop.abort());
// The first call loads fetch.
await probe();
process.send!('ready');
const times: number[] = [];
while (!stop.signal.aborted) {
  times.push(await probe());
  await setTimeout(PAUSE_MS);
}
process.send!(times, () => process.exit());
