import { addTallies, emptyTally, type Outcome, type Step, type Tally } from '../../core/steps.ts';
import { createImage, rowBytes, type Image } from '../../core/texture.ts';
import type { Backend, ExecuteOptions } from '../backend.ts';
import { inLanes } from '../lanes.ts';
import { bandRows, readTally, rowsOf, sourcePieces } from '../passes/bands.ts';
import { lower, NO_FUSION, type Fusion } from '../passes/lower.ts';
import { alignUp, destinationBytes, rowCount, TALLY_BYTES, type Band, type Pass } from '../passes/pass.ts';
import { copyShared } from '../threads/shared-memory.ts';
import { ThreadPool, type Thread } from '../threads/thread-pool.ts';
import {
  compiledKernels,
  createWindow,
  instantiate,
  WINDOW_START,
  windowBytes,
  type Build,
  type KernelCall,
} from './wasm.ts';

const FUSION: Fusion = { halvingKernels: ['halveUnorm8', 'halveSrgb8'], halvings: 6, tailTexels: 0 };

/** A band stays in a core's cache from when it is copied in until it is copied out. */
const BAND = { bytes: 1 << 20, work: 1 << 21 };

/** A pass that reads no more texels than this takes less time than handing it to a thread. */
const INLINE_WORK = 1 << 14;

interface Window<Done = Promise<void>> {
  memory: WebAssembly.Memory;
  run(call: KernelCall): Done;
}

function workOf({ outputs: [{ width, height }], taps }: Pass): number {
  return width * height * taps;
}

/** Copies a band into a window, and returns the step that copies its result out. */
function fill(
  window: Window<unknown>,
  pass: Pass,
  band: Band,
  inputs: Image[],
  poison: boolean,
): [KernelCall, (outputs: Image[]) => Tally] {
  const rows = rowCount(band.sourceRows);
  const sizes = [
    band.params.byteLength,
    pass.table.byteLength,
    destinationBytes(pass, band),
    band.scratchBytes ?? 0,
    ...inputs.map((input) => rows * rowBytes(input)),
  ];
  let end = WINDOW_START;
  const addresses = sizes.map((size) => (end += alignUp(size, 64)) - alignUp(size, 64));
  const [params, table, dest, scratch, ...sources] = addresses;
  // A kernel may read a word past its last texel.
  const bytes = windowBytes(window.memory, end + 4);

  new Uint32Array(bytes.buffer, params).set(band.params);
  new Uint32Array(bytes.buffer, table).set(pass.table);
  if (poison) bytes.fill(0x5a, dest, scratch);
  bytes.fill(0, dest, dest + TALLY_BYTES);
  for (const [index, input] of inputs.entries()) {
    let at = sources[index];
    for (const piece of sourcePieces(input, band)) {
      copyShared(piece, bytes, at);
      at += piece.length;
    }
  }

  const empty = (outputs: Image[]): Tally => {
    for (const [index, region] of band.regions.entries()) {
      const into = rowsOf(outputs[index], region);
      copyShared(bytes.subarray(dest + region.offset, dest + region.offset + into.length), into);
    }
    return readTally(bytes.subarray(dest));
  };
  return [{ kernel: pass.kernel.name, addresses }, empty];
}

/** WASM kernels on worker threads. Images stay with the host, and pass through each thread's window in bands. */
export class CpuBackend implements Backend {
  readonly name = 'cpu';
  readonly #threads: ThreadPool;
  readonly #module: WebAssembly.Module;
  readonly #windows = new WeakMap<Thread, Window>();
  readonly #inline: Window<void>;

  constructor(threads: number, build?: Build) {
    this.#threads = new ThreadPool(threads);
    this.#module = compiledKernels(build);
    const memory = createWindow();
    this.#inline = { memory, run: instantiate(this.#module, memory) };
  }

  /** Starts the threads that an image of this many texels will use, while it is still being decoded. */
  prepare(texels: number): void {
    if (texels > INLINE_WORK) this.#threads.start(Math.ceil((4 * texels) / BAND.bytes));
  }

  async execute(wanted: Step[], sources: Map<Step, Image>, options: ExecuteOptions = {}): Promise<Outcome> {
    const images = new Map(sources);
    const tallies = new Map<Step, Tally>();
    for (const pass of lower(wanted, options.general ? NO_FUSION : FUSION, sources)) {
      const inputs = pass.inputs.map((input) => images.get(input)!);
      const outputs = pass.outputs.map(createImage);
      const bands = bandRows(pass, { ...BAND, bytes: options.bandBytes ?? BAND.bytes });
      const found = await inLanes(bands, this.#threads.size, async (rows) => {
        options.signal?.throwIfAborted();
        return this.#runBand(pass, pass.band(rows), inputs, outputs, options.poison ?? false);
      });
      tallies.set(pass.outputs[0], found.reduce(addTallies, emptyTally()));
      for (const [index, output] of pass.outputs.entries()) images.set(output, outputs[index]);
    }
    return { images: new Map(wanted.map((step) => [step, images.get(step)!])), tallies };
  }

  async #runBand(pass: Pass, band: Band, inputs: Image[], outputs: Image[], poison: boolean): Promise<Tally> {
    if (workOf(pass) <= INLINE_WORK) {
      const [call, empty] = fill(this.#inline, pass, band, inputs, poison);
      this.#inline.run(call);
      return empty(outputs);
    }
    return this.#threads.use(async (thread) => {
      const window = await this.#windowOf(thread);
      const [call, empty] = fill(window, pass, band, inputs, poison);
      await window.run(call);
      return empty(outputs);
    });
  }

  async #windowOf(thread: Thread): Promise<Window> {
    let window = this.#windows.get(thread);
    if (!window) {
      window = { memory: createWindow(), run: (call) => thread.call('runKernel', [call]) };
      await thread.call('loadKernels', [this.#module, window.memory]);
      this.#windows.set(thread, window);
    }
    return window;
  }

  close(): Promise<void> {
    return this.#threads.close();
  }
}
