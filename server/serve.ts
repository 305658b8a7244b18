import type { FastifyInstance } from 'fastify';
import { pino } from 'pino';
import { createEngine } from '../engine/index.ts';
import { buildApp } from './app.ts';
import type { ServerConfig } from './config.ts';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;
const IDLE_SWEEP_MS = 50;

async function listen(app: FastifyInstance, { host, port }: ServerConfig): Promise<void> {
  try {
    await app.listen({ host, port, listenTextResolver: (url) => `listening on ${url}` });
  } catch (cause) {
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

/** The handlers stay, since `npm start` passes on a Ctrl-C that the terminal has already delivered. */
function stopSignal(): Promise<string> {
  return new Promise((resolve) => {
    for (const signal of STOP_SIGNALS) process.on(signal, resolve);
  });
}

/** Lets running requests finish, up to a deadline. Dropping a connection cancels its job. */
async function drain(app: FastifyInstance, seconds: number): Promise<void> {
  // Node closes only the keep-alive connections that are idle when it is asked to.
  const sweep = setInterval(() => app.server.closeIdleConnections(), IDLE_SWEEP_MS);
  const deadline = setTimeout(() => app.server.closeAllConnections(), seconds * 1000);
  await app.close();
  clearInterval(sweep);
  clearTimeout(deadline);
}

/** Runs the service until SIGINT or SIGTERM. */
export async function serve(config: ServerConfig): Promise<void> {
  const { limits, threads } = config;
  const logger = pino({ level: config.logLevel });
  for (const warning of config.warnings) logger.warn(warning);
  const stopped = stopSignal();
  const engine = await createEngine({ limits, threads });
  try {
    // Opens the GPU now, so that the first job does not wait for it.
    const { version, backends } = await engine.capabilities();
    const app = await buildApp({ engine, limits, logger });
    await listen(app, config);
    logger.info({ version, backends, limits }, 'ready');
    logger.info({ signal: await stopped }, 'shutting down');
    await drain(app, config.shutdownSeconds);
  } finally {
    await engine.close();
  }
}
