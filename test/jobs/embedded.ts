import { cpSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { buildApp } from '../../server/app.ts';
import { readServerConfig } from '../../server/config.ts';
import { clientOf, filesIn, temporaryFolder, until } from './client.ts';

export const VERSION_1_PATH = `/v1/jobs/${'1'.repeat(32)}`;

export const statuses = ({ items }) => items.map(({ status }) => status);

/** A copy of a data folder from before records had digests. Its leases have lapsed. */
export function version1Folder() {
  const folder = temporaryFolder();
  cpSync('test/jobs/version-1', folder, { recursive: true });
  for (const file of filesIn(folder)) utimesSync(file, 0, 0);
  return folder;
}

/** With `hold`, each run of the real engine waits until it is cancelled. `plans` has each plan's input count. */
export async function startEmbedded(
  shared,
  { folder = join(temporaryFolder(), 'data'), hold, batches, limits, ...settings }: any = {},
) {
  const runs = [];
  async function run(job, inputs, options) {
    runs.push({ signal: options.signal, reserved: app.memoryBudget.used });
    if (hold?.(runs.length)) await until(() => expect(options.signal.aborted).toBe(true));
    return shared.run(job, inputs, options);
  }
  const plans = [];
  function plan(job, inputs, options) {
    plans.push(inputs.length);
    return shared.engine.plan(job, inputs, options);
  }
  const app = await buildApp({
    engine: { ...shared.engine, run, plan },
    limits: { ...DEFAULT_LIMITS, ...limits },
    batches: { ...readServerConfig({}).batches, dataFolder: folder, ...batches },
    ...settings,
  });
  const url = await app.listen({ host: '127.0.0.1', port: 0 });
  const close = () => {
    app.server.closeAllConnections();
    return app.close();
  };
  onTestFinished(close);
  return { ...clientOf(url), url, folder, runs, plans, close };
}
