// PSNR and time of the block encoders on the measuring set, beside their peers and their marks.

import { FORMATS } from '../../core/formats.ts';
import { EFFORTS, type Effort } from '../../core/steps/blocks.ts';
import type { Image } from '../../core/texture.ts';
import { CpuBackend } from '../../engine/backends/cpu/cpu-backend.ts';
import { openAdapter } from '../../engine/backends/gpu/dawn.ts';
import { GpuBackend } from '../../engine/backends/gpu/gpu-backend.ts';
import type { Threads } from '../../engine/backends/tasks.ts';
import { ThreadPool } from '../../engine/runtime/thread-pool.ts';
import { CORPUS } from '../../test/support/corpus.ts';
import { CROP_SIDE, CROPS, missingFiles, readCrop } from '../blocks/crops.ts';
import { ours, peers, type Encoder } from '../blocks/encoders.ts';
import { FAMILIES, mean, verdict, type Family } from '../blocks/marks.ts';
import { decodedByAdapter, decodedByOracle, psnr } from '../blocks/psnr.ts';
import type { Contender, Contest, Scenario } from '../comparison.ts';
import { assertClose } from '../images.ts';
import { aligned } from '../table.ts';

const MAX_ROUNDS = 3;

/** Only BC1 to BC5 leave it to the adapter how exactly it interpolates. */
async function openDecodingDevice({ crops: [[, format]] }: Family): Promise<GPUDevice | undefined> {
  if (['bc6h', 'bc7'].includes(FORMATS[format].codec!)) return undefined;
  const { adapter } = await openAdapter();
  if (!adapter.features.has('texture-compression-bc')) return undefined;
  return adapter.requestDevice({ requiredFeatures: ['texture-compression-bc'] });
}

function psnrCells(values: number[]): string[] {
  return [...values, mean(values)].map((value) => value.toFixed(2));
}

async function open(family: Family, effort: Effort): Promise<Contest> {
  const { crops } = family;
  const mark = family.marks[effort];
  const sources = await Promise.all(crops.map(([name]) => readCrop(name)));
  const threads: Threads = new ThreadPool(1);
  const gpu = await GpuBackend.open();
  const device = await openDecodingDevice(family);
  const [onCpu, onGpu] = [ours(new CpuBackend(threads), effort), ours(gpu, effort)];
  const others = peers(crops[0][1], effort);
  const lines = [
    ['PSNR in dB', 'decoded by', ...crops.map(([name]) => name), 'mean', 'the mark is'],
    [`the mark: ${mark.encoder}`, 'SwiftShader', ...psnrCells(mark.psnr), ''],
  ];

  async function encodeAll(encoder: Encoder): Promise<{ blocks: Image[]; ms: number }> {
    const runs = [];
    for (const [at, source] of sources.entries()) runs.push(await encoder.encode(source, crops[at][1]));
    return { blocks: runs.map(({ blocks }) => blocks), ms: mean(runs.map(({ ms }) => ms)) };
  }

  /** Adds its lines to the table, and returns the mean PSNR by the oracle. */
  async function measure(encoder: Encoder, blocks: Image[]): Promise<number> {
    const decodings = {
      oracle: blocks.map(decodedByOracle),
      ...(device && { adapter: await Promise.all(blocks.map((each) => decodedByAdapter(device, each))) }),
    };
    const [byOracle] = Object.entries(decodings).map(([decoder, decoded]) => {
      const values = crops.map(([name], at) => psnr(sources[at], CROPS[name].channels.length, decoded[at]));
      const judged = encoder === onCpu ? verdict(values, mark) : '';
      lines.push([encoder.name, decoder, ...psnrCells(values), judged]);
      return mean(values);
    });
    return byOracle;
  }

  const checked = new Map<Encoder, { blocks: Image[]; decibels: number }>();
  const contenders = [onCpu, onGpu, ...others].map((encoder): Contender => ({
    name: encoder.name,
    async check() {
      const { blocks } = await encodeAll(encoder);
      const twin = encoder === onGpu ? checked.get(onCpu) : undefined;
      for (const [at, { data }] of twin?.blocks.entries() ?? [])
        assertClose(`${crops[at][0]} differs from that of cpu`, blocks[at].data, data);
      const decibels = twin?.decibels ?? (await measure(encoder, blocks));
      checked.set(encoder, { blocks, decibels });
      return { dB: decibels };
    },
    sample: async () => (await encodeAll(encoder)).ms,
  }));

  return {
    method:
      `mean time of a ${CROP_SIDE}² crop: CPU time on one thread, and for gpu wall time with its transfers, ` +
      `on ${gpu.adapter.description}; at most ${MAX_ROUNDS} rounds`,
    maxRounds: MAX_ROUNDS,
    baselines: others.map(({ name }) => name),
    contenders,
    notes: () => [
      ...aligned(lines),
      ...(checked.has(onCpu) && checked.has(onGpu) ? ['gpu and cpu gave the same bytes'] : []),
    ],
    async close() {
      device?.destroy();
      await Promise.all([device?.lost, gpu.close(), threads.close()]);
    },
  };
}

export const scenarios: Scenario[] = Object.entries(FAMILIES).flatMap(([name, family]) => {
  const missing = missingFiles(family.crops.map(([crop]) => crop));
  return EFFORTS.map((effort) => ({
    name: `quality/${name}/${effort}`,
    skipped: missing.length > 0 ? `${CORPUS} lacks ${missing[0]}; give its folder with --corpus` : undefined,
    open: () => open(family, effort),
  }));
});
