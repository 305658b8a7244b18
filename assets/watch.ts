// Watching by polling: change events are lost on container mounts and network drives, and when editors rename.

import { dirname, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { stampAt } from './file-state.ts';
import { readManifestText } from './manifest/manifest.ts';
import { parseManifest } from './manifest/parse.ts';
import { readBy, listTargets } from './targets.ts';

const SHORTEST_PAUSE_MS = 200;
/** Keeps the polling of a large tree to a tenth of a core. */
const PAUSE_A_LOOK = 9;

/** Text that changes whenever a build would read something else. */
function look(manifest: string): string {
  try {
    const text = readManifestText(manifest);
    const paths = listTargets(manifest, parseManifest(manifest, text)).targets.flatMap(readBy);
    return JSON.stringify([text, paths, paths.map((path) => stampAt(resolve(dirname(manifest), path)))]);
  } catch (error) {
    return String(error);
  }
}

/** Yields at once, and then after each change, once the files have stopped changing. */
export async function* changes(manifest: string): AsyncGenerator<void> {
  // Taken before each build, so that an edit during it is a change.
  let built = look(manifest);
  let previous = built;
  let pause = SHORTEST_PAUSE_MS;
  yield;
  for (;;) {
    await setTimeout(pause);
    const start = performance.now();
    const current = look(manifest);
    pause = Math.max(SHORTEST_PAUSE_MS, PAUSE_A_LOOK * (performance.now() - start));
    if (current === previous && current !== built) {
      built = current;
      yield;
    }
    previous = current;
  }
}
