import cluster from 'node:cluster';
import type { FastifyInstance } from 'fastify';
import { shareGpuAmong } from '../../engine/internal.ts';
import type { ServerConfig } from '../config.ts';
import { runApp } from '../run-app.ts';
import type { MemberCalls, PrimaryCalls } from './calls.ts';
import { Channel } from './channel.ts';
import { borrowLedger } from './shared-ledger.ts';

/** One of a server's processes, with an engine of its own. Member 0 runs the batches of them all. */
export async function runMember(
  index: number,
  config: ServerConfig,
  signalled: Promise<string>,
): Promise<void> {
  const self = cluster.worker!;
  let app: FastifyInstance | undefined;
  const primary = new Channel<PrimaryCalls, MemberCalls>(self, {
    readMetrics: async () => app?.metrics.registry.getMetricsAsJSON() ?? [],
    addTasks: async (tasks) => app?.addTasks(tasks),
  });
  void signalled.then((signal) => primary.call('stop', signal));
  const stopped = primary.call('stopped').then((reason = 'the end of the primary process') => reason);
  shareGpuAmong(config.service.processes);
  try {
    await runApp(config, stopped, {
      ledger: borrowLedger(primary, config.service),
      readAllMetrics: async () => (await primary.call('readAllMetrics')) ?? [],
      batchQueue: index === 0 ? undefined : { add: (tasks) => primary.call('addTasks', tasks) },
      reach(stage, built) {
        app = built;
        return primary.call('reach', stage);
      },
    });
  } catch (error) {
    // A port in use fails every member, and the primary says so once.
    await primary.call('failed', (error as Error).message);
  } finally {
    self.disconnect();
  }
}
