import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

let collect: (() => void) | undefined;

function findCollector(): () => void {
  try {
    setFlagsFromString('--expose-gc');
    return runInNewContext('gc') as () => void;
  } catch {
    // Deno takes no flags once it runs.
    return () => undefined;
  }
}

/** V8 frees a finished job's buffers only after the next job has made its own, which doubles the peak. */
export function collectGarbage(): void {
  (collect ??= findCollector())();
}
