// Watching by polling: change events are lost on container mounts and network drives, and when editors rename.

import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { BuildReport } from './build.ts';
import { stampAt } from './file-state.ts';
import { readManifestText } from './manifest/manifest.ts';
import { parseManifest } from './manifest/parse.ts';
import { listTargets } from './targets/list.ts';
import { besideOutput, readBy, type Target, writtenBy } from './targets/target.ts';

const SHORTEST_PAUSE_MS = 200;
/** Keeps the polling of a large tree to a tenth of a core. */
const PAUSE_A_LOOK = 9;

/** `state` changes whenever a build would read something else. */
function look(manifest: string, resources: string[]): { state: string; targets: Target[] } {
  try {
    const text = readManifestText(manifest);
    const { targets } = listTargets(manifest, parseManifest(manifest, text));
    const paths = [...targets.flatMap(readBy), ...resources];
    const stamps = paths.map((path) => stampAt(resolve(dirname(manifest), path)));
    return { state: JSON.stringify([text, paths, stamps]), targets };
  } catch (error) {
    return { state: String(error), targets: [] };
  }
}

/** Waits until `read` gives something other than `built`, and the same twice in a row. */
async function settledChange(built: string, read: () => string): Promise<void> {
  let previous = built;
  let pause = SHORTEST_PAUSE_MS;
  for (;;) {
    await setTimeout(pause);
    const start = performance.now();
    const current = read();
    pause = Math.max(SHORTEST_PAUSE_MS, PAUSE_A_LOOK * (performance.now() - start));
    if (current === previous && current !== built) return;
    previous = current;
  }
}

/** Builds at once, and again whenever the manifest or an input has changed, or an output has gone. */
export async function watch(manifest: string, build: () => Promise<BuildReport | undefined>): Promise<never> {
  // Only a build finds the files that models name. It is run again when they are others, since it took no stamps of those.
  let resources: string[] = [];
  for (;;) {
    // Taken before the build, so that an edit during it is a change.
    const { state, targets } = look(manifest, resources);
    const results = (await build())?.results ?? [];
    resources = results.flatMap((result) => result.resources ?? []);
    const made = new Map(
      results.flatMap((result) => (result.status === 'failed' ? [] : [[result.output, result] as const])),
    );
    const outputs = targets
      .filter(({ output }) => made.has(output))
      .flatMap((target) => [
        ...writtenBy(target),
        ...(made.get(target.output)!.sideFiles ?? []).map((name) => besideOutput(target, name)),
      ]);
    const gone = (): string[] => outputs.filter((path) => !existsSync(resolve(dirname(manifest), path)));
    await settledChange(state, () => look(manifest, resources).state + gone().join());
  }
}
