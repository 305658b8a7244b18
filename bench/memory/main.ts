// Holds each job's resident memory to its plan, and exits with 1 if one takes more. Words choose cases. It needs Linux.

import { fork } from 'node:child_process';
import { once } from 'node:events';
import { parseArgs } from 'node:util';
import { CASES } from './cases.ts';
import type { Measured } from './measure.ts';

const MIB = 2 ** 20;
/** Of a server's overhead: what its two threads' heaps and kernels may grow by. */
const ALLOWANCE = 64 * MIB;

async function measure(name: string, side: string): Promise<Measured | undefined> {
  const child = fork(new URL('measure.ts', import.meta.url), [name, side]);
  let measured: Measured | undefined;
  child.on('message', (message: Measured) => (measured = message));
  await once(child, 'close');
  return measured;
}

const { values, positionals } = parseArgs({
  options: { side: { type: 'string', default: '4096' } },
  allowPositionals: true,
});
const chosen = Object.keys(CASES).filter(
  (name) => positionals.length === 0 || positionals.some((word) => name.includes(word)),
);
console.log(`MiB at ${values.side}², with ${ALLOWANCE / MIB} allowed over the plan`);
for (const name of chosen) {
  const measured = await measure(name, values.side);
  const met = measured !== undefined && measured.peak <= measured.planned + ALLOWANCE;
  const figures = Object.entries(measured ?? {}).map(
    ([figure, bytes]) => `${figure} ${Math.round(bytes / MIB)}`,
  );
  console.log(`${met ? 'ok  ' : 'MISS'} ${name}: ${figures.join(', ') || 'failed'}`);
  if (!met) process.exitCode = 1;
}
