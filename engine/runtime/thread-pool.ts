import { Worker } from 'node:worker_threads';
import { builtFile } from './built-file.ts';
import { Interruption } from './interruption.ts';
import { transferablesIn, errorOf, type Handed, type TaskReply } from './messages.ts';
import type { Tasks } from '../backends/tasks.ts';

type Answer<Name extends keyof Tasks> = Promise<Awaited<ReturnType<Tasks[Name]>>>;

/** An idle thread collects no garbage, and WASM memory never shrinks: after a larger task it is replaced. */
const RETIRING_BYTES = 128 << 20;

/** Over thousands of tasks, V8 would grow each thread's space for new objects to 48 MiB. */
const HEAP_LIMITS = { maxYoungGenerationSizeMb: 6 };

const fromThreads = new WeakSet<object>();

/** Such memory can be handed over again, which sharp's cannot. */
export function cameFromThread({ buffer, byteLength }: Uint8Array): boolean {
  return fromThreads.has(buffer) && byteLength === buffer.byteLength;
}

function sizeOf(handed: Handed[]): number {
  return handed.reduce((sum, part) => sum + (part instanceof ArrayBuffer ? part.byteLength : 0), 0);
}

/** A worker thread that does one task at a time. It keeps the process alive only while it has one. */
export class Thread {
  alive = true;
  /** The most bytes that one task has taken and given. */
  largestTask = 0;
  // The parent's flags, such as --input-type or a loader, are not meant for this script.
  readonly #worker = new Worker(builtFile('worker.js'), { execArgv: [], resourceLimits: HEAP_LIMITS });
  #settle: ((reply: TaskReply | Interruption) => void) | undefined;

  constructor() {
    this.#worker.on('message', (reply: TaskReply) => this.#settle?.(reply));
    this.#worker.on('error', (error: Error) => this.#died(error.message));
    this.#worker.on('exit', (code) => this.#died(`exit code ${code}`));
    this.#worker.unref();
  }

  #died(reason: string): void {
    this.alive = false;
    this.#settle?.(new Interruption('internal', `a worker thread stopped (${reason}); run the job again`));
  }

  /** Ports and whole typed arrays in `args` are handed over. The arrays are empty here afterwards. */
  async call<Name extends keyof Tasks>(task: Name, args: Parameters<Tasks[Name]>): Answer<Name> {
    if (!this.alive) throw new Interruption('internal', 'a worker thread stopped; run the job again');
    const handed = transferablesIn(args);
    const given = sizeOf(handed);
    this.#worker.postMessage({ task, args }, handed);
    this.#worker.ref();
    const reply = await new Promise<TaskReply | Interruption>((resolve) => (this.#settle = resolve));
    this.#settle = undefined;
    // A thread that is being stopped must hold the process until it has, or `stop` would never settle.
    if (this.alive) this.#worker.unref();
    if (reply instanceof Interruption) throw reply;
    const received = transferablesIn(reply);
    for (const part of received) fromThreads.add(part);
    this.largestTask = Math.max(this.largestTask, given + sizeOf(received));
    if ('error' in reply) throw errorOf(reply);
    return reply.value as Awaited<Answer<Name>>;
  }

  async stop(): Promise<void> {
    this.alive = false;
    this.#worker.ref();
    await this.#worker.terminate();
  }
}

const spares: Thread[] = [];

/** Starts threads for any pool to take later. One takes as long to start as the engine takes to load. */
export function startSpareThreads(count: number): void {
  while (spares.length < count) spares.push(new Thread());
}

function newThread(): Thread {
  const spare = spares.shift();
  return spare?.alive ? spare : new Thread();
}

/** `express` is for short work that ends a job, which would otherwise wait until all later jobs had been decoded. */
type Line = 'ordinary' | 'express';

/** Up to `size` threads, started when they are needed and lent in the order of asking. The lines take turns. */
export class ThreadPool {
  readonly size: number;
  #idle: Thread[] = [];
  #lent = 0;
  readonly #waiting = { ordinary: new Set<() => void>(), express: new Set<() => void>() };
  #expressIsNext = true;

  constructor(size: number) {
    this.size = size;
  }

  get busy(): boolean {
    return this.#lent === this.size;
  }

  /** They go behind the threads that are ready, which are lent first. */
  start(count: number): void {
    while (this.#idle.length + this.#lent < Math.min(count, this.size)) this.#idle.unshift(newThread());
  }

  /** Lends a thread to `work`. When `signal` fires the thread is stopped, and another takes its place. */
  async use<Value>(
    work: (thread: Thread) => Promise<Value>,
    signal?: AbortSignal,
    line: Line = 'ordinary',
  ): Promise<Value> {
    await this.#turn(this.#waiting[line], signal);
    let thread: Thread | undefined;
    const stop = (): void => void thread?.stop();
    try {
      signal?.throwIfAborted();
      this.#idle = this.#idle.filter(({ alive }) => alive);
      thread = this.#idle.pop() ?? newThread();
      signal?.addEventListener('abort', stop);
      return await work(thread);
    } catch (error) {
      signal?.throwIfAborted();
      throw error;
    } finally {
      signal?.removeEventListener('abort', stop);
      if (thread && thread.largestTask > RETIRING_BYTES) void thread.stop();
      if (thread?.alive) this.#idle.push(thread);
      this.#passOn();
    }
  }

  #passOn(): void {
    const [[ordinary], [express]] = [this.#waiting.ordinary, this.#waiting.express];
    const next = this.#expressIsNext ? (express ?? ordinary) : (ordinary ?? express);
    this.#expressIsNext = next === ordinary;
    if (next) next();
    else this.#lent--;
  }

  async #turn(line: Set<() => void>, signal?: AbortSignal): Promise<void> {
    signal?.throwIfAborted();
    if (this.#lent < this.size) {
      this.#lent++;
      return;
    }
    await new Promise<void>((resolve, reject) => {
      const leave = (): void => {
        line.delete(proceed);
        reject(signal?.reason);
      };
      const proceed = (): void => {
        line.delete(proceed);
        signal?.removeEventListener('abort', leave);
        resolve();
      };
      line.add(proceed);
      signal?.addEventListener('abort', leave, { once: true });
    });
  }

  /** Call this when no thread is lent. */
  async close(): Promise<void> {
    await Promise.all(this.#idle.splice(0).map((thread) => thread.stop()));
  }
}
