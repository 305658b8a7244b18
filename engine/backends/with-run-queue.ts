// A device that takes turns among many runs ends them all together, and each needs buffers of its own. Where only
// the time of all jobs matters, as in a command, they go sooner a few at a time, in order.

import { WeightedSemaphore } from '../runtime/semaphore.ts';
import type { Backend } from './backend.ts';

/** A run with more bytes of sources than this counts the same. */
const LARGE_BYTES = 16 << 20;
/** Enough that one's transfers hide behind another's kernels. The half is room for small runs. */
const LARGE_RUNS = 3.5;

export function createRunQueue(): WeightedSemaphore {
  return new WeightedSemaphore(LARGE_RUNS * LARGE_BYTES);
}

/** The same backend, whose runs wait in `queue`. */
export function withRunQueue(backend: Backend, queue: WeightedSemaphore): Backend {
  const execute: Backend['execute'] = async (wanted, sources, options) => {
    const bytes = [...sources.values()].reduce((sum, { data }) => sum + data.length, 0);
    const release = await queue.acquire(Math.min(bytes, LARGE_BYTES), options?.signal);
    return backend.execute(wanted, sources, options).finally(release);
  };
  return { name: backend.name, execute };
}
