import { nextTick } from 'node:process';
import { setImmediate } from 'node:timers/promises';

/** About what one job's transfers to and from a GPU take of a turn. With much less, the other stages would fall behind. */
const TURN_MS = 5;

const waiting: (() => void)[] = [];

async function serveInOrder(): Promise<void> {
  while (waiting.length > 0) {
    await setImmediate();
    const end = performance.now() + TURN_MS;
    for (let count = waiting.length; count > 0; count--) {
      waiting[0]();
      // A tick comes after all microtasks, so the caller has then run as far as it can.
      await new Promise((resolve) => nextTick(resolve));
      waiting.shift();
      if (performance.now() >= end) break;
    }
  }
}

/**
 * Waits for a later turn of the event loop, in which the callers together get a few milliseconds. With `setImmediate`
 * alone all jobs in flight would go on in one turn, and a health probe would wait for the sum of them.
 */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    if (waiting.push(resolve) === 1) void serveInOrder();
  });
}
