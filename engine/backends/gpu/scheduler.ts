// Nothing that has been submitted can be taken back, or passed. So a device gets its work in time slices, few at once.

import { availableParallelism } from 'node:os';
import { WeightedSemaphore } from '../../runtime/semaphore.ts';

const SLICE_MS = 100;
/** Work of less than this share of a slice takes no turn: waiting for it would cost more than it does. */
const NEGLIGIBLE_SHARE = 1 / 64;

/** Costs are in the unit of `Pass.cost`, and of one slice. */
interface Bounds {
  /** Before a kernel has been timed. */
  first: number;
  /** A busy event loop makes a device look slow. */
  least: number;
  most: number;
  /** An encoder is far quicker on flat blocks, so one slice says little of the next. */
  mostEncoding: number;
  /** Fewer would leave cores idle. */
  leastWorkgroups: number;
  /** The half is room for small jobs. */
  slicesInFlight: number;
}

/** A fast GPU needs milliseconds for the largest slice, so it has enough in flight to outlast a turn of the event loop. */
const HARDWARE: Bounds = {
  first: 2 ** 27,
  least: 2 ** 24,
  most: 2 ** 27,
  mostEncoding: 2 ** 27,
  leastWorkgroups: 1,
  slicesInFlight: 8.5,
};

function softwareBounds(cores: number): Bounds {
  return {
    first: cores * 2 ** 15,
    least: cores * 2 ** 10,
    most: cores * 2 ** 22,
    mostEncoding: cores * 2 ** 17,
    leastWorkgroups: cores,
    slicesInFlight: 2.5,
  };
}

/** One dispatch, as the scheduler sees it. */
export interface Work {
  /** Speeds are measured for each. */
  pipeline: object;
  encodes: boolean;
  workgroups: number;
  workgroupCost: number;
  /** Submits up to `most` workgroups after the first `done`, and says how many. */
  submit(done: number, most: number): number;
}

export interface Turns {
  /** The runs of one job share it. They then wait one at a time, so a job of many layers gets no more turns. */
  job: object;
  signal?: AbortSignal;
  /** Takes the place of the measured size. */
  sliceCost?: number;
}

/** Shares one device among jobs, and sizes each kernel's slices by how long its last ones took. */
export class Scheduler {
  readonly #queue: GPUQueue;
  readonly #bounds: Bounds;
  readonly #inFlight: WeightedSemaphore;
  readonly #sliceCosts = new WeakMap<object, number>();
  readonly #lines = new WeakMap<object, WeightedSemaphore>();
  #lastEnd = 0;

  constructor(queue: GPUQueue, software: boolean) {
    this.#queue = queue;
    this.#bounds = software ? softwareBounds(availableParallelism()) : HARDWARE;
    // In whole numbers, so that what is given back adds up to what was taken.
    this.#inFlight = new WeightedSemaphore(this.#bounds.slicesInFlight / NEGLIGIBLE_SHARE);
  }

  /** Settles when the last slice has been submitted. */
  async run(work: Work, turns: Turns): Promise<void> {
    const { workgroups, workgroupCost } = work;
    for (let done = 0; done < workgroups;) {
      const sliceCost = turns.sliceCost ?? this.#sliceCostOf(work);
      const fitting = Math.max(Math.floor(sliceCost / workgroupCost), this.#bounds.leastWorkgroups);
      const most = Math.min(fitting, workgroups - done);
      const weight = Math.min((most * workgroupCost) / sliceCost, 1) / NEGLIGIBLE_SHARE;
      if (weight < 1) {
        done += work.submit(done, most);
        continue;
      }
      const release = await this.#turn(Math.ceil(weight), turns);
      try {
        const count = work.submit(done, most);
        done += count;
        void this.#time(work, count * workgroupCost).finally(release);
      } catch (error) {
        release();
        throw error;
      }
    }
  }

  #sliceCostOf({ pipeline }: Work): number {
    return this.#sliceCosts.get(pipeline) ?? this.#bounds.first;
  }

  async #turn(weight: number, { job, signal }: Turns): Promise<() => void> {
    const line = this.#lines.get(job) ?? new WeightedSemaphore(1);
    this.#lines.set(job, line);
    const leave = await line.acquire(1, signal);
    return this.#inFlight.acquire(weight, signal).finally(leave);
  }

  /** A slice starts when the one before it ends. Only one that ran over makes the next smaller. */
  async #time(work: Work, cost: number): Promise<void> {
    const submitted = performance.now();
    // It fails only with the device, which the job's next transfer reports.
    await this.#queue.onSubmittedWorkDone().catch(() => undefined);
    const start = Math.max(submitted, this.#lastEnd);
    this.#lastEnd = performance.now();
    const ms = this.#lastEnd - start;
    const [before, fitting] = [this.#sliceCostOf(work), (cost * SLICE_MS) / ms];
    const next = ms > SLICE_MS ? Math.min(before, fitting) : Math.max(before, Math.min(fitting, 2 * cost));
    const { least, most, mostEncoding } = this.#bounds;
    this.#sliceCosts.set(work.pipeline, Math.min(Math.max(next, least), work.encodes ? mostEncoding : most));
  }
}
