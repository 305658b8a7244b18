// GPU time of encoding every level of a resident chain, with no upload and no readback.

import { availableParallelism } from 'node:os';
import { FORMATS, type FormatName } from '../../core/formats.ts';
import { EFFORTS, type Effort } from '../../core/steps/blocks.ts';
import { sourceStep } from '../../core/steps/step.ts';
import { fullChainLength, imageBytes, type Image } from '../../core/texture.ts';
import type { Backend } from '../../engine/backends/backend.ts';
import { CpuBackend } from '../../engine/backends/cpu/cpu-backend.ts';
import { BufferPool } from '../../engine/backends/gpu/buffer-pool.ts';
import { bindPass, record, type Dispatch } from '../../engine/backends/gpu/passes.ts';
import { Pipelines } from '../../engine/backends/gpu/pipelines.ts';
import { GpuScope } from '../../engine/backends/gpu/scope.ts';
import type { Threads } from '../../engine/backends/tasks.ts';
import { encodePass } from '../../engine/kernels/encode/encode.ts';
import { rowsOf } from '../../engine/kernels/shared/bands.ts';
import { AREA_MEAN, extendChain } from '../../engine/operations/mips/chain.ts';
import { ThreadPool } from '../../engine/runtime/thread-pool.ts';
import { CROP_SIDE, type CropName } from '../blocks/crops.ts';
import { blocksOn, encodeStep } from '../blocks/encoders.ts';
import { mosaic, OPAQUE_CROPS } from '../blocks/mosaic.ts';
import type { Contest, Scenario } from '../comparison.ts';
import { GpuTimer, inOneComputePass, type Workload } from '../gpu/timer.ts';
import { assertClose } from '../images.ts';
import { againstLimit } from '../table.ts';

const SIDE = 4096;

const CHAINS: Record<string, [FormatName, CropName[]]> = {
  'bc7/opaque': ['bc7-rgba-unorm', OPAQUE_CROPS],
  'bc7/alpha': ['bc7-rgba-unorm', ['leaf', 'decal']],
  bc1: ['bc1-rgb-unorm', OPAQUE_CROPS],
  bc3: ['bc3-rgba-unorm', ['leaf', 'decal']],
  bc4: ['bc4-r-unorm', ['ao', 'rough']],
  bc5: ['bc5-rg-unorm', ['nbark', 'nleather']],
  bc6h: ['bc6h-rgb-ufloat', ['venice', 'ilm']],
  'uastc/opaque': ['uastc-4x4-unorm', OPAQUE_CROPS],
  'uastc/alpha': ['uastc-4x4-unorm', ['leaf', 'decal']],
  'astc-4x4/opaque': ['astc-4x4-unorm', OPAQUE_CROPS],
  'astc-4x4/alpha': ['astc-4x4-unorm', ['leaf', 'decal']],
  'astc-6x6/opaque': ['astc-6x6-unorm', OPAQUE_CROPS],
  'astc-6x6/alpha': ['astc-6x6-unorm', ['leaf', 'decal']],
};

/** For the whole chain at `normal`, on an H100. */
const TARGET_MS: Partial<Record<FormatName, number>> = {
  'uastc-4x4-unorm': 50,
  'astc-4x4-unorm': 150,
  'astc-6x6-unorm': 150,
};

const REPEATS: Record<Effort, number> = { fast: 8, normal: 4, best: 1 };

/** Of each level, this many last rows of blocks are compared with those of `cpu`. */
const CHECKED_ROWS = 4;

async function chainOf(cpu: Backend, image: Image): Promise<Image[]> {
  const steps = extendChain([sourceStep(image)], fullChainLength(image), AREA_MEAN);
  const { images } = await cpu.execute(steps, new Map([[steps[0], image]]));
  return steps.map((step) => images.get(step)!);
}

/** The engine's own dispatches, one a level. */
async function residentEncoding(
  device: GPUDevice,
  cpu: Backend,
  levels: Image[],
  format: FormatName,
  effort: Effort,
): Promise<Workload> {
  const pipelines = new Pipelines(device);
  const scope = new GpuScope(device, new BufferPool(device, 0));
  const encodings: { dispatch: Dispatch; end: number }[] = [];
  for (const level of levels) {
    const step = encodeStep(level, format, effort);
    const pass = encodePass(step);
    const band = pass.band({ first: 0, count: level.height });
    const dispatch = await bindPass(scope, pipelines, pass, band, [await scope.upload([level.data])]);
    encodings.push({ dispatch, end: band.regions[0].offset + imageBytes(step) });
  }
  return {
    name: 'texkiln',
    record: inOneComputePass((compute) => {
      for (const { dispatch } of encodings) record(compute, dispatch);
    }),
    async check() {
      for (const [at, level] of levels.entries()) {
        const { blockHeight } = FORMATS[format];
        const first = blockHeight * Math.max(Math.ceil(level.height / blockHeight) - CHECKED_ROWS, 0);
        const height = level.height - first;
        const strip = { ...level, height, data: rowsOf(level, { first, count: height }) };
        const { data } = await blocksOn(cpu, encodeStep(strip, format, effort), strip);
        const { dispatch, end } = encodings[at];
        const into = new Uint8Array(data.length);
        await scope.download([{ buffer: dispatch.destination.buffer, offset: end - into.length, into }]);
        assertClose(`the end of level ${at}`, into, data);
      }
    },
  };
}

async function open(format: FormatName, crops: CropName[], effort: Effort): Promise<Contest> {
  const threads: Threads = new ThreadPool(availableParallelism());
  const cpu = new CpuBackend(threads);
  const timer = await GpuTimer.open({ inputs: 1, repeats: REPEATS[effort] });
  // A software adapter would take minutes.
  const side = timer.device.adapterInfo.isFallbackAdapter ? CROP_SIDE : SIDE;
  const { image, content } = await mosaic(crops, side);
  const workload = await residentEncoding(timer.device, cpu, await chainOf(cpu, image), format, effort);
  const target = effort === 'normal' && side === SIDE ? TARGET_MS[format] : undefined;
  return {
    method: `${timer.method}; a ${side}² chain of ${content}`,
    maxRounds: timer.maxRounds,
    baselines: [],
    contenders: [timer.contender(workload)],
    notes: (rows) =>
      target ? rows.map(({ medianMs }) => againstLimit('ms on an H100', medianMs, target)) : [],
    async close() {
      await Promise.all([timer.close(), threads.close()]);
    },
  };
}

export const scenarios: Scenario[] = Object.entries(CHAINS).flatMap(([name, [format, crops]]) =>
  EFFORTS.map((effort) => ({ name: `encode/${name}/${effort}`, open: () => open(format, crops, effort) })),
);
