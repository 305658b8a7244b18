// The first process of a server that has several. It deals out connections and keeps the ledger, and runs no job.

import cluster from 'node:cluster';
import { EventEmitter, once } from 'node:events';
import type { ServerConfig } from '../config.ts';
import { createLedger } from '../ledger.ts';
import type { Readings } from '../metrics.ts';
import type { Stage } from '../run-app.ts';
import { MEMBER_VARIABLE, type MemberCalls, type PrimaryCalls } from './calls.ts';
import { Channel } from './channel.ts';
import { lendLedger } from './shared-ledger.ts';

type Member = Channel<MemberCalls, PrimaryCalls>;

async function readAllMetrics(members: Member[]): Promise<Readings[]> {
  return Promise.all(members.map(async (member) => (await member.call('readMetrics')) ?? []));
}

/** When one member ends, the others shut down: whatever restarts a server of one process restarts this one. */
export async function runMembers({ service }: ServerConfig, signalled: Promise<string>): Promise<void> {
  const ledger = createLedger(service);
  const events = new EventEmitter();
  const stopped = Promise.race([signalled, once(events, 'stop').then(([reason]) => String(reason))]);
  const members: Member[] = [];
  const arrivals: Record<Stage, Promise<unknown>[]> = { prepared: [], drained: [] };
  let failure: string | undefined;

  async function runMember(index: number): Promise<void> {
    const child = cluster.fork({ [MEMBER_VARIABLE]: index });
    const claims = lendLedger(ledger);
    const progress = new EventEmitter();
    const exit = once(child, 'exit').catch((error: Error) => [error.message]);
    for (const [stage, list] of Object.entries(arrivals))
      list.push(Promise.race([once(progress, stage), exit]));
    members.push(
      new Channel<MemberCalls, PrimaryCalls>(child, {
        ...claims,
        async reach(stage) {
          progress.emit(stage);
          await Promise.all(arrivals[stage]);
        },
        stop: (reason) => void events.emit('stop', reason),
        stopped: () => stopped,
        failed: (message) => void (failure ??= message),
        readAllMetrics: () => readAllMetrics(members),
        addTasks: (tasks) => members[0].call('addTasks', tasks),
      }),
    );
    const [code, signal] = await exit;
    if (code !== 0) failure ??= `process ${child.process.pid} of the server died (${signal ?? code})`;
    claims.releaseAll();
    events.emit('stop', 'the end of another process');
  }

  // JSON would turn a metric's NaN into null.
  cluster.setupPrimary({ serialization: 'advanced' });
  await Promise.all(Array.from({ length: service.processes }, (_, index) => runMember(index)));
  if (failure) throw new Error(failure);
}
