// Takes every target to its outcome, several at a time.

import { availableParallelism } from 'node:os';
import { mapConcurrently } from '../../engine/runtime/index.ts';
import { failureOf, type Failure } from '../failure.ts';
import { reuseTarget, type Context, type Group, type Made } from './reuse-target.ts';
import type { Target } from '../targets/target.ts';

interface Failed {
  status: 'failed';
  error: Failure;
}

interface Subject {
  inputs: string[];
  /** The files that a model names. */
  resources?: string[];
  output: string;
  variant?: string;
}

export type Outcome = Subject & (Made | Failed);

export interface Progress {
  start(total: number): void;
  advance(outcome: Outcome): void;
}

/** A file in flight spends part of its time waiting for the disk or a thread. The budget bounds the memory. */
const FILES_A_CORE = 2;
/** A server's work does not depend on our cores. This many keep a large one busy, and leave room in its queue. */
const FILES_ON_A_SERVER = 16;

function byFiles(targets: Target[]): Set<Target>[] {
  const groups = new Map<string, Set<Target>>();
  for (const target of targets) {
    const files = JSON.stringify([target.job.op === 'gltf', target.inputs, target.parts]);
    groups.set(files, (groups.get(files) ?? new Set<Target>()).add(target));
  }
  return [...groups.values()];
}

function groupOf(
  context: Context,
  targets: Set<Target>,
  finish: (target: Target, ending: Made | Failed) => void,
): Group {
  async function failed(error: unknown): Promise<Failed> {
    // A failure to open the engine or to reach the server is the whole build's.
    await Promise.all([context.engine.throwIfBroken(), context.serverReached]);
    return { status: 'failed', error: failureOf(error) };
  }
  return {
    targets,
    async attempt(work) {
      for (const target of targets) {
        const ending = target.error
          ? { status: 'failed' as const, error: target.error }
          : await work(target).catch(failed);
        if (!ending) continue;
        targets.delete(target);
        finish(target, ending);
      }
    },
  };
}

async function run(context: Context, group: Group): Promise<void> {
  if (group.targets.size === 0) return;
  try {
    // Imported late, since they load the engine.
    const { runGroup } = await import('./run-group.ts');
    const [{ job }] = group.targets;
    if (job.op === 'gltf')
      await runGroup(context, (await import('./model-maker.ts')).modelMaker(context), group);
    else await runGroup(context, (await import('./texture-maker.ts')).textureMaker(context), group);
  } catch (error) {
    await group.attempt(() => Promise.reject(error));
  }
}

/**
 * Costly targets wait until enough of them are known to repay opening a GPU, or until all are known. Only those that
 * wait are read twice.
 */
export async function makeTargets(
  context: Context,
  targets: Target[],
  progress?: Progress,
): Promise<Outcome[]> {
  const outcomes = new Map<Target, Outcome>();
  function finish(target: Target, ending: Made | Failed): void {
    const { inputs, output, entry } = target;
    const resources = context.resources.get(inputs[0]);
    outcomes.set(target, { inputs, resources, output, variant: entry.variant, ...ending });
    progress?.advance(outcomes.get(target)!);
  }
  const groups = byFiles(targets).map((members) => groupOf(context, members, finish));
  const atOnce = Math.max(FILES_A_CORE * availableParallelism(), context.server ? FILES_ON_A_SERVER : 0);
  progress?.start(targets.length);
  const waiting: Group[] = [];
  await mapConcurrently(groups, atOnce, async (group) => {
    await group.attempt((target) => reuseTarget(context, target));
    await run(context, group);
    if (group.targets.size > 0) waiting.push(group);
    // Now, since at the end they would run beside idle cores.
    while (context.gpuChoice.settled && waiting.length > 0) await run(context, waiting.pop()!);
  });
  context.gpuChoice.settled = true;
  await mapConcurrently(waiting, atOnce, (group) => run(context, group));
  return targets.map((target) => outcomes.get(target)!);
}
