// Where a command's or a server's time went: to its event loops, or to the other threads.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export interface Usage {
  wallMs: number;
  /** Of all threads. */
  cpuMs: number;
  /** The time that event loops did not wait, summed. On a crowded machine it includes their wait for a core. */
  loopMs: number;
}

const PRELOAD = fileURLToPath(new URL('usage-at-exit.cjs', import.meta.url));

/** Runs the built command, and leaves it to the caller to judge how it ended. */
export async function runTexkiln(args: string[]): Promise<{ stdout: string; stderr: string; usage: Usage }> {
  const start = performance.now();
  const child = spawn(process.execPath, ['--require', PRELOAD, 'dist/texkiln.cjs', ...args], {
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const outputs = Promise.all(child.stdio.slice(1).map((stream) => text(stream as Readable)));
  await once(child, 'exit');
  const wallMs = performance.now() - start;
  const [stdout, stderr, reported] = await outputs;
  return { stdout, stderr, usage: { ...(JSON.parse(reported) as Usage), wallMs } };
}

/** Of the round with the median time. Whichever share is near 100 % is what limits the rate. */
export function usageNotes(rounds: Usage[], jobs: number, loops = 1): string[] {
  if (rounds.length === 0) return [];
  const { wallMs, cpuMs, loopMs } = rounds.toSorted((a, b) => a.wallMs - b.wallMs)[(rounds.length - 1) >> 1];
  const line = (what: string, ms: number, count: number): string =>
    `${what}: ${(ms / jobs).toFixed(1)} ms a file, which keeps ${count} busy for ${Math.round((100 * ms) / (count * wallMs))} % of the time`;
  return [line('cores', cpuMs, availableParallelism()), line('event loops', loopMs, loops)];
}
