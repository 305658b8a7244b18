import type { Limits } from '../../core/limits.ts';
import { readEngineConfig } from '../../server/config.ts';
import { Variables } from '../../server/variables.ts';
import { withEngine } from '../one-shot-engine.ts';
import { remoteRunner, type Runner } from '../remote.ts';

/** Verifies on the service at `server`, or else here. */
export function withRunner(
  server: string | undefined,
  use: (runner: Runner, limits: Limits) => Promise<void>,
): Promise<void> {
  if (!server?.trim()) return withEngine(({ engine, limits }) => use(engine, limits));
  return use(remoteRunner(server.trim()), readEngineConfig(new Variables(process.env)).limits);
}
