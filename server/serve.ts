import { setTimeout as sleep } from 'node:timers/promises';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { pino } from 'pino';
import { TexkilnError } from '../core/errors.ts';
import { createEngine } from '../engine/index.ts';
import { openNameless } from '../routes/spool.ts';
import { buildApp } from './app.ts';
import { misspeltBatchVariables, readBatchSettings } from './batch-config.ts';
import type { ServerConfig } from './config.ts';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;
const IDLE_SWEEP_MS = 50;

/** No header and no query, since either may hold a key. */
function describeRequest({ method, url, ip }: FastifyRequest): object {
  return { method, path: url.split('?')[0], remoteAddress: ip };
}

async function checkSpoolFolder(folder: string): Promise<void> {
  try {
    await (await openNameless(folder)).close();
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const message = `cannot keep uploads in ${folder} (${code}); set TEXKILN_SPOOL_DIR to a writable folder`;
    throw new TexkilnError('bad-option', message, { cause });
  }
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

/** The handlers stay, since `npm start` passes on a Ctrl-C that the terminal has already delivered. */
function stopSignal(): Promise<string> {
  return new Promise((resolve) => {
    for (const signal of STOP_SIGNALS) process.on(signal, resolve);
  });
}

/** Lets running requests finish, up to a deadline. Dropping a connection cancels its job. */
async function drain(app: FastifyInstance, config: ServerConfig): Promise<void> {
  await sleep(config.shutdownDelaySeconds * 1000);
  const cutOff = (): void => {
    app.server.close();
    app.server.closeAllConnections();
  };
  const deadline = setTimeout(cutOff, config.shutdownSeconds * 1000);
  // The port stays open meanwhile, so that probes and metrics are answered.
  await app.admission.close();
  // Node closes only the keep-alive connections that are idle when it is asked to.
  const sweep = setInterval(() => app.server.closeIdleConnections(), IDLE_SWEEP_MS);
  await app.close();
  clearInterval(sweep);
  clearTimeout(deadline);
}

/** Runs the service until SIGINT or SIGTERM. */
export async function serve(config: ServerConfig): Promise<void> {
  const { limits, threads, service } = config;
  const batches = readBatchSettings(process.env);
  await checkSpoolFolder(service.spoolFolder);
  const logger = pino({ level: config.logLevel, serializers: { req: describeRequest } });
  for (const warning of [...config.warnings, ...misspeltBatchVariables(process.env)]) logger.warn(warning);
  const stopped = stopSignal();
  const engine = await createEngine({ limits, threads });
  try {
    // Opens the GPU now, so that the first job does not wait for it.
    const { version, backends } = await engine.capabilities();
    const app = await buildApp({ engine, limits, logger, batches, ...service });
    await listen(app, config);
    logger.info({ version, backends, limits, ...service, apiKeys: service.apiKeys.length }, 'ready');
    const signal = await stopped;
    app.admission.state = 'leaving';
    logger.info({ signal }, 'shutting down');
    await drain(app, config);
  } finally {
    await engine.close();
  }
}
