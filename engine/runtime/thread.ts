// The two ends of a worker thread. A message is copied, except for what its transfer list names.

import { setTimeout } from 'node:timers/promises';
import { parentPort, Worker, workerData, type MessagePort } from 'node:worker_threads';
import { TexkilnError, type ErrorCode } from '../../core/errors.ts';
import { canStop, createStopGuard, useStopGuard, type StopGuard } from '../../core/stop-guard.ts';
import { builtFile } from './built-file.ts';
import { Interruption } from './interruption.ts';

/** A task's result, and the buffers that go back with it. */
export interface Answer<Value> {
  value: Value;
  transfer?: ArrayBuffer[];
}

export type TaskTable = Record<string, (...args: never[]) => Promise<Answer<unknown>>>;

type ValueOf<Task extends TaskTable[string]> = Awaited<ReturnType<Task>>['value'];

/** A message keeps an error's text, but not its class or its fields. */
type Reply = Answer<unknown> | { error: unknown; code?: ErrorCode; errno?: number };

/** Over thousands of tasks, V8 would grow each thread's space for new objects to 48 MiB. */
const HEAP_LIMITS = { maxYoungGenerationSizeMb: 6 };

/** The buffers that these views fill. One that is larger than its view is someone else's too. */
export function buffersOf(views: Uint8Array[]): ArrayBuffer[] {
  const whole = views.filter(({ buffer, byteLength }) => byteLength === buffer.byteLength);
  return [...new Set(whole.map(({ buffer }) => buffer))].filter((buffer) => buffer instanceof ArrayBuffer);
}

function bytesIn(transfer: (ArrayBuffer | MessagePort)[] = []): number {
  return transfer.reduce((sum, part) => sum + (part instanceof ArrayBuffer ? part.byteLength : 0), 0);
}

/** A worker thread that does one task at a time. It keeps the process alive only while it has one. */
export class Thread<Tasks extends TaskTable> {
  alive = true;
  /** The most bytes that one task has taken and given. */
  largestTask = 0;
  readonly #guard = createStopGuard();
  // The parent's flags, such as --input-type or a loader, are not meant for this script.
  readonly #worker = new Worker(builtFile('worker.js'), {
    execArgv: [],
    resourceLimits: HEAP_LIMITS,
    workerData: this.#guard,
  });
  #exited = false;
  #settle: ((reply: Reply | Interruption) => void) | undefined;

  constructor() {
    this.#worker.on('message', (reply: Reply) => this.#settle?.(reply));
    this.#worker.on('error', (error: Error) => this.#died(error.message));
    this.#worker.on('exit', (code) => this.#died(`exit code ${code}`));
    this.#worker.unref();
  }

  #died(reason: string): void {
    this.alive = false;
    this.#exited = true;
    this.#settle?.(new Interruption('internal', `a worker thread stopped (${reason}); run the job again`));
  }

  /** The buffers in `transfer` are empty here afterwards. */
  async call<Name extends keyof Tasks>(
    task: Name,
    args: Parameters<Tasks[Name]>,
    transfer: (ArrayBuffer | MessagePort)[] = [],
  ): Promise<ValueOf<Tasks[Name]>> {
    if (!this.alive) throw new Interruption('internal', 'a worker thread stopped; run the job again');
    const given = bytesIn(transfer);
    this.#worker.postMessage({ task, args }, transfer);
    this.#worker.ref();
    const reply = await new Promise<Reply | Interruption>((resolve) => (this.#settle = resolve));
    this.#settle = undefined;
    // A thread that is being stopped must hold the process until it has, or `stop` would never settle.
    if (this.alive) this.#worker.unref();
    if (reply instanceof Interruption) throw reply;
    this.largestTask = Math.max(this.largestTask, given + ('error' in reply ? 0 : bytesIn(reply.transfer)));
    if (!('error' in reply)) return reply.value;
    const { error, code, errno } = reply;
    throw code ? new TexkilnError(code, String(error)) : Object.assign(error as Error, { errno });
  }

  async stop(): Promise<void> {
    this.alive = false;
    this.#worker.ref();
    while (!canStop(this.#guard) && !this.#exited) await setTimeout(1);
    await this.#worker.terminate();
  }
}

/** What the worker's script calls. */
export function serveTasks(tasks: TaskTable): void {
  const port = parentPort!;
  useStopGuard(workerData as StopGuard);
  const answer = async (task: string, args: never[]): Promise<void> => {
    try {
      const reply = await tasks[task](...args);
      port.postMessage(reply, reply.transfer);
    } catch (error) {
      port.postMessage(
        error instanceof TexkilnError
          ? { error: error.message, code: error.code }
          : { error, errno: (error as NodeJS.ErrnoException).errno },
      );
    }
  };
  port.on('message', ({ task, args }: { task: string; args: never[] }) => void answer(task, args));
}
