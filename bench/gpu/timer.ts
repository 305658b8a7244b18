import { globals } from 'webgpu';
import { WebGPUSinglePassDownsampler } from 'webgpu-spd';
import { openAdapter, type OpenedAdapter } from '../../engine/backends/gpu/dawn.ts';
import type { Contender } from '../comparison.ts';

export const {
  GPUBufferUsage: BufferUsage,
  GPUTextureUsage: TextureUsage,
  GPUMapMode: MapMode,
} = globals as typeof globalThis;

/** An idle H100 drops to a sixth of its clock, and takes a second and a half of work to come back. */
const WARM_UP_MS = 2000;
const IDLE_MS = 250;

/** How much work one sample times on a GPU. */
interface Batch {
  inputs: number;
  repeats: number;
}

/** GPU work on resident inputs. Each input has an output of its own. */
export interface Workload {
  name: string;
  /** Records the work once for each index in `inputs`, between the two timestamps. */
  record(encoder: GPUCommandEncoder, inputs: number[], timestamps: GPUComputePassTimestampWrites): void;
  /** Throws unless this input's output is right. */
  check(input: number): Promise<void>;
}

export function inOneComputePass(
  dispatch: (pass: GPUComputePassEncoder, input: number) => void,
): Workload['record'] {
  return (encoder, inputs, timestampWrites) => {
    const pass = encoder.beginComputePass({ timestampWrites });
    for (const input of inputs) dispatch(pass, input);
    pass.end();
  };
}

/** Submits what `copy` records, and returns the bytes that it put in a new buffer. */
export async function readBack(
  device: GPUDevice,
  size: number,
  copy: (encoder: GPUCommandEncoder, target: GPUBuffer) => void,
): Promise<Uint8Array<ArrayBuffer>> {
  const target = device.createBuffer({ size, usage: BufferUsage.MAP_READ | BufferUsage.COPY_DST });
  device.pushErrorScope('validation');
  const encoder = device.createCommandEncoder();
  copy(encoder, target);
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  await target.mapAsync(MapMode.READ);
  const bytes = new Uint8Array(target.getMappedRange().slice(0));
  target.destroy();
  return bytes;
}

export function readBuffer(device: GPUDevice, buffer: GPUBuffer): Promise<Uint8Array<ArrayBuffer>> {
  return readBack(device, buffer.size, (encoder, target) =>
    encoder.copyBufferToBuffer(buffer, 0, target, 0, buffer.size),
  );
}

/** A device that times workloads by timestamp queries. */
export class GpuTimer {
  readonly device: GPUDevice;
  /** Inputs rotate, so that a cache cannot keep one between repeats. A software adapter is too slow for many. */
  readonly inputs: number;
  readonly #repeats: number;
  readonly #opened: OpenedAdapter;
  readonly #querySet: GPUQuerySet;
  readonly #resolved: GPUBuffer;
  #lastSampleAt = -Infinity;

  static async open(batch: Batch = { inputs: 4, repeats: 64 }): Promise<GpuTimer> {
    const opened = await openAdapter({ timestamps: true });
    // webgpu-spd is quickest with subgroups and the limits that it asks for.
    const requiredFeatures: GPUFeatureName[] = ['timestamp-query'];
    if (opened.adapter.features.has('subgroups')) requiredFeatures.push('subgroups');
    const requiredLimits = WebGPUSinglePassDownsampler.setPreferredLimits({}, opened.adapter);
    const device = await opened.adapter.requestDevice({ requiredFeatures, requiredLimits });
    return new GpuTimer(opened, device, batch);
  }

  private constructor(opened: OpenedAdapter, device: GPUDevice, { inputs, repeats }: Batch) {
    this.#opened = opened;
    this.device = device;
    [this.inputs, this.#repeats] = opened.software ? [1, 1] : [inputs, repeats];
    this.#querySet = device.createQuerySet({ type: 'timestamp', count: 2 });
    this.#resolved = device.createBuffer({
      size: 16,
      usage: BufferUsage.QUERY_RESOLVE | BufferUsage.COPY_SRC,
    });
  }

  get method(): string {
    const rotation = this.inputs > 1 ? ` over ${this.inputs} rotating inputs` : '';
    const repeats = this.#opened.software
      ? 'one round of one repeat'
      : `${this.#repeats} repeat${this.#repeats > 1 ? 's' : ''}${rotation}, at full clock`;
    return `GPU time on ${this.#opened.description}, ${repeats}`;
  }

  get maxRounds(): number {
    return this.#opened.software ? 1 : Infinity;
  }

  contender(workload: Workload): Contender {
    const sample = async (): Promise<number> => {
      await this.#warmUp(workload);
      const ms = await this.#time(workload);
      this.#lastSampleAt = performance.now();
      return ms;
    };
    const check = async (): Promise<void> => {
      await this.#time(workload);
      for (let input = 0; input < this.inputs; input++) await workload.check(input);
    };
    return { name: workload.name, check, sample };
  }

  async close(): Promise<void> {
    this.device.destroy();
    await this.device.lost;
  }

  async #warmUp(workload: Workload): Promise<void> {
    const start = performance.now();
    if (this.#opened.software || start - this.#lastSampleAt < IDLE_MS) return;
    while (performance.now() - start < WARM_UP_MS) await this.#time(workload);
  }

  async #time(workload: Workload): Promise<number> {
    const inputs = Array.from({ length: this.#repeats }, (_, repeat) => repeat % this.inputs);
    const { buffer } = await readBack(this.device, 16, (encoder, target) => {
      workload.record(encoder, inputs, {
        querySet: this.#querySet,
        beginningOfPassWriteIndex: 0,
        endOfPassWriteIndex: 1,
      });
      encoder.resolveQuerySet(this.#querySet, 0, 2, this.#resolved, 0);
      encoder.copyBufferToBuffer(this.#resolved, 0, target, 0, 16);
    });
    const [start, end] = new BigUint64Array(buffer);
    if (end <= start) throw new Error(`the adapter's timestamps run from ${start} to ${end}`);
    return Number(end - start) / 1e6 / this.#repeats;
  }
}
