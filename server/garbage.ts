// A job frees its decoded sources, and `result.release()` its result. Neither frees working images, or a picture that
// sharp decoded.

import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const IDLE_MS = 1000;

let collect: (() => void) | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

/**
 * V8 counts buffers against its heap, and would collect all of it about once a large job, for a quarter of the
 * event loop's time. This lets the heap grow fivefold in between. 64 MiB more of buffers still starts a collection.
 */
export function collectLessOften(): void {
  setFlagsFromString('--heap-growing-percent=400');
}

function findCollector(): () => void {
  try {
    setFlagsFromString('--expose-gc');
    return runInNewContext('gc') as () => void;
  } catch {
    // Deno takes no flags once it runs.
    return () => undefined;
  }
}

export function collectGarbage(): void {
  (collect ??= findCollector())();
}

/** V8 collects when something new is allocated, so an idle server would keep its last job's buffers. */
export function collectWhenIdle(): void {
  clearTimeout(timer);
  timer = setTimeout(collectGarbage, IDLE_MS);
  timer.unref();
}
