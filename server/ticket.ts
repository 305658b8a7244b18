import { once, setMaxListeners } from 'node:events';
import type { FastifyReply } from 'fastify';
import { TexkilnError } from '../core/errors.ts';
import type { Result } from '../engine/index.ts';
import { named } from '../engine/internal.ts';
import { freeingOf } from '../engine/runtime/index.ts';
import type { Files, Ticket, Upload } from '../routes/context.ts';
import { Spool } from '../routes/spool.ts';
import { LARGE_JOB_BYTES, type Capacity, type Room } from './capacity.ts';
import type { ServiceSettings } from './config.ts';
import { watchDownload, whenOver } from './download.ts';
import type { Metrics } from './metrics.ts';
import type { Place, Queue } from './queue.ts';

const LARGE_UPLOAD_BYTES = 4 << 20;

export interface Facilities {
  settings: ServiceSettings;
  queue: Queue;
  capacity: Capacity;
  metrics: Metrics;
}

function uploadTimeout(fault: string): TexkilnError {
  return new TexkilnError('timeout', `${fault}; send it again`, { data: { status: 408 } });
}

/** Owns all that one request holds: a place in the queue, a spool, a worker and memory. */
export class RequestTicket implements Ticket {
  readonly #reply: FastifyReply;
  readonly #facilities: Facilities;
  readonly #place: Place;
  readonly #spool: Spool;
  /** Fires when the client leaves or a deadline passes. */
  readonly #cancel = new AbortController();
  readonly #over: Promise<void>;
  #room: Room | undefined;
  #background: Promise<unknown> | undefined;
  #free: (() => void) | undefined;
  #sentWhole = false;
  #waitedSeconds = 0;

  constructor(reply: FastifyReply, place: Place, facilities: Facilities) {
    const { capacity, settings } = facilities;
    this.#reply = reply;
    this.#facilities = facilities;
    this.#place = place;
    this.#spool = new Spool(settings.spoolFolder, capacity.checkFits.bind(capacity, 'the upload'));
    // Each thread that the job uses listens.
    setMaxListeners(0, this.#cancel.signal);
    this.#over = whenOver(reply).then(() => {
      if (!reply.raw.writableFinished) this.#cancel.abort();
    });
  }

  async #within<Value>(seconds: number, late: () => Error, work: () => Promise<Value>): Promise<Value> {
    this.#cancel.signal.throwIfAborted();
    const timer = setTimeout(() => this.#cancel.abort(late()), seconds * 1000);
    try {
      return await work();
    } finally {
      clearTimeout(timer);
    }
  }

  /** Gives up on `transfer` when the request is cancelled, or when no byte moves for too long. */
  async #whileMoving<Value>(transfer: Promise<Value>): Promise<Value> {
    const { stallSeconds } = this.#facilities.settings;
    const { signal } = this.#cancel;
    const response = this.#reply.raw;
    const stalled = (): void =>
      this.#cancel.abort(uploadTimeout(`no byte came for ${stallSeconds} s (TEXKILN_STALL_SECONDS)`));
    response.on('timeout', stalled).socket?.setTimeout(stallSeconds * 1000);
    try {
      return await Promise.race([transfer, once(signal, 'abort').then(() => Promise.reject(signal.reason))]);
    } finally {
      response.off('timeout', stalled).socket?.setTimeout(0);
    }
  }

  async receive<Body>(read: (spool: Spool) => Promise<Body>, { held = true } = {}): Promise<Body> {
    const { settings, capacity, metrics } = this.#facilities;
    const { headers } = this.#reply.request;
    const announced = Number(headers['content-length'] ?? 0);
    if (held) capacity.checkFits('the upload', announced);
    if (announced > LARGE_UPLOAD_BYTES || 'transfer-encoding' in headers) await this.#place.markLarge();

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
    const { settings, queue } = this.#facilities;
    const { queueSeconds } = settings;
    const late = (): Error => queue.busy(`the job waited ${queueSeconds} s for room (TEXKILN_QUEUE_SECONDS)`);
    const start = performance.now();
    try {
      const left = Math.max(queueSeconds - this.#waitedSeconds, 0);
      return await this.#within(left, late, () => turn(this.#cancel.signal));
    } finally {
      this.#waitedSeconds += (performance.now() - start) / 1000;
    }
  }

  async inspect<Value>(upload: Upload, look: (files: Files) => Promise<Value>): Promise<Value> {
    const { capacity } = this.#facilities;
    // A header may be anywhere in its file. The room is given back before the job waits for its own.
    const release = await this.#wait((signal) =>
      upload.onDisk ? capacity.reserve(upload.byteLength, signal) : capacity.plan(signal),
    );
    try {
      return await look(await upload.load());
    } finally {
      release();
    }
  }

  async run<Value>(
    upload: Upload,
    memoryBytes: number,
    work: (files: Files, signal: AbortSignal) => Promise<Value>,
  ): Promise<Value> {
    const { settings, capacity, queue, metrics } = this.#facilities;
    const bytes = upload.byteLength + memoryBytes;
    capacity.checkFits('the job', bytes);
    if (bytes > LARGE_JOB_BYTES) await this.#place.markLarge();
    this.#room = await this.#wait((signal) => capacity.enter(bytes, signal));
    this.#place.leave();
    queue.noteWait(this.#waitedSeconds);
    metrics.queueSeconds.observe(this.#waitedSeconds);

    const seconds = settings.runSeconds;
    const message = `the job ran for over ${seconds} s; send a smaller one, or raise TEXKILN_RUN_SECONDS`;
    try {
      return await this.#within(
        seconds,
        () => new TexkilnError('timeout', message),
        async () => work(await upload.load(), this.#cancel.signal),
      );
    } finally {
      this.#room.freeWorker();
    }
  }

  freeAfterwards(result: Result, { inputs }: Files): void {
    this.#free = freeingOf([...result.chunks(), ...inputs.map((input) => named(input).bytes)]);
  }

  keepFor(work: Promise<unknown>): void {
    this.#background = work;
  }

  async sent(): Promise<void> {
    this.#place.leave();
    await watchDownload(this.#reply, this.#facilities, this.#over);
    this.#sentWhole = !this.#cancel.signal.aborted;
  }

  /** What outlives this call holds only the spool: through the ticket it would keep the result alive. */
  close(): void {
    this.#place.leave();
    this.#room?.freeAll();
    const unused = Promise.resolve(this.#background);
    void unused.then(this.#spool.close.bind(this.#spool));
    // The stream of an answer that was cut short may still read on.
    if (this.#sentWhole) void unused.then(this.#free);
  }
}
