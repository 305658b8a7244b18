import { performance } from 'node:perf_hooks';
import type { FastifyInstance } from 'fastify';
import {
  AggregatorRegistry,
  collectDefaultMetrics,
  Counter,
  Gauge,
  Histogram,
  Registry,
  type Aggregator,
} from 'prom-client';
import type { Report } from '../core/report.ts';
import type { Engine } from '../engine/index.ts';
import type { Ending } from '../jobs/records.ts';
import { codeOf } from '../routes/problems.ts';
import type { Capacity } from './capacity.ts';
import type { Queue } from './queue.ts';

const SECONDS = [0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300];

/** The values of one process. */
export type Readings = Awaited<ReturnType<Registry['getMetricsAsJSON']>>;

/** No label holds a client's text, so the number of series is bounded. */
export class Metrics {
  readonly registry = new Registry();
  readonly requests = this.#counter('requests_total', 'Answers.', ['route', 'status']);
  readonly errors = this.#counter('errors_total', 'Requests that failed.', ['code']);
  readonly jobs = this.#counter('jobs_total', 'Results made.', ['op', 'backend']);
  readonly receivedBytes = this.#counter('received_bytes_total', 'Bytes of uploaded files.');
  readonly sentBytes = this.#counter('sent_bytes_total', 'Bytes of answers that were sent whole.');
  readonly cacheLookups = this.#counter('result_cache_total', 'Results by whether the cache had them.', [
    'status',
  ]);
  readonly #items = this.#counter('batch_items_total', 'Items of batches that ended here.', ['status']);
  readonly #verdicts = this.#counter('verifications_total', "The oracle's verdicts.", ['source', 'status']);
  readonly #failures = this.#counter('verify_failures_total', 'Own results that the oracle did not confirm.');
  readonly requestSeconds = this.#histogram('request_seconds', 'From the headers to the last byte.', [
    'route',
  ]);
  readonly queueSeconds = this.#histogram('queue_seconds', 'Waiting for a worker and for memory.');
  readonly stageSeconds = this.#histogram('stage_seconds', 'Time in each stage of a job.', ['stage']);

  constructor(engine: Engine, queue: Queue, capacity: Capacity) {
    // They need Node's own performance hooks.
    if (!process.versions.deno) {
      collectDefaultMetrics({ register: this.registry });
      const busySeconds = (): number => performance.eventLoopUtilization().active / 1000;
      this.#total('event_loop_busy_seconds_total', 'Time that event loops did not wait.', busySeconds);
    }
    this.#gauge('queue_length', 'Requests that are uploading or waiting.', () => queue.length);
    this.#gauge('queue_size', 'The most that may be.', () => queue.size, 'first');
    this.#gauge('jobs_running', 'Jobs that hold a worker.', () => capacity.running);
    this.#gauge('memory_reserved_bytes', 'Memory reserved for jobs.', () => capacity.memory.used);
    this.#gauge('memory_budget_bytes', 'The most that may be.', () => capacity.memory.size, 'first');
    this.#gauge('gpu_open', '1 while a device is open.', () => Number(engine.health().gpu === 'open'), 'min');
    this.#total('gpu_faults_total', 'Devices lost or out of memory.', () => engine.health().gpuFaults);
    this.#total('retries_total', 'Jobs run again after a fault.', () => engine.health().retries);
  }

  #counter(name: string, help: string, labelNames: string[] = []): Counter {
    return new Counter({ name: `texkiln_${name}`, help, labelNames, registers: [this.registry] });
  }

  #histogram(name: string, help: string, labelNames: string[] = []): Histogram {
    return new Histogram({
      name: `texkiln_${name}`,
      help,
      labelNames,
      buckets: SECONDS,
      registers: [this.registry],
    });
  }

  /** `aggregator` joins the values of several processes. */
  #gauge(name: string, help: string, read: () => number, aggregator: Aggregator = 'sum'): Gauge {
    return new Gauge({
      name: `texkiln_${name}`,
      help,
      aggregator,
      registers: [this.registry],
      collect(): void {
        this.set(read());
      },
    });
  }

  /** A count that is kept elsewhere. */
  #total(name: string, help: string, read: () => number): Counter {
    return new Counter({
      name: `texkiln_${name}`,
      help,
      registers: [this.registry],
      collect(): void {
        this.reset();
        this.inc(read());
      },
    });
  }

  /** A candidate is someone else's file, so its failure is no fault of this server. */
  countVerdict(source: 'request' | 'candidate' | 'sample', status: string): void {
    this.#verdicts.inc({ source, status });
    if (source !== 'candidate' && (status === 'fail' || status === 'differs')) this.#failures.inc();
  }

  countJob({ op, backend, timings, verify }: Report): void {
    this.jobs.inc({ op, backend });
    for (const [stage, ms] of Object.entries(timings)) this.stageSeconds.observe({ stage }, ms / 1000);
    if (verify) this.countVerdict('request', verify.status);
  }

  countItem(ending: Ending): void {
    this.#items.inc({ status: ending.status });
    if (ending.status === 'succeeded') this.countJob(ending.report);
    if (ending.status === 'failed' && ending.error.code === 'oracle-mismatch')
      this.countVerdict('request', 'fail');
  }
}

export function serveMetrics(
  app: FastifyInstance,
  metrics: Metrics,
  readAll?: () => Promise<Readings[]>,
): void {
  app.addHook('onResponse', async (request, reply) => {
    const route = request.routeOptions.url ?? 'unknown';
    metrics.requests.inc({ route, status: reply.statusCode });
    metrics.requestSeconds.observe({ route }, reply.elapsedTime / 1000);
    const cached = reply.getHeader('Texkiln-Cache');
    if (cached) metrics.cacheLookups.inc({ status: String(cached) });
    if (request.method !== 'HEAD') metrics.sentBytes.inc(Number(reply.getHeader('Content-Length') ?? 0));
  });
  app.addHook('onError', async (request, _reply, error) => {
    const code = request.raw.socket.destroyed ? 'client-left' : codeOf(error);
    metrics.errors.inc({ code });
    if (code === 'oracle-mismatch') metrics.countVerdict('request', 'fail');
  });
  app.get('/metrics', { logLevel: 'warn' }, async (_request, reply) => {
    const registry = readAll ? AggregatorRegistry.aggregate(await readAll()) : metrics.registry;
    return reply.type(registry.contentType).send(await registry.metrics());
  });
}
