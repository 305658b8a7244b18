import { once } from 'node:events';
import type { FastifyReply } from 'fastify';
import { TexkilnError } from '../core/errors.ts';
import type { Engine } from '../engine/index.ts';
import { checkDeadline, likelySeconds, shareOfBudget, type Estimate } from '../engine/internal.ts';
import type { Release } from '../engine/runtime/index.ts';
import type { RequestScope } from '../routes/context.ts';
import { Spool, SPOOL_BUFFER_BYTES } from '../routes/spool.ts';
import type { Capacity, Reservation } from './capacity.ts';
import type { ServiceSettings } from './config.ts';
import { watchDownload, whenOver } from './download.ts';
import type { Metrics } from './metrics.ts';
import type { Queue, QueueSlot } from './queue.ts';

const LARGE_UPLOAD_BYTES = 4 << 20;
/** A job over either is large. The bytes are those of a 1600² RGBA8 chain, and the time that of 1024² in BC7. */
const LARGE_JOB = { bytes: 16 << 20, cpuSeconds: 0.5 };

export interface ServerContext {
  engine: Engine;
  settings: ServiceSettings;
  queue: Queue;
  capacity: Capacity;
  metrics: Metrics;
}

function uploadTimeout(fault: string): TexkilnError {
  return new TexkilnError('timeout', `${fault}; send it again`, { data: { status: 408 } });
}

/** Owns all that one request holds: a slot in the queue, a spool, a worker and memory. */
export class AdmittedRequest implements RequestScope {
  readonly #reply: FastifyReply;
  readonly #context: ServerContext;
  readonly #slot: QueueSlot;
  readonly #spool: Spool;
  /** Fires when the client leaves or a deadline passes. */
  readonly #cancel = new AbortController();
  readonly #over: Promise<void>;
  #reservation: Reservation | undefined;
  #background: Promise<unknown> | undefined;
  #download: Promise<void> | undefined;
  #waitedSeconds = 0;

  constructor(reply: FastifyReply, slot: QueueSlot, context: ServerContext) {
    const { capacity, settings } = context;
    this.#reply = reply;
    this.#context = context;
    this.#slot = slot;
    this.#spool = new Spool(settings.spoolFolder, capacity.checkFits.bind(capacity, 'the upload'));
    this.#over = whenOver(reply).then(() => {
      if (!reply.raw.writableFinished) this.#cancel.abort();
    });
  }

  async #within<Value>(
    seconds: number,
    late: () => Error,
    work: (signal: AbortSignal) => Promise<Value>,
  ): Promise<Value> {
    this.#cancel.signal.throwIfAborted();
    const timer = setTimeout(() => this.#cancel.abort(late()), seconds * 1000);
    try {
      return await work(this.#cancel.signal);
    } finally {
      clearTimeout(timer);
    }
  }

  /** Gives up on `transfer` when the request is cancelled, or when no byte moves for too long. */
  async #whileMoving<Value>(transfer: Promise<Value>): Promise<Value> {
    const { stallSeconds } = this.#context.settings;
    const { signal } = this.#cancel;
    const response = this.#reply.raw;
    const request = this.#reply.request.raw;
    const restartTimer = (): void => void response.socket?.setTimeout(stallSeconds * 1000);
    const stalled = (): void => {
      // The client has sent all of it, or more than has been taken, so the wait is ours.
      if (request.complete || request.readableLength > 0) return restartTimer();
      this.#cancel.abort(uploadTimeout(`no byte came for ${stallSeconds} s (TEXKILN_STALL_SECONDS)`));
    };
    response.on('timeout', stalled);
    request.on('resume', restartTimer);
    restartTimer();
    try {
      return await Promise.race([transfer, once(signal, 'abort').then(() => Promise.reject(signal.reason))]);
    } finally {
      request.off('resume', restartTimer);
      response.off('timeout', stalled).socket?.setTimeout(0);
    }
  }

  async receive<Body>(read: (spool: Spool) => Promise<Body>, { held = true } = {}): Promise<Body> {
    const { settings, capacity, metrics } = this.#context;
    const { headers } = this.#reply.request;
    const announced = Number(headers['content-length'] ?? 0);
    if (held) capacity.checkFits('the upload', announced);
    if (announced > LARGE_UPLOAD_BYTES || 'transfer-encoding' in headers) await this.#slot.markLarge();

    const seconds = settings.uploadSeconds;
    const late = (): Error => uploadTimeout(`the upload took over ${seconds} s (TEXKILN_UPLOAD_SECONDS)`);
    const stopClock = metrics.stageSeconds.startTimer({ stage: 'upload' });
    try {
      return await this.#within(seconds, late, () => this.#whileMoving(read(this.#spool)));
    } finally {
      stopClock();
      metrics.receivedBytes.inc(this.#spool.byteLength);
    }
  }

  async #wait<Value>(turn: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
    const { settings, queue } = this.#context;
    const { queueSeconds } = settings;
    const late = (): Error => queue.busy(`the job waited ${queueSeconds} s for room (TEXKILN_QUEUE_SECONDS)`);
    const start = performance.now();
    try {
      const left = Math.max(queueSeconds - this.#waitedSeconds, 0);
      return await this.#within(left, late, turn);
    } finally {
      this.#waitedSeconds += (performance.now() - start) / 1000;
    }
  }

  reserve(bytes: number, plan?: Estimate): Promise<Release> {
    if (plan) return this.#reserveToRun(bytes, plan);
    const { capacity } = this.#context;
    return this.#wait((signal) =>
      bytes > SPOOL_BUFFER_BYTES
        ? capacity.reserveMemory(bytes, signal)
        : capacity.planners.acquire(1, signal),
    );
  }

  async #reserveToRun(wanted: number, plan: Estimate): Promise<Release> {
    const { engine, settings, capacity, queue, metrics } = this.#context;
    const bytes = shareOfBudget(wanted, capacity.memory.size, plan);
    capacity.checkFits('the job', bytes);
    await checkDeadline(engine, plan, settings.runSeconds);
    const large = wanted > LARGE_JOB.bytes || (await likelySeconds(engine, plan)) > LARGE_JOB.cpuSeconds;
    if (large) await this.#slot.markLarge();
    this.#reservation = await this.#wait((signal) => capacity.reserve(bytes, large, signal));
    this.#slot.leave();
    queue.noteWait(this.#waitedSeconds);
    metrics.queueSeconds.observe(this.#waitedSeconds);
    return this.#reservation.releaseAll;
  }

  compute<Value>(work: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
    const seconds = this.#context.settings.runSeconds;
    const message = `the job ran for over ${seconds} s; send a smaller one, or raise TEXKILN_RUN_SECONDS`;
    const late = (): Error => new TexkilnError('timeout', message);
    return this.#within(seconds, late, work).finally(this.#reservation?.releaseWorker);
  }

  keepUploadFor(work: Promise<unknown>): void {
    this.#background = Promise.all([this.#background, work]);
  }

  async sent(): Promise<boolean> {
    this.#slot.leave();
    await (this.#download ??= watchDownload(this.#reply, this.#context, this.#over));
    return !this.#cancel.signal.aborted;
  }

  close(): void {
    this.#slot.leave();
    void Promise.resolve(this.#background).then(() => this.#spool.close());
  }
}
