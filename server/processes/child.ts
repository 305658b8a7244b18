import cluster from 'node:cluster';
import type { FastifyInstance } from 'fastify';
import { shareGpuAmong } from '../../engine/internal.ts';
import type { ServerConfig } from '../config.ts';
import { runApp } from '../run-app.ts';
import type { ChildCalls, PrimaryCalls } from './calls.ts';
import { connect } from './channel.ts';
import { remoteLimiter } from './shared-limiter.ts';

/** One of a server's processes, with an engine of its own. Child 0 runs the batches of them all. */
export async function runChild(
  index: number,
  config: ServerConfig,
  signalled: Promise<string>,
): Promise<void> {
  const self = cluster.worker!;
  let app: FastifyInstance | undefined;
  const primary = connect<PrimaryCalls>(self, {
    readMetrics: async () => app?.metrics.registry.getMetricsAsJSON() ?? [],
    addTasks: async (tasks) => app?.addTasks(tasks),
  } satisfies ChildCalls);
  void signalled.then((signal) => primary.stop(signal));
  const stopped = primary.stopped().then((reason = 'the end of the primary process') => reason);
  shareGpuAmong(config.service.processes);
  try {
    await runApp(config, stopped, {
      limiter: remoteLimiter(primary, config.service),
      readAllMetrics: async () => (await primary.readAllMetrics()) ?? [],
      batchQueue: index === 0 ? undefined : { add: (tasks) => primary.addTasks(tasks) },
      reach(stage, built) {
        app = built;
        return primary.reach(stage);
      },
    });
  } catch (error) {
    // A port in use fails every child, and the primary says so once.
    await primary.failed((error as Error).message);
  } finally {
    self.disconnect();
  }
}
