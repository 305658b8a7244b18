// A folder of pictures to mip chains, from process start to the last file on disk.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { closeSync, mkdirSync, mkdtempSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { read } from 'ktx-parse';
import type { BuildReport } from '../../assets/build.ts';
import { fullChainLength } from '../../core/texture.ts';
import { mapConcurrently } from '../../engine/runtime/concurrency.ts';
import { KTX } from '../../test/support/ktx.ts';
import { type Contender, type Contest, type Scenario, wallTime } from '../comparison.ts';
import { assertClose, image } from '../images.ts';
import { pngSeries } from '../png-series.ts';

const run = promisify(execFile);
const CREATE = 'create --format R8G8B8A8_SRGB --assign-tf srgb --generate-mipmap --mipmap-filter box'.split(
  ' ',
);
const BASELINE = 'ktx create, one a core';

/** Fresh memory for each file would take longer than the work that is checked. */
function readInto(buffer: Buffer, path: string): Buffer {
  const file = openSync(path, 'r');
  const length = readSync(file, buffer);
  closeSync(file);
  return buffer.subarray(0, length);
}

async function open(count: number, side: number): Promise<Contest> {
  const folder = mkdtempSync(join(tmpdir(), 'texkiln-bench-'));
  const cores = availableParallelism();
  const indices = Array.from({ length: count }, (_, index) => index);
  const input = (index: number): string => join(folder, `${index}.png`);
  const output = (name: string, index: number): string => join(folder, name, `${index}.ktx2`);
  const clear = (name: string): void => {
    rmSync(join(folder, name), { recursive: true, force: true });
    mkdirSync(join(folder, name));
  };
  // One photo, with another of its rows as the last: no two files are alike, so no cache can serve one for another.
  const photo = image('photo', side, side);
  const lastRow = (index: number): Uint8Array =>
    photo.data.subarray(4 * side * index, 4 * side * (index + 1));
  const fileWith = await pngSeries(photo);
  for (const index of indices) writeFileSync(input(index), fileWith(lastRow(index)));

  const buffer = Buffer.alloc(2 * photo.data.length);
  // ktx averages in sRGB, so only level 0 has one right value for both.
  const checkFiles = (name: string): void => {
    for (const index of indices) {
      const { levels } = read(readInto(buffer, output(name, index)));
      assert.equal(levels.length, fullChainLength({ width: side, height: side }));
      const [{ levelData }] = levels;
      assertClose(
        `level 0 of file ${index}`,
        levelData.subarray(0, -4 * side),
        photo.data.subarray(0, -4 * side),
      );
      assertClose(`the last row of file ${index}`, levelData.subarray(-4 * side), lastRow(index));
    }
  };

  async function build(name: string, expected: keyof BuildReport['counts']): Promise<void> {
    const manifest = join(folder, name, 'texkiln.json');
    writeFileSync(
      manifest,
      JSON.stringify({ version: 1, jobs: [{ input: '../*.png', output: '{name}.ktx2' }] }),
    );
    const { stdout } = await run(process.execPath, ['dist/texkiln.cjs', 'build', manifest]);
    assert.match(stdout, new RegExp(`^${count} ${expected} in`, 'm'));
  }

  /** Clearing up is not timed. */
  function cold(label: string, name: string, work: () => Promise<unknown>): Contender {
    const sample = (): Promise<number> => {
      clear(name);
      return wallTime(work);
    };
    return { name: label, sample, check: () => sample().then(() => checkFiles(name)) };
  }

  return {
    method: `wall time for ${count} PNG files on ${cores} cores, at most 3 rounds`,
    baselines: [BASELINE],
    maxRounds: 3,
    contenders: [
      cold('texkiln build, cold', 'cold', () => build('cold', 'built')),
      cold(BASELINE, 'ktx', () =>
        mapConcurrently(indices, cores, (index) => run(KTX, [...CREATE, input(index), output('ktx', index)])),
      ),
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
    close: () => rmSync(folder, { recursive: true }),
  };
}

export const scenarios: Scenario[] = [
  { name: 'build/128 of 2048x2048', open: () => open(128, 2048) },
  { name: 'build/8 of 512x512', open: () => open(8, 512) },
];
