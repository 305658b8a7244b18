import { addCounts, emptyCounts, type Counts } from '../../../core/steps/counts.ts';
import type { Outcome, Step } from '../../../core/steps/step.ts';
import { imageBytes, type Image } from '../../../core/texture.ts';
import { bandRows, readCounts, rowsOf, sourcePieces, type BandLimits } from '../../kernels/shared/bands.ts';
import { alignUp, COUNTS_BYTES, type Band, type Pass, type Rows } from '../../kernels/shared/pass.ts';
import { unwrittenImage } from '../images.ts';
import { copyAll, gatherRows, isCopyable, regionCopies } from './band-copies.ts';
import { bindPass, workOf } from './passes.ts';
import type { Pipelines } from './pipelines.ts';
import type { Work } from './scheduler.ts';
import type { Readback, GpuScope, Slice } from './scope.ts';

/** Bands leave room in a binding for the rows that a filter reads around them. */
const BAND_BYTES = 64 << 20;

export interface ExecutionSetup {
  newScope(): GpuScope;
  pipelines: Pipelines;
  /** Submits work in the job's turns. */
  schedule(work: Work): Promise<void>;
  /** A pass over either limit runs in bands. Its images stay on the device unless it is over `bytes`. */
  limitsOf(pass: Pass): BandLimits;
  poison: GPUComputePipeline | undefined;
}

/** Runs the passes of one layer, and knows whether each image is on the host, the device or both. */
export class Execution {
  readonly #setup: ExecutionSetup;
  readonly #scope: GpuScope;
  readonly #onHost: Map<Step, Image>;
  readonly #onDevice = new Map<Step, Slice>();
  readonly #counts: [Pass, Uint8Array][] = [];
  /** Waiting for the next download, so that small levels share one. */
  readonly #readbacks: Readback[] = [];

  constructor(setup: ExecutionSetup, sources: Map<Step, Image>) {
    this.#setup = setup;
    this.#scope = setup.newScope();
    this.#onHost = new Map(sources);
  }

  async run(passes: Pass[], wanted: Step[]): Promise<Outcome> {
    try {
      for (const pass of passes) await this.#runPass(pass);
      const images = await this.#hostImages(wanted);
      const countsByStep = new Map<Step, Counts>();
      for (const [pass, bytes] of this.#counts) {
        const [step] = pass.outputs;
        countsByStep.set(step, addCounts(countsByStep.get(step) ?? emptyCounts(), readCounts(pass, bytes)));
      }
      return { images: new Map(wanted.map((step, at) => [step, images[at]])), countsByStep };
    } finally {
      await this.#scope.end();
    }
  }

  async #runPass(pass: Pass): Promise<void> {
    const { bytes, work } = this.#setup.limitsOf(pass);
    if (bandRows(pass, { bytes, work }).length === 1) return this.#runWhole(pass);
    const cuts = bandRows(pass, { bytes: Math.min(bytes, BAND_BYTES), work });
    if (bandRows(pass, { bytes, work: Infinity }).length === 1) {
      const bands = cuts.map((rows) => pass.band(rows));
      if (bands.every((band) => isCopyable(pass, band))) return this.#runOnDevice(pass, bands);
    }
    return this.#runThroughHost(pass, cuts);
  }

  async #deviceImages(steps: Step[]): Promise<Slice[]> {
    for (const step of steps) {
      if (!this.#onDevice.has(step))
        this.#onDevice.set(step, await this.#scope.upload([this.#onHost.get(step)!.data]));
    }
    return steps.map((step) => this.#onDevice.get(step)!);
  }

  async #hostImages(steps: Step[]): Promise<Image[]> {
    for (const step of steps) {
      if (this.#onHost.has(step)) continue;
      const image = unwrittenImage(step);
      this.#onHost.set(step, image);
      this.#readbacks.push({ ...this.#onDevice.get(step)!, into: image.data });
    }
    await this.#scope.download(this.#readbacks.splice(0));
    return steps.map((step) => this.#onHost.get(step)!);
  }

  /** Returns the readback of the counts, which start the destination. */
  async #dispatch(scope: GpuScope, pass: Pass, band: Band, sources: Slice[]): Promise<Readback> {
    const dispatch = await bindPass(scope, this.#setup.pipelines, pass, band, sources);
    for (const work of workOf(scope, dispatch, this.#setup.poison)) await this.#setup.schedule(work);
    const counts = new Uint8Array(COUNTS_BYTES);
    this.#counts.push([pass, counts]);
    return { ...dispatch.destination, into: counts };
  }

  async #runWhole(pass: Pass): Promise<void> {
    const sources = await this.#deviceImages(pass.inputs);
    const band = pass.band({ first: 0, count: pass.outputs[0].height });
    const counts = await this.#dispatch(this.#scope, pass, band, sources);
    this.#readbacks.push(counts);
    for (const [index, output] of pass.outputs.entries()) {
      this.#onDevice.set(output, {
        buffer: counts.buffer,
        offset: band.regions[index].offset,
        size: alignUp(imageBytes(output), 16),
      });
    }
  }

  async #runOnDevice(pass: Pass, bands: Band[]): Promise<void> {
    const inputs = await this.#deviceImages(pass.inputs);
    const outputs = pass.outputs.map((output) => this.#scope.storage(imageBytes(output)));
    const allCounts = this.#scope.storage(bands.length * COUNTS_BYTES);
    for (const [index, band] of bands.entries()) {
      const scope = this.#setup.newScope();
      try {
        const sources = inputs.map((input, at) => gatherRows(scope, input, pass.inputs[at], band));
        const { buffer, offset, into } = await this.#dispatch(scope, pass, band, sources);
        const counts = { buffer: allCounts.buffer, offset: index * COUNTS_BYTES };
        const from = { buffer, offset, size: COUNTS_BYTES };
        copyAll(scope, [{ from, to: counts }, ...regionCopies(pass, band, buffer, outputs)]);
        this.#readbacks.push({ ...counts, into });
      } finally {
        await scope.end();
      }
    }
    for (const [index, output] of pass.outputs.entries()) this.#onDevice.set(output, outputs[index]);
  }

  async #runThroughHost(pass: Pass, cuts: Rows[]): Promise<void> {
    const inputs = await this.#hostImages(pass.inputs);
    const outputs = pass.outputs.map(unwrittenImage);
    for (const rows of cuts) {
      const band = pass.band(rows);
      const scope = this.#setup.newScope();
      try {
        const sources: Slice[] = [];
        for (const input of inputs) sources.push(await scope.upload(sourcePieces(input, band)));
        const counts = await this.#dispatch(scope, pass, band, sources);
        const regions = band.regions.map((region, at) => ({
          buffer: counts.buffer,
          offset: region.offset,
          into: rowsOf(outputs[at], region),
        }));
        await scope.download([counts, ...regions]);
      } finally {
        await scope.end();
      }
    }
    for (const [index, output] of pass.outputs.entries()) this.#onHost.set(output, outputs[index]);
  }
}
