import { addCounts, emptyCounts, type Counts } from '../../../core/steps/counts.ts';
import { type Outcome, type Step } from '../../../core/steps/step.ts';
import type { Image } from '../../../core/texture.ts';
import { halvingKernel } from '../../kernels/halve/halve.ts';
import { lower, NO_FUSION, type Fusion } from '../../kernels/lower.ts';
import { bandRows } from '../../kernels/shared/bands.ts';
import type { Band, Pass } from '../../kernels/shared/pass.ts';
import { mapConcurrently } from '../../runtime/concurrency.ts';
import { nextTurn } from '../../runtime/next-turn.ts';
import type { Backend, ExecuteOptions } from '../backend.ts';
import type { Thread } from '../../runtime/thread.ts';
import type { Tasks, Threads } from '../tasks.ts';
import { unwrittenImage } from '../unwritten-image.ts';
import { compiledKernels, instantiate, type Build, type KernelCall } from './wasm.ts';
import { Window, type Run } from './window.ts';

const FUSION: Fusion = { halvingKernels: ['halveUnorm8', 'halveSrgb8'], halvings: 6, tailTexels: 0 };

/** A band stays in a core's cache from when it is copied in until it is copied out. */
const BAND = { bytes: 1 << 20, work: 1 << 21 };

/** A pass that reads no more texels than this takes less time than handing it to a thread. */
const INLINE_WORK = 1 << 14;
/** So does a band of this kernel, which is quicker than the copy that fills its window. */
const INLINE_KERNEL = 'halveUnorm8';
/** The event loop gets a turn once bands have taken this much of its time, whichever jobs and layers they are of. */
const SLICE_MS = 0.5;

function workOf({ outputs: [{ width, height }], cost }: Pass): number {
  return width * height * cost;
}

/** WASM kernels on worker threads. Images stay with the host, and pass through each thread's window in bands. */
export class CpuBackend implements Backend {
  readonly name = 'cpu';
  readonly #threads: Threads;
  readonly #module: WebAssembly.Module;
  readonly #windows = new WeakMap<Thread<Tasks>, Window>();
  readonly #ownWindow = new Window();
  readonly #runKernel: (call: KernelCall) => void;
  #spentMs = 0;

  constructor(threads: Threads, build?: Build) {
    this.#threads = threads;
    this.#module = compiledKernels(build);
    this.#runKernel = instantiate(this.#module, this.#ownWindow.memory);
  }

  /** Starts the threads that these steps will use, while their sources are still being decoded. */
  prepare(steps: Step[]): void {
    const forThreads = steps.filter(
      (step) => step.kind !== 'resample' || halvingKernel(step) !== INLINE_KERNEL,
    );
    const read = forThreads.flatMap((step): Step[] => step.inputs);
    const texels = read.reduce((most, { width, height }) => Math.max(most, width * height), 0);
    if (texels > INLINE_WORK) this.#threads.start(Math.ceil((4 * texels) / BAND.bytes));
  }

  async execute(wanted: Step[], sources: Map<Step, Image>, options: ExecuteOptions = {}): Promise<Outcome> {
    const passes = lower(wanted, options.general ? NO_FUSION : FUSION, sources);
    const images = new Map(sources);
    const countsByStep = new Map<Step, Counts>();
    for (const pass of passes) {
      const inputs = pass.inputs.map((input) => images.get(input)!);
      const run = {
        pass,
        inputs,
        outputs: pass.outputs.map(unwrittenImage),
        poison: options.poison ?? false,
      };
      const inline = workOf(pass) <= INLINE_WORK || pass.kernel.name === INLINE_KERNEL;
      const found = await (inline ? this.#runHere(run, options) : this.#runOnThreads(run, options));
      countsByStep.set(pass.outputs[0], found.reduce(addCounts, emptyCounts()));
      for (const [index, output] of pass.outputs.entries()) images.set(output, run.outputs[index]);
    }
    return { images: new Map(wanted.map((step) => [step, images.get(step)!])), countsByStep };
  }

  async #runHere(run: Run, { signal, bandBytes = BAND.bytes }: ExecuteOptions): Promise<Counts[]> {
    const countsByStep: Counts[] = [];
    for (const rows of bandRows(run.pass, { ...BAND, bytes: bandBytes })) {
      if (this.#spentMs > SLICE_MS) {
        await nextTurn();
        this.#spentMs = 0;
      }
      signal?.throwIfAborted();
      const start = performance.now();
      const band = run.pass.band(rows);
      const call = this.#ownWindow.fill(run, band);
      this.#runKernel(call);
      countsByStep.push(this.#ownWindow.empty(run, band, call));
      this.#spentMs += performance.now() - start;
    }
    return countsByStep;
  }

  #runOnThreads(run: Run, { signal, bandBytes = BAND.bytes }: ExecuteOptions): Promise<Counts[]> {
    return mapConcurrently(
      bandRows(run.pass, { ...BAND, bytes: bandBytes }),
      this.#threads.size,
      async (rows) => {
        signal?.throwIfAborted();
        return this.#threads.use((thread) => this.#runBandOn(thread, run, run.pass.band(rows)), {
          short: true,
        });
      },
    );
  }

  async #runBandOn(thread: Thread<Tasks>, run: Run, band: Band): Promise<Counts> {
    let window = this.#windows.get(thread);
    if (!window) {
      window = new Window();
      await thread.call('loadKernels', [this.#module, window.memory]);
      this.#windows.set(thread, window);
    }
    const call = window.fill(run, band);
    await thread.call('runKernel', [call]);
    return window.empty(run, band, call);
  }
}
