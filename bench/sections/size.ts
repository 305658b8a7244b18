// What `quality` trades: the size of a KTX2 file against its PSNR on the measuring set, beside `ktx create`.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ShortName } from '../../core/format-names.ts';
import type { Image } from '../../core/texture.ts';
import { createEngine } from '../../engine/index.ts';
import { texelReader } from '../../oracle/texels.ts';
import { CORPUS } from '../../test/support/corpus.ts';
import { KTX } from '../../test/support/ktx.ts';
import { CROP_SIDE, CROPS, missingFiles, readCrop, type CropName } from '../blocks/crops.ts';
import { mean } from '../blocks/marks.ts';
import { psnr } from '../blocks/psnr.ts';
import { cpuTime, type Contender, type Contest, type Scenario } from '../comparison.ts';
import { png } from '../images.ts';
import { againstLimit, aligned } from '../table.ts';

const NAMES: CropName[] = ['photo', 'bark', 'leather', 'orm', 'leaf', 'decal'];
const QUALITIES = [0, 25, 50, 75, 100];
const PEER = 'ktx create';

/** At the peer's size, a crop may be this many dB below it. */
const SLACK = 0.2;
const MOST_TIMES = 3;
/** Where there is no peer: what Basis Universal's RDO takes off its UASTC, and what that loses. */
const MARK = { share: 0.13, decibels: 2.8 };

interface Subject {
  job: { encode?: 'uastc' | 'etc1s'; format?: ShortName; zstd?: number };
  /** What `ktx create` is given. It is left at its default quality. */
  flags?: string[];
}

const SUBJECTS: Record<string, Subject> = {
  uastc: { job: { encode: 'uastc' }, flags: ['--encode', 'uastc', '--uastc-rdo', '--zstd', '9'] },
  etc1s: { job: { encode: 'etc1s' }, flags: ['--encode', 'basis-lz'] },
  bc7: { job: { format: 'bc7', zstd: 9 } },
  'astc-4x4': { job: { format: 'astc-4x4', zstd: 9 } },
  'astc-6x6': { job: { format: 'astc-6x6', zstd: 9 } },
};

interface Crop {
  texels: Image;
  channels: number;
  file: Uint8Array;
}

interface Trial {
  kB: number;
  dB: number;
  ms: number;
}

async function cropOf(name: CropName): Promise<Crop> {
  const texels = await readCrop(name);
  return { texels, channels: CROPS[name].channels.length, file: await png(texels, 0) };
}

function transcodedPsnr({ texels, channels }: Crop, file: Uint8Array): number {
  const args = ['extract', '--transcode', 'rgba8', '--raw', '-', '-'];
  const data = execFileSync(KTX, args, { input: file, maxBuffer: 2 ** 30, stdio: 'pipe' });
  return psnr(texels, channels, texelReader({ ...texels, data }));
}

