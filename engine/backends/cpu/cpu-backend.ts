import { addCounts, emptyCounts, type Counts } from '../../../core/steps/counts.ts';
import type { Outcome, Step } from '../../../core/steps/step.ts';
import type { Image } from '../../../core/texture.ts';
import { kernelPasses, lower, NO_FUSION, WASM_FUSION } from '../../kernels/lower.ts';
import type { Rows } from '../../kernels/shared/pass.ts';
import { bandsAtOnce, twinBands, twinOf } from '../../kernels/shared/twin-bands.ts';
import { mapConcurrently } from '../../runtime/concurrency.ts';
import { nextTurn } from '../../runtime/next-turn.ts';
import { copyShared, copySharedInPieces } from '../../runtime/shared-memory.ts';
import type { Backend, ExecuteOptions } from '../backend.ts';
import type { Thread } from '../../runtime/thread.ts';
import type { Tasks, Threads } from '../tasks.ts';
import { unwrittenImage } from '../images.ts';
import { joinedCost, joinPasses, type Joined } from './joined-passes.ts';
import { KernelMemory, type Run } from './kernel-memory.ts';
import { compiledKernels, instantiate, type Build, type KernelCall } from './wasm.ts';

/** A pass that is no larger than this takes less time than handing it to a thread. */
const INLINE = { cost: 1 << 16, bandBytes: 1 << 20 };
/** Among this many runs at once, as for a volume of probes, the event loop would be the limit, so it keeps less. */
const CROWDED = { runs: 8, cost: 1 << 14 };
/** The event loop gets a turn once bands have taken this much of its time, whichever jobs and layers they are of. */
const SLICE_MS = 0.5;
/** A band that costs more than this, about a tenth of a second, is long work, and is cancelled by stopping its thread. */
const LONG_COST = 1 << 22;
/** WASM memory never shrinks, so a thread whose memory has grown past this is replaced when its pass ends. */
const RETIRING_BYTES = 64 << 20;

function runsInline(joined: Joined, runs = 1): boolean {
  const { bandBytes = 0, inline = false } = joined.main;
  const { cost } = runs >= CROWDED.runs ? CROWDED : INLINE;
  return inline || (joinedCost(joined) <= cost && bandBytes <= INLINE.bandBytes);
}

function bandsForThreads({ main }: Joined, bandBytes = main.handOverBytes): Rows[] {
  return twinBands(main, bandBytes);
}

/** WASM kernels on worker threads. Images stay with the host, and pass through each thread's WASM memory in bands. */
export class CpuBackend implements Backend {
  readonly name = 'cpu';
  readonly #threads: Threads;
  readonly #module: WebAssembly.Module;
  readonly #memories = new WeakMap<Thread<Tasks>, KernelMemory>();
  readonly #ownMemory = new KernelMemory();
  readonly #runKernel: (calls: KernelCall[]) => void;
  #spentMs = 0;
  #runs = 0;

  constructor(threads: Threads, build?: Build) {
    this.#threads = threads;
    this.#module = compiledKernels(build);
    this.#runKernel = instantiate(this.#module, this.#ownMemory.wasm);
  }

  /** Starts the threads that `outputs` will use, while their sources are still being decoded. */
  prepare(outputs: Step[]): void {
    const passes = joinPasses(kernelPasses(outputs, WASM_FUSION).map(twinOf), outputs);
    const forThreads = passes.filter((joined) => !runsInline(joined));
    this.#threads.start(Math.max(0, ...forThreads.map((joined) => bandsForThreads(joined).length)));
  }

  async execute(wanted: Step[], sources: Map<Step, Image>, options: ExecuteOptions = {}): Promise<Outcome> {
    this.#runs++;
    try {
      return await this.#execute(wanted, sources, options);
    } finally {
      this.#runs--;
    }
  }

  async #execute(wanted: Step[], sources: Map<Step, Image>, options: ExecuteOptions): Promise<Outcome> {
    const passes = lower(wanted, options.general ? NO_FUSION : WASM_FUSION, sources).map(twinOf);
    const images = new Map(sources);
    const countsByStep = new Map<Step, Counts>();
    for (const joined of joinPasses(passes, wanted)) {
      const { before, main, after } = joined;
      const { outputs } = after ?? main;
      const run = {
        joined,
        inputs: (before ?? main).inputs.map((input) => images.get(input)!),
        outputs: outputs.map(unwrittenImage),
        poison: options.poison ?? false,
      };
      const found = await (runsInline(joined, this.#runs)
        ? this.#runHere(run, options)
        : this.#runOnThreads(run, options));
      countsByStep.set(outputs[0], found.reduce(addCounts, emptyCounts()));
      for (const [index, output] of outputs.entries()) images.set(output, run.outputs[index]);
      options.onImages?.(images);
    }
    return { images: new Map(wanted.map((step) => [step, images.get(step)!])), countsByStep };
  }

  async #runHere(run: Run, { signal, bandBytes }: ExecuteOptions): Promise<Counts[]> {
    const counts: Counts[] = [];
    for (const rows of twinBands(run.joined.main, bandBytes)) {
      if (this.#spentMs > SLICE_MS) {
        await nextTurn();
        this.#spentMs = 0;
      }
      signal?.throwIfAborted();
      const start = performance.now();
      const band = this.#ownMemory.place(run, rows);
      for (const { from, to } of band.sources) copyShared(from, to);
      this.#runKernel(band.calls);
      for (const { from, to } of band.results) copyShared(from, to);
      counts.push(band.counts());
      this.#spentMs += performance.now() - start;
    }
    return counts;
  }

  async #runOnThreads(run: Run, { signal, bandBytes, job }: ExecuteOptions): Promise<Counts[]> {
    const { main } = run.joined;
    const bands = bandsForThreads(run.joined, bandBytes);
    const loan = joinedCost(run.joined) / bands.length > LONG_COST ? { job, signal } : { job, short: true };
    try {
      return await mapConcurrently(bands, Math.min(this.#threads.size, bandsAtOnce(main)), (rows) =>
        this.#threads.use((thread) => this.#runBandOn(thread, run, rows, signal), loan),
      );
    } finally {
      this.#threads.retire(
        (thread) => (this.#memories.get(thread)?.wasm.buffer.byteLength ?? 0) > RETIRING_BYTES,
      );
    }
  }

  async #runBandOn(thread: Thread<Tasks>, run: Run, rows: Rows, signal?: AbortSignal): Promise<Counts> {
    signal?.throwIfAborted();
    let memory = this.#memories.get(thread);
    if (!memory) {
      memory = new KernelMemory();
      await thread.call('loadKernels', [this.#module, memory.wasm]);
      this.#memories.set(thread, memory);
    }
    const band = memory.place(run, rows);
    await copySharedInPieces(band.sources);
    await thread.call('runKernel', [band.calls]);
    await copySharedInPieces(band.results);
    return band.counts();
  }
}
