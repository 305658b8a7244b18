import { setImmediate } from 'node:timers/promises';

let last = Promise.resolve();

/**
 * Waits for a turn of the event loop that no other caller has. With `setImmediate` alone all jobs in flight would
 * go on in one turn, and a health probe would wait for the sum of them.
 */
export function nextTurn(): Promise<void> {
  return (last = last.then(() => setImmediate()));
}
