// PSNR and time of the block encoders on the measuring set, beside their peers and their marks.

import { FORMATS } from '../../core/formats.ts';
import { EFFORTS, type Effort } from '../../core/steps/blocks.ts';
import type { Image } from '../../core/texture.ts';
import { CpuBackend } from '../../engine/backends/cpu/cpu-backend.ts';
import { openAdapter } from '../../engine/backends/gpu/dawn.ts';
import { GpuBackend } from '../../engine/backends/gpu/gpu-backend.ts';
import type { Threads } from '../../engine/backends/tasks.ts';
import { mapConcurrently } from '../../engine/runtime/concurrency.ts';
import { ThreadPool } from '../../engine/runtime/thread-pool.ts';
import type { TexelReader } from '../../oracle/texels.ts';
import { CORPUS } from '../../test/support/corpus.ts';
import { CROP_SIDE, CROPS, missingFiles, readCrop } from '../blocks/crops.ts';
import { ours, type Encoder } from '../blocks/encoders.ts';
import { FAMILIES, mean, TRANSCODE_SLACK, verdict, type Family } from '../blocks/marks.ts';
import { peers } from '../blocks/peers.ts';
import { decodedByAdapter, decodedByOracle, psnr } from '../blocks/psnr.ts';
import { transcoded, TRANSCODES } from '../blocks/transcodes.ts';
import type { Contender, Contest, Row, Scenario } from '../comparison.ts';
import { assertClose } from '../images.ts';
import { againstLimit, aligned } from '../table.ts';

const MAX_ROUNDS = 3;

/** Only BC1 to BC5 leave it to the adapter how exactly it interpolates. */
async function openDecodingDevice({ crops: [[, format]] }: Family): Promise<GPUDevice | undefined> {
  if (!/^bc[1-5]/.test(format)) return undefined;
  const { adapter } = await openAdapter();
  if (!adapter.features.has('texture-compression-bc')) return undefined;
  return adapter.requestDevice({ requiredFeatures: ['texture-compression-bc'] });
}

function psnrCells(values: number[]): string[] {
  return [...values, mean(values)].map((value) => value.toFixed(2));
}

function timeNotes(row?: Row, limit?: number): string[] {
  if (!row || !limit) return [];
  return Object.entries(row.ratios).map(([peer, ratio]) =>
    againstLimit(`× the time of ${peer}`, ratio, limit),
  );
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
    [`the mark: ${mark.encoder}`, mark.decoder ?? 'SwiftShader', ...psnrCells(mark.psnr), ''],
  ];

  async function encodeAll(encoder: Encoder): Promise<{ blocks: Image[]; ms: number }> {
    const runs = [];
    for (const [at, source] of sources.entries()) runs.push(await encoder.encode(source, crops[at][1]));
    return { blocks: runs.map(({ blocks }) => blocks), ms: mean(runs.map(({ ms }) => ms)) };
  }

  const psnrsOf = (decoded: TexelReader[], channels = 4): number[] =>
    crops.map(([name], at) =>
      psnr(sources[at], Math.min(CROPS[name].channels.length, channels), decoded[at]),
    );

  /** Of each transcode, for each encoder that has been measured. */
  const transcodes = new Map<Encoder, number[][]>();

  async function measureTranscodes(encoder: Encoder, blocks: Image[]): Promise<void> {
    const values = await mapConcurrently(TRANSCODES, 1, async (to) =>
      psnrsOf(await mapConcurrently(blocks, 1, (each) => transcoded(each, to)), to.channels),
    );
    transcodes.set(encoder, values);
  }

  function transcodeLines(): string[][] {
    const theirs = transcodes.get(others[0]);
    return TRANSCODES.flatMap(({ name }, at) =>
      [...transcodes].map(([encoder, values]) => [
        `${encoder.name}, as ${name}`,
        'texkiln',
        ...psnrCells(values[at]),
        encoder === onCpu && theirs ? verdict(values[at], theirs[at], TRANSCODE_SLACK) : '',
      ]),
    );
  }

  /** Adds its lines to the table, and returns the mean PSNR by the oracle. */
  async function measure(encoder: Encoder, blocks: Image[]): Promise<number> {
    const decodings = {
      oracle: blocks.map(decodedByOracle),
      ...(device && { adapter: await Promise.all(blocks.map((each) => decodedByAdapter(device, each))) }),
    };
    const [byOracle] = Object.entries(decodings).map(([decoder, decoded]) => {
      const values = psnrsOf(decoded);
      const judged = encoder === onCpu ? verdict(values, mark.psnr) : '';
      lines.push([encoder.name, decoder, ...psnrCells(values), judged]);
      return mean(values);
    });
    if (FORMATS[blocks[0].format].codec === 'uastc') await measureTranscodes(encoder, blocks);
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
    notes: (rows) => [
      ...aligned([...lines, ...transcodeLines()]),
      ...timeNotes(
        rows.find(({ name }) => name === onCpu.name),
        family.timeLimits?.[effort],
      ),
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
