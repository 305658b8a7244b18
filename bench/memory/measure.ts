// Runs one case in a process of its own, and sends back what it planned and what it took.

import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { createEngine, type Input, type JobSpec, type RunOptions } from '../../engine/index.ts';
import { collectGarbage } from '../../server/garbage.ts';
import { CASES, rgba } from './cases.ts';

export interface Measured {
  planned: number;
  /** Resident bytes above those before the job: at most, and once it has ended. */
  peak: number;
  kept: number;
}

/** Loads the code, starts the threads and compiles the shaders, which are overhead and not the job's. */
const WARM_UP_SIDE = 256;

async function settledBytes(): Promise<number> {
  for (let round = 0; round < 3; round++) {
    collectGarbage();
    await setTimeout(100);
  }
  return process.memoryUsage.rss();
}

const [name, fullSide] = process.argv.slice(2);
const { job, chainOf, scale = 1, inputs = rgba } = CASES[name];
const engine = await createEngine({ threads: 2 });

async function jobAt(side: number): Promise<[JobSpec, Input[], RunOptions]> {
  const [raw, files] = inputs(side);
  const chain = chainOf && (await engine.run({ ...chainOf, ...raw }, files)).bytes();
  return [{ ...job, ...raw }, files, { parts: chain && { chain } }];
}

async function run(request: Parameters<typeof engine.run>): Promise<void> {
  (await engine.run(...request)).release();
}

const side = Number(fullSide) * scale;
await run(await jobAt(Math.min(WARM_UP_SIDE, side / 4)));
const full = await jobAt(side);
const { memoryBytes, workingBytes } = await engine.plan(...full);
const before = await settledBytes();
// Resets the high-water mark.
writeFileSync('/proc/self/clear_refs', '5');
await run(full);
const highest = 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))![1]);
const measured: Measured = {
  planned: memoryBytes + workingBytes,
  peak: highest - before,
  kept: (await settledBytes()) - before,
};
process.send!(measured, () => process.disconnect());
await engine.close();
