import { TexkilnError } from '../../../core/errors.ts';
import type { Outcome, Step } from '../../../core/steps/step.ts';
import type { Image } from '../../../core/texture.ts';
import { kernelPasses, lower, NO_FUSION } from '../../kernels/lower.ts';
import { gpuFusion } from '../../kernels/shaders.ts';
import type { BandLimits } from '../../kernels/shared/bands.ts';
import type { Kernel, Pass } from '../../kernels/shared/pass.ts';
import type { AdapterReport } from '../../types.ts';
import type { Backend, ExecuteOptions } from '../backend.ts';
import { BufferPool } from './buffer-pool.ts';
import { openAdapter, type AdapterRequest, type OpenedAdapter } from './dawn.ts';
import { retireInstance } from './dawn-instances.ts';
import { Execution } from './execution.ts';
import { Pipelines } from './pipelines.ts';
import { Scheduler, type Work } from './scheduler.ts';
import { GpuScope } from './scope.ts';

/** Larger images go in bands even where one binding could hold them, which bounds a job's device memory. */
const WHOLE_IMAGE_BYTES = 512 << 20;
/** Room for a destination's counts and for aligning its regions. */
const DESTINATION_SLACK = 8192;
const POOL_BYTES = { hardware: 1 << 30, software: 256 << 20 };
/** Of a band of a pass that has a `bandingCost`. Like that cost, it decides the last bits of results. */
const BAND_COST = { hardware: 2 ** 27, software: 2 ** 25 };

const POISON: Kernel = { name: 'poison', wgsl: ['poison'] };

function bandCostOf({ bandingCost }: Pass, software: boolean): number {
  return bandingCost === undefined ? Infinity : BAND_COST[software ? 'software' : 'hardware'];
}

/** WGSL kernels on one device. */
export class GpuBackend implements Backend {
  readonly name = 'gpu';
  readonly device: GPUDevice;
  readonly pipelines: Pipelines;
  readonly adapter: AdapterReport;
  /** Why the device is gone, once it is. */
  lostBecause: string | undefined;
  readonly #pool: BufferPool;
  readonly #scheduler: Scheduler;

  static async open(request: AdapterRequest = {}): Promise<GpuBackend> {
    const opened = await openAdapter(request);
    const { maxStorageBufferBindingSize, maxBufferSize } = opened.adapter.limits;
    const timed = request.timestamps && opened.adapter.features.has('timestamp-query');
    try {
      const device = await opened.adapter.requestDevice({
        label: 'texkiln',
        requiredLimits: { maxStorageBufferBindingSize, maxBufferSize },
        requiredFeatures: timed ? ['timestamp-query'] : [],
      });
      return new GpuBackend(opened, device);
    } catch (cause) {
      const message = `${opened.description} did not open (${String(cause)}); update its driver, or use backend=cpu`;
      throw new TexkilnError('backend-unavailable', message, { cause });
    }
  }

  private constructor(opened: OpenedAdapter, device: GPUDevice) {
    const { description, software, adapter } = opened;
    const { vendor, architecture } = adapter.info;
    const maxBindingBytes = Math.min(device.limits.maxStorageBufferBindingSize, device.limits.maxBufferSize);
    this.adapter = { description, vendor, architecture, software, maxBindingBytes };
    this.device = device;
    this.pipelines = new Pipelines(device);
    this.#pool = new BufferPool(device, POOL_BYTES[software ? 'software' : 'hardware']);
    this.#scheduler = new Scheduler(device.queue, software);
    void device.lost.then(({ message, reason }) => {
      this.lostBecause = message || reason;
      if (reason !== 'destroyed') retireInstance(opened.gpu);
    });
  }

  /** Compiles the kernels that `outputs` will use, while their sources are still being decoded. */
  prepare(outputs: Step[]): void {
    for (const { kernel, laterKernels = [] } of kernelPasses(
      outputs,
      gpuFusion(this.device, !this.adapter.software),
    ))
      this.pipelines.start([kernel, ...laterKernels]);
  }

  async execute(wanted: Step[], sources: Map<Step, Image>, options: ExecuteOptions = {}): Promise<Outcome> {
    const { software, maxBindingBytes } = this.adapter;
    const limitsOf = (pass: Pass): BandLimits => ({
      bytes: options.bandBytes ?? Math.min(maxBindingBytes - DESTINATION_SLACK, WHOLE_IMAGE_BYTES),
      work: options.bandCost ?? bandCostOf(pass, software),
    });
    const fusion = options.general ? NO_FUSION : gpuFusion(this.device, options.tiled ?? !software);
    const passes = lower(wanted, fusion, sources);
    try {
      const poison = options.poison ? await this.pipelines.get(POISON) : undefined;
      const newScope = (): GpuScope => new GpuScope(this.device, this.#pool, options.signal);
      const schedule = (work: Work): Promise<void> => this.#scheduler.run(work, { job: wanted, ...options });
      const execution = new Execution(
        { newScope, schedule, pipelines: this.pipelines, limitsOf, poison },
        sources,
      );
      return await execution.run(passes, wanted);
    } catch (cause) {
      options.signal?.throwIfAborted();
      // The device reports its loss a moment after the call that met it.
      await new Promise((resolve) => setTimeout(resolve));
      if (this.lostBecause === undefined) throw cause;
      throw new TexkilnError(
        'backend-unavailable',
        `the GPU was lost (${this.lostBecause}); run the job again`,
        { cause },
      );
    }
  }

  async close(): Promise<void> {
    await this.pipelines.settled();
    this.#pool.clear();
    this.device.destroy();
    await this.device.lost;
  }
}
