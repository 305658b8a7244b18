import cluster from 'node:cluster';
import { pino } from 'pino';
import { TexkilnError } from '../core/errors.ts';
import { openNameless } from '../routes/spool.ts';
import type { ServerConfig } from './config.ts';
import { CHILD_VARIABLE } from './processes/calls.ts';

async function checkSpoolFolder(folder: string): Promise<void> {
  try {
    await (await openNameless(folder)).close();
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const message = `cannot keep uploads in ${folder} (${code}); set TEXKILN_SPOOL_DIR to a writable folder`;
    throw new TexkilnError('bad-option', message, { cause });
  }
}

/** The handlers stay, since `npm start` passes on a Ctrl-C that the terminal has already delivered. */
export function stopSignal(): Promise<string> {
  return new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
}

/** Runs the service until SIGINT or SIGTERM. The primary of several processes loads neither fastify nor the engine. */
export async function serve(config: ServerConfig): Promise<void> {
  const stopped = stopSignal();
  const child = process.env[CHILD_VARIABLE];
  if (child && cluster.isWorker)
    return (await import('./processes/child.ts')).runChild(Number(child), config, stopped);

  await checkSpoolFolder(config.service.spoolFolder);
  const logger = pino({ level: config.logLevel });
  for (const warning of config.warnings) logger.warn(warning);
  // A process of another program's cluster cannot start one of its own.
  if (config.service.processes === 1 || cluster.isWorker)
    return (await import('./run-app.ts')).runApp(config, stopped);
  return (await import('./processes/primary.ts')).runChildren(config, stopped);
}
