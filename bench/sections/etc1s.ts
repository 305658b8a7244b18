// ETC1S on the measuring set, at the size that `ktx create` gives by default.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readerFor } from '../../codecs/readers.ts';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { createEngine } from '../../engine/index.ts';
import { mapConcurrently } from '../../engine/runtime/concurrency.ts';
import { texelReader } from '../../oracle/texels.ts';
import { CORPUS } from '../../test/support/corpus.ts';
import { KTX } from '../../test/support/ktx.ts';
import { CROP_SIDE, CROPS, missingFiles, readCrop, type CropName } from '../blocks/crops.ts';
import { mean, verdict } from '../blocks/marks.ts';
import { psnr } from '../blocks/psnr.ts';
import { cpuTime, type Contest, type Scenario } from '../comparison.ts';
import { png } from '../images.ts';
import { againstLimit, aligned } from '../table.ts';

const NAMES: CropName[] = ['photo', 'bark', 'leather', 'orm', 'leaf', 'decal'];
const SLACK = { mean: 0.2, crop: 0.2 };
const TIME_LIMIT = 3;

/** As linear data, since for sRGB it weighs the channels by how they are seen, which lowers its PSNR. */
function createdByKtx(picture: Uint8Array, channels: number): { file: Uint8Array; ms: number } {
  const cwd = mkdtempSync(join(tmpdir(), 'texkiln-bench-'));
  try {
    writeFileSync(join(cwd, 'in.png'), picture);
    const format = channels === 4 ? 'R8G8B8A8_UNORM' : 'R8G8B8_UNORM';
    const create = `"$0" create --threads 1 --format ${format} --assign-tf linear --encode basis-lz in.png out.ktx2`;
    const script = `LC_ALL=C TIMEFORMAT="CPU %U %S"; time ${create}`;
    const { stderr, status } = spawnSync('bash', ['-c', script, KTX], { cwd, encoding: 'utf8' });
    assert.equal(status, 0, stderr);
    const [, user, system] = /CPU ([\d.]+) ([\d.]+)/.exec(stderr)!.map(Number);
    return { file: readFileSync(join(cwd, 'out.ktx2')), ms: 1000 * (user + system) };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

async function open(): Promise<Contest> {
  const engine = await createEngine({ threads: 1 });
  const encode = async (picture: Uint8Array, quality: number): Promise<Uint8Array> => {
    const job = { op: 'mips', role: 'data', levels: 1, encode: 'etc1s', backend: 'cpu', quality } as const;
    return (await engine.run(job, [picture])).bytes();
  };

  const crops = await mapConcurrently(NAMES, 1, async (name) => {
    const [texels, channels] = [await readCrop(name), CROPS[name].channels.length];
    const picture = await png(texels, 0);
    async function measured(file: Uint8Array): Promise<{ bytes: number; decibels: number }> {
      const [reader, options] = [readerFor(file), { limits: DEFAULT_LIMITS }];
      const [[decoded]] = await reader.decode(file, await reader.inspect(file, options), options);
      return { bytes: file.length, decibels: psnr(texels, channels, texelReader(decoded)) };
    }
    const theirs = await measured(createdByKtx(picture, channels).file);
    let [quality, tooHigh] = [0, 101];
    while (tooHigh - quality > 1) {
      const middle = (quality + tooHigh) >> 1;
      if ((await encode(picture, middle)).length <= theirs.bytes) quality = middle;
      else tooHigh = middle;
    }
    return { picture, channels, theirs, quality, ours: await measured(await encode(picture, quality)) };
  });

  const decibels = (whose: 'ours' | 'theirs'): number[] => crops.map((crop) => crop[whose].decibels);
  const lines = (name: string, whose: 'ours' | 'theirs'): string[][] => [
    [`${name}, bytes`, ...crops.map((crop) => String(crop[whose].bytes))],
    [`${name}, dB`, ...decibels(whose).map((value) => value.toFixed(2))],
  ];
  return {
    method: `mean CPU time of a ${CROP_SIDE}² PNG on one thread, at the highest quality whose file is no larger than that of ktx create; texkiln's engine is warm`,
    maxRounds: 3,
    baselines: ['ktx create'],
    contenders: [
      {
        name: 'texkiln',
        check: async () => ({ dB: mean(decibels('ours')) }),
        sample: async () =>
          mean(
            await mapConcurrently(crops, 1, ({ picture, quality }) =>
              cpuTime(() => encode(picture, quality)),
            ),
          ),
      },
      {
        name: 'ktx create',
        check: async () => ({ dB: mean(decibels('theirs')) }),
        sample: async () => mean(crops.map(({ picture, channels }) => createdByKtx(picture, channels).ms)),
      },
    ],
    notes: ([{ ratios }]) => [
      ...aligned([
        ['', ...NAMES],
        ...lines('ktx create', 'theirs'),
        ...lines('texkiln', 'ours'),
        ['texkiln, quality', ...crops.map(({ quality }) => String(quality))],
      ]),
      `the mark of its PSNR less ${SLACK.crop} dB is ${verdict(decibels('ours'), decibels('theirs'), SLACK)}`,
      againstLimit('× the time of ktx create', ratios['ktx create'], TIME_LIMIT),
    ],
    close: () => engine.close(),
  };
}

const [missing] = missingFiles(NAMES);

export const scenarios: Scenario[] = [
  {
    name: 'quality/etc1s',
    skipped: missing && `${CORPUS} lacks ${missing}; give its folder with --corpus`,
    open,
  },
];
