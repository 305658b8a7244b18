// The first process of a server that has several. It deals out connections and keeps the limiter, and runs no job.

import cluster from 'node:cluster';
import { EventEmitter, once } from 'node:events';
import type { ServerConfig } from '../config.ts';
import { createLimiter } from '../limiter.ts';
import type { Readings } from '../metrics.ts';
import type { Stage } from '../run-app.ts';
import { CHILD_VARIABLE, type ChildCalls, type PrimaryCalls } from './calls.ts';
import { connect, type Remote } from './channel.ts';
import { serveLimiter } from './shared-limiter.ts';

type Child = Remote<ChildCalls>;

async function readAllMetrics(children: Child[]): Promise<Readings[]> {
  return Promise.all(children.map(async (child) => (await child.readMetrics()) ?? []));
}

/** When one child ends, the others shut down: whatever restarts a server of one process restarts this one. */
export async function runChildren({ service }: ServerConfig, signalled: Promise<string>): Promise<void> {
  const limiter = createLimiter(service);
  const events = new EventEmitter();
  const stopped = Promise.race([signalled, once(events, 'stop').then(([reason]) => String(reason))]);
  const children: Child[] = [];
  const arrivals: Record<Stage, Promise<unknown>[]> = { prepared: [], drained: [] };
  let failure: string | undefined;

  async function runChild(index: number): Promise<void> {
    const child = cluster.fork({ [CHILD_VARIABLE]: index });
    const permits = serveLimiter(limiter);
    const progress = new EventEmitter();
    const exit = once(child, 'exit').catch((error: Error) => [error.message]);
    for (const [stage, list] of Object.entries(arrivals))
      list.push(Promise.race([once(progress, stage), exit]));
    children.push(
      connect<ChildCalls>(child, {
        ...permits,
        async reach(stage) {
          progress.emit(stage);
          await Promise.all(arrivals[stage]);
        },
        stop: (reason) => void events.emit('stop', reason),
        stopped: () => stopped,
        failed: (message) => void (failure ??= message),
        readAllMetrics: () => readAllMetrics(children),
        addTasks: (tasks) => children[0].addTasks(tasks),
      } satisfies PrimaryCalls),
    );
    const [code, signal] = await exit;
    if (code !== 0) failure ??= `process ${child.process.pid} of the server died (${signal ?? code})`;
    permits.releaseAll();
    events.emit('stop', 'the end of another process');
  }

  // JSON would turn a metric's NaN into null.
  cluster.setupPrimary({ serialization: 'advanced' });
  await Promise.all(Array.from({ length: service.processes }, (_, index) => runChild(index)));
  if (failure) throw new Error(failure);
}
