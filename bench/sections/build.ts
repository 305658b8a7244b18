// A folder of pictures to mip chains, from process start to the last file on disk.

import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { closeSync, mkdirSync, mkdtempSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { read } from 'ktx-parse';
import type { BuildReport } from '../../assets/build.ts';
import { fullChainLength, type Image } from '../../core/texture.ts';
import { mapConcurrently } from '../../engine/runtime/concurrency.ts';
import { texelReader } from '../../oracle/texels.ts';
import { KTX } from '../../test/support/ktx.ts';
import { mosaic, OPAQUE_CROPS } from '../blocks/mosaic.ts';
import { psnr } from '../blocks/psnr.ts';
import { type Contest, type Scenario, wallTime } from '../comparison.ts';
import { assertClose, image } from '../images.ts';
import { pngSeries } from '../png-series.ts';
import { againstLimit } from '../table.ts';
import { runTexkiln, type Usage, usageNotes } from '../usage.ts';

const run = promisify(execFile);
const CREATE = 'create --format R8G8B8A8_SRGB --assign-tf srgb --generate-mipmap --mipmap-filter box'.split(
  ' ',
);
const EXTRACT = 'extract --transcode rgba8 --raw - -'.split(' ');
const COLD = 'texkiln build, cold';
const BASELINE = 'ktx create, one a core';

/** Fresh memory for each file would take longer than the work that is checked. */
function readInto(buffer: Buffer, path: string): Buffer {
  const file = openSync(path, 'r');
  const length = readSync(file, buffer);
  closeSync(file);
  return buffer.subarray(0, length);
}

/** What is built, and how a result is checked. */
interface Kind {
  picture(side: number): Promise<{ image: Image; content: string }>;
  job: Record<string, string>;
  /** More flags of `ktx create`. */
  flags: string[];
  /** Where ktx would take many minutes, it makes only this many files on each core, once, and its time is scaled up. */
  ktxFilesACore?: number;
  /** Of a file's level 0. ktx averages in sRGB, so no other level has one right value for both. */
  check(file: Buffer, source: Image, index: number): Record<string, number> | void;
  notes?: Contest['notes'];
}

/** Each file has another of the picture's rows as its last: no two are alike, so no cache can serve one for another. */
function lastRow({ data, width }: Image, index: number): Uint8Array {
  return data.subarray(4 * width * index, 4 * width * (index + 1));
}

const TEXELS: Kind = {
  picture: async (side) => ({ image: image('photo', side, side), content: 'a generated photo' }),
  job: {},
  flags: [],
  check(file, source, index) {
    const [{ levelData }] = read(file).levels;
    const end = -4 * source.width;
    assertClose(`level 0 of file ${index}`, levelData.subarray(0, end), source.data.subarray(0, end));
    assertClose(`the last row of file ${index}`, levelData.subarray(end), lastRow(source, index));
  },
};

const UASTC: Kind = {
  picture: (side) => mosaic(OPAQUE_CROPS, side),
  job: { encode: 'uastc' },
  flags: ['--encode', 'uastc', '--threads', '1'],
  ktxFilesACore: 2,
  check(file, source, index) {
    // The other files have the same blocks, but for their last row.
    if (index > 0) return undefined;
    const data = execFileSync(KTX, EXTRACT, {
      input: file,
      maxBuffer: 2 * source.data.length,
      stdio: 'pipe',
    });
    return { dB: psnr({ ...source, height: source.height - 1 }, 3, texelReader({ ...source, data })) };
  },
  notes(rows) {
    const [ours, theirs] = [COLD, BASELINE].map((wanted) => rows.find(({ name }) => name === wanted));
    if (!ours || !theirs) return [];
    return [
      againstLimit('× the time of ktx create, with an H100,', ours.ratios[BASELINE], 0.1),
      againstLimit('dB below ktx create', theirs.figures.dB - ours.figures.dB, 0),
    ];
  },
};

async function open(kind: Kind, count: number, side: number): Promise<Contest> {
  const folder = mkdtempSync(join(tmpdir(), 'texkiln-bench-'));
  const cores = availableParallelism();
  const indices = Array.from({ length: count }, (_, index) => index);
  const input = (index: number): string => join(folder, `${index}.png`);
  const output = (name: string, index: number): string => join(folder, name, `${index}.ktx2`);
  const clear = (name: string): void => {
    rmSync(join(folder, name), { recursive: true, force: true });
    mkdirSync(join(folder, name));
  };
  const { image: source, content } = await kind.picture(side);
  const fileWith = await pngSeries(source);
  for (const index of indices) writeFileSync(input(index), fileWith(lastRow(source, index)));

  const buffer = Buffer.alloc(2 * source.data.length);
  /** Returns the figures of the first. */
  const checkFiles = (name: string, made = indices): Record<string, number> | void =>
    made.map((index) => {
      const file = readInto(buffer, output(name, index));
      assert.equal(read(file).levels.length, fullChainLength(source));
      return kind.check(file, source, index);
    })[0];

  async function build(name: string, expected: keyof BuildReport['counts']): Promise<Usage> {
    const manifest = join(folder, name, 'texkiln.json');
    writeFileSync(
      manifest,
      JSON.stringify({ version: 1, jobs: [{ input: '../*.png', output: '{name}.ktx2', ...kind.job }] }),
    );
    const { stdout, stderr, usage } = await runTexkiln(['build', manifest]);
    assert.match(stdout, new RegExp(`^${count} ${expected} in`, 'm'), stderr);
    return usage;
  }

  /** Clearing up is not timed. */
  function cold(name: string, work: () => Promise<unknown>): Promise<number> {
    clear(name);
    return wallTime(work);
  }

  const rounds: Usage[] = [];
  const timeBuild = (): Promise<number> =>
    cold('cold', async () => rounds.push(await build('cold', 'built')));

  const ofKtx = indices.slice(0, cores * (kind.ktxFilesACore ?? count));
  const create = (index: number): Promise<unknown> =>
    run(KTX, [...CREATE, ...kind.flags, input(index), output('ktx', index)]);
  const timeKtx = async (): Promise<number> =>
    ((await cold('ktx', () => mapConcurrently(ofKtx, cores, create))) * count) / ofKtx.length;
  let checkedKtxMs = 0;

  const scaled = ofKtx.length < count ? `; ktx's time is scaled up from one round of ${ofKtx.length}` : '';
  return {
    method: `wall time for ${count} PNG files of ${content} on ${cores} cores, at most 3 rounds${scaled}`,
    baselines: [BASELINE],
    maxRounds: 3,
    contenders: [
      { name: COLD, sample: timeBuild, check: () => timeBuild().then(() => checkFiles('cold')) },
      {
        name: BASELINE,
        // ktx has no cache to warm, so the checked run can serve as every round.
        sample: kind.ktxFilesACore ? async () => checkedKtxMs : timeKtx,
        async check() {
          checkedKtxMs = await timeKtx();
          return checkFiles('ktx', ofKtx);
        },
      },
      {
        name: 'texkiln build, unchanged',
        check: async () => {
          clear('warm');
          await build('warm', 'built');
          checkFiles('warm');
        },
        sample: () => wallTime(() => build('warm', 'unchanged')),
      },
    ],
    // The first was the check.
    notes: (rows) => [...usageNotes(rounds.slice(1), count), ...(kind.notes?.(rows) ?? [])],
    close: () => rmSync(folder, { recursive: true }),
  };
}

export const scenarios: Scenario[] = [
  { name: 'build/128 of 2048x2048', open: () => open(TEXELS, 128, 2048) },
  { name: 'build/8 of 512x512', open: () => open(TEXELS, 8, 512) },
  { name: 'build/uastc/128 of 2048x2048', open: () => open(UASTC, 128, 2048) },
  { name: 'build/uastc/2 of 512x512', open: () => open(UASTC, 2, 512) },
];
