import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const IDLE_MS = 1000;

let collect: (() => void) | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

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