function ktxCreate(crop: Crop, flags: string[]): Trial {
  const folder = mkdtempSync(join(tmpdir(), 'texkiln-bench-'));
  try {
    const [input, output] = [join(folder, 'in.png'), join(folder, 'out.ktx2')];
    writeFileSync(input, crop.file);
    const format = crop.channels === 4 ? 'R8G8B8A8_UNORM' : 'R8G8B8_UNORM';
    const args = [
      'create',
      '--format',
      format,
      '--assign-tf',
      'linear',
      '--threads',
      '1',
      ...flags,
      input,
      output,
    ];
    const timed = 'LC_ALL=C TIMEFORMAT="CPU %U %S"; time "$0" "$@"';
    const { status, stderr } = spawnSync('bash', ['-c', timed, KTX, ...args], { encoding: 'utf8' });
    assert.equal(status, 0, stderr);
    const [user, system] = /CPU ([\d.]+) ([\d.]+)/.exec(stderr)!.slice(1).map(Number);
    const file = readFileSync(output);
    return { kB: file.length / 1000, dB: transcodedPsnr(crop, file), ms: 1000 * (user + system) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** On the straight line between the two trials around that size. The curve bends above that line. */
function atSize(curve: Trial[], kB: number): Trial {
  const above = curve.findIndex((trial) => trial.kB >= kB);
  if (above < 0) return curve[curve.length - 1];
  if (above === 0) return { ...curve[0], dB: -Infinity };
  const [low, high] = [curve[above - 1], curve[above]];
  const share = (kB - low.kB) / (high.kB - low.kB);
  return { kB, dB: low.dB + share * (high.dB - low.dB), ms: Math.max(low.ms, high.ms) };
}

function meanOf(trials: Trial[]): Trial {
  const of = (figure: keyof Trial): number => mean(trials.map((trial) => trial[figure]));
  return { kB: of('kB'), dB: of('dB'), ms: of('ms') };
}

/** `ours[quality][crop]` */
function againstPeer(ours: Trial[][], theirs: Trial[]): string[] {
  const matched = theirs.map(({ kB }, crop) =>
    atSize(
      ours.map((trials) => trials[crop]),
      kB,
    ),
  );
  const cells = (trials: Trial[], figure: keyof Trial): string[] =>
    [...trials, meanOf(trials)].map((trial) => trial[figure].toFixed(2));
  const worst = Math.max(...theirs.map(({ dB }, crop) => dB - matched[crop].dB));
  return [
    ...aligned([
      ['', ...NAMES, 'mean'],
      [`${PEER}, kB`, ...cells(theirs, 'kB')],
      [`${PEER}, dB`, ...cells(theirs, 'dB')],
      ['texkiln at that size, dB', ...cells(matched, 'dB')],
    ]),
    againstLimit(`dB below ${PEER} on any crop`, worst, SLACK),
    againstLimit(`× the time of ${PEER}`, meanOf(matched).ms / meanOf(theirs).ms, MOST_TIMES),
  ];
}

function againstMark(ours: Trial[][]): string[] {
  const curve = ours.map(meanOf);
  const full = curve[curve.length - 1];
  const lost = full.dB - atSize(curve, (1 - MARK.share) * full.kB).dB;
  return [againstLimit(`dB for ${100 * MARK.share} % of the size`, lost, MARK.decibels)];
}

async function open({ job, flags }: Subject): Promise<Contest> {
  const crops = await Promise.all(NAMES.map(cropOf));
  const engine = await createEngine({ threads: 1 });

  async function texkiln(crop: Crop, quality: number): Promise<Trial> {
    const whole = { op: 'mips', role: 'data', levels: 1, backend: 'cpu', quality, ...job } as const;
    let result!: Awaited<ReturnType<typeof engine.run>>;
    const ms = await cpuTime(async () => (result = await engine.run(whole, [crop.file])));
    const file = result.bytes();
    const dB = flags ? transcodedPsnr(crop, file) : Number(result.report.figures.psnr);
    return { kB: file.length / 1000, dB, ms };
  }

  /** A pass over the crops takes seconds, so the one that gives the figures also gives the time. */
  function contender(name: string, trials: Trial[], run: (crop: Crop) => Trial | Promise<Trial>): Contender {
    return {
      name,
      async check() {
        for (const crop of crops) trials.push(await run(crop));
        const { kB, dB } = meanOf(trials);
        return { kB, dB };
      },
      sample: async () => meanOf(trials).ms,
    };
  }

  const [ours, theirs] = [QUALITIES.map((): Trial[] => []), [] as Trial[]];
  return {
    method: `means of ${NAMES.length} crops of ${CROP_SIDE}², from a PNG to a KTX2 file of one level; CPU time on one thread, in one round`,
    maxRounds: 1,
    baselines: flags ? [PEER] : [],
    contenders: [
      ...QUALITIES.map((quality, at) =>
        contender(`quality=${quality}`, ours[at], (crop) => texkiln(crop, quality)),
      ),
      ...(flags ? [contender(PEER, theirs, (crop) => ktxCreate(crop, flags))] : []),
    ],
    notes() {
      if ([...ours, ...(flags ? [theirs] : [])].some(({ length }) => length < crops.length)) return [];
      return flags ? againstPeer(ours, theirs) : againstMark(ours);
    },
    close: () => engine.close(),
  };
}

export const scenarios: Scenario[] = Object.entries(SUBJECTS).map(([name, subject]) => {
  const [missing] = missingFiles(NAMES);
  return {
    name: `size/${name}`,
    skipped: missing && `${CORPUS} lacks ${missing}; give its folder with --corpus`,
    open: () => open(subject),
  };
});
