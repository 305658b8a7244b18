import { addCounts, emptyCounts, type Counts } from '../../../core/steps/counts.ts';
import type { Outcome, Step } from '../../../core/steps/step.ts';
import type { Image } from '../../../core/texture.ts';
import { kernelPasses, lower, NO_FUSION } from '../../kernels/lower.ts';
import { bandRows } from '../../kernels/shared/bands.ts';
import { passCost, type Band, type Pass } from '../../kernels/shared/pass.ts';
import { mapConcurrently } from '../../runtime/concurrency.ts';
import { nextTurn } from '../../runtime/next-turn.ts';
import type { Backend, ExecuteOptions } from '../backend.ts';
import type { Thread } from '../../runtime/thread.ts';
import type { Tasks, Threads } from '../tasks.ts';
import { unwrittenImage } from '../images.ts';
import { KernelMemory, type Run } from './kernel-memory.ts';
import { wasmFusion } from './twins.ts';
import { compiledKernels, instantiate, type Build, type KernelCall } from './wasm.ts';

/** A band stays in a core's cache from when it is copied in until it is copied out. */
const BAND = { bytes: 1 << 20, work: 1 << 21 };

/** A pass that costs no more than this takes less time than handing it to a thread. */
const INLINE_COST = 1 << 16;
/** So does a band of this kernel, which is quicker than the copy that fills its memory. */
const INLINE_KERNEL = 'halveUnorm8';
/** The event loop gets a turn once bands have taken this much of its time, whichever jobs and layers they are of. */
const SLICE_MS = 0.5;

function runsInline(pass: Pass): boolean {
  return passCost(pass) <= INLINE_COST || pass.kernel.name === INLINE_KERNEL;
}

/** WASM kernels on worker threads. Images stay with the host, and pass through each thread's WASM memory in bands. */
export class CpuBackend implements Backend {
  readonly name = 'cpu';
  readonly #threads: Threads;
  readonly #module: WebAssembly.Module;
  readonly #memories = new WeakMap<Thread<Tasks>, KernelMemory>();
  readonly #ownMemory = new KernelMemory();
  readonly #runKernel: (call: KernelCall) => void;
  #spentMs = 0;

  constructor(threads: Threads, build?: Build) {
    this.#threads = threads;
    this.#module = compiledKernels(build);
    this.#runKernel = instantiate(this.#module, this.#ownMemory.wasm);
  }

  /** Starts the threads that `outputs` will use, while their sources are still being decoded. */
  prepare(outputs: Step[]): void {
    const forThreads = kernelPasses(outputs, wasmFusion()).filter((pass) => !runsInline(pass));
    this.#threads.start(Math.max(0, ...forThreads.map((pass) => bandRows(pass, BAND).length)));
  }

  async execute(wanted: Step[], sources: Map<Step, Image>, options: ExecuteOptions = {}): Promise<Outcome> {
    const passes = lower(wanted, options.general ? NO_FUSION : wasmFusion(), sources);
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
      const found = await (runsInline(pass) ? this.#runHere(run, options) : this.#runOnThreads(run, options));
      countsByStep.set(pass.outputs[0], found.reduce(addCounts, emptyCounts()));
      for (const [index, output] of pass.outputs.entries()) images.set(output, run.outputs[index]);
      options.onImages?.(images);
    }
    return { images: new Map(wanted.map((step) => [step, images.get(step)!])), countsByStep };
  }

  async #runHere(run: Run, { signal, bandBytes = BAND.bytes }: ExecuteOptions): Promise<Counts[]> {
    const counts: Counts[] = [];
    for (const rows of bandRows(run.pass, { ...BAND, bytes: bandBytes })) {
      if (this.#spentMs > SLICE_MS) {
        await nextTurn();
        this.#spentMs = 0;
      }
      signal?.throwIfAborted();
      const start = performance.now();
      const band = run.pass.band(rows);
      const call = this.#ownMemory.fill(run, band);
      this.#runKernel(call);
      counts.push(this.#ownMemory.empty(run, band, call));
      this.#spentMs += performance.now() - start;
    }
    return counts;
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
    let memory = this.#memories.get(thread);
    if (!memory) {
      memory = new KernelMemory();
      await thread.call('loadKernels', [this.#module, memory.wasm]);
      this.#memories.set(thread, memory);
    }
    const call = memory.fill(run, band);
    await thread.call('runKernel', [call]);
    return memory.empty(run, band, call);
  }
}
