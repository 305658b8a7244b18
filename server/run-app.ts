// The life of a process that serves: from opening its engine to the last answer.

import { setTimeout as sleep } from 'node:timers/promises';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { pino } from 'pino';
import { buildApp, type Shared } from './app.ts';
import type { ServerConfig } from './config.ts';
import { openEngine } from './open-engine.ts';

const IDLE_SWEEP_MS = 50;

/** Processes open their port together, and close it together. */
export type Stage = 'prepared' | 'drained';

interface ChildOptions extends Shared {
  /** Waits for the server's other processes to get this far. */
  reach?: (stage: Stage, app: FastifyInstance) => Promise<void>;
}

/** No header and no query, since either may hold a key. */
function describeRequest({ method, url, ip }: FastifyRequest): object {
  return { method, path: url.split('?')[0], remoteAddress: ip };
}

async function listen(app: FastifyInstance, { host, port }: ServerConfig): Promise<void> {
  try {
    await app.listen({ host, port, listenTextResolver: (url) => `listening on ${url}` });
  } catch (cause) {
    // Batches are running already, and must stop before the engine does.
    await app.close();
    const { code = '', message } = cause as NodeJS.ErrnoException;
    const reason = {
      EADDRINUSE: 'the port is in use; stop the other program, or choose another with PORT or --port',
      EACCES: 'the port needs privileges; choose one above 1023 with PORT or --port',
    }[code];
    throw new Error(`cannot listen on ${host}:${port}: ${reason ?? `${message}; check HOST or --host`}`, {
      cause,
    });
  }
}

/** Lets running requests finish, up to a deadline. Dropping a connection cancels its job. */
async function drain(
  app: FastifyInstance,
  config: ServerConfig,
  reach: ChildOptions['reach'],
): Promise<void> {
  await sleep(config.shutdownDelaySeconds * 1000);
  const cutOff = (): void => {
    app.server.close();
    app.server.closeAllConnections();
  };
  const deadline = setTimeout(cutOff, config.shutdownSeconds * 1000);
  // The port stays open meanwhile, so that probes and metrics are answered.
  await app.admission.close();
  await reach?.('drained', app);
  // Node closes only the keep-alive connections that are idle when it is asked to.
  const sweep = setInterval(() => app.server.closeIdleConnections(), IDLE_SWEEP_MS);
  await app.close();
  clearInterval(sweep);
  clearTimeout(deadline);
}

/** Serves until `stopped` gives a reason, such as the name of a signal. */
export async function runApp(
  config: ServerConfig,
  stopped: Promise<string>,
  { reach, ...shared }: ChildOptions = {},
): Promise<void> {
  const { limits, threads, service, batches } = config;
  const logger = pino({ level: config.logLevel, serializers: { req: describeRequest } });
  const engine = await openEngine({ limits, threads });
  try {
    // Opens the GPU now, so that the first job does not wait for it.
    const { version, backends } = await engine.capabilities();
    const app = await buildApp({ engine, limits, logger, batches, shared, ...service });
    await reach?.('prepared', app);
    await listen(app, config);
    logger.info({ version, backends, limits, ...service, apiKeys: service.apiKeys.length }, 'ready');
    const signal = await stopped;
    app.admission.state = 'leaving';
    logger.info({ signal }, 'shutting down');
    await drain(app, config, reach);
  } finally {
    await engine.close();
  }
}
