// A cold BC7 build of a folder of pictures, against only decoding them.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { BuildReport } from '../../assets/build.ts';
import { createEngine } from '../../engine/index.ts';
import { mosaic, OPAQUE_CROPS } from '../blocks/mosaic.ts';
import { wallTime, type Contest, type Scenario } from '../comparison.ts';
import { pngSeries } from '../png-series.ts';
import { SHARP_DECODE, sharpDecode } from '../sharp-decode.ts';
import { runTexkiln, type Usage, usageNotes } from '../usage.ts';

const JOB = { op: 'mips', format: 'bc7', role: 'color' };
const MARK = "With a GPU, the mark is 0.7 × sharp's rate, which is 1.43 × its time.";

/** The part of a build that is not files: a process that starts, compresses texels that it has in memory, and ends. */
const COMPRESSOR = `
  import { readFileSync } from 'node:fs';
  import { createEngine } from './dist/index.js';
  const [job, texels] = [JSON.parse(process.argv[1]), readFileSync(process.argv[2])];
  const engine = await createEngine({ oneShot: true });
  let left = Number(process.argv[3]);
  await Promise.all(Array.from({ length: 4 }, async () => {
    while (left-- > 0) {
      const result = await engine.run(job, [texels]);
      console.log(result.report.format);
      result.release();
    }
  }));
  await engine.close();
`;

async function open(count: number, side: number): Promise<Contest> {
  const folder = mkdtempSync(join(tmpdir(), 'texkiln-bench-'));
  const project = join(folder, 'project');
  const input = (index: number): string => join(folder, `${index}.png`);
  // Each file has another of the picture's rows as its last, so no cache can serve one for another.
  const { image, content } = await mosaic(OPAQUE_CROPS, side);
  const fileWith = await pngSeries(image);
  for (let index = 0; index < count; index++)
    writeFileSync(input(index), fileWith(image.data.subarray(4 * side * index, 4 * side * (index + 1))));

  const texels = join(folder, 'texels.bin');
  writeFileSync(texels, image.data);

  const backends = new Set<string | undefined>();
  const rounds: Usage[] = [];
  /** Clearing up is not timed. */
  async function sample(): Promise<number> {
    rmSync(project, { recursive: true, force: true });
    mkdirSync(project);
    const jobs = [{ input: '../*.png', output: '{name}.ktx2', ...JOB }];
    writeFileSync(join(project, 'texkiln.json'), JSON.stringify({ version: 1, jobs }));
    const { stdout, stderr, usage } = await runTexkiln(['build', project, '--json']);
    assert.ok(stdout, stderr);
    const { counts, results } = JSON.parse(stdout) as BuildReport;
    assert.equal(counts.built, count);
    for (const result of results) if (result.status === 'built') backends.add(result.backend);
    rounds.push(usage);
    return usage.wallMs;
  }

  async function compressAlone(): Promise<void> {
    const raw = { rawFormat: image.format, rawWidth: side, rawHeight: side };
    const job = { ...JOB, ...raw, backend: backends.has('gpu') ? 'gpu' : 'cpu' };
    const args = ['--input-type=module', '-e', COMPRESSOR, JSON.stringify(job), texels, `${count}`];
    const { stdout } = await promisify(execFile)(process.execPath, args);
    assert.equal(stdout, 'bc7-rgba-unorm-srgb\n'.repeat(count));
  }

  async function check(): Promise<void> {
    await sample();
    const engine = await createEngine({ oneShot: true });
    try {
      for (const index of [0, count - 1]) {
        const expected = await engine.run({ ...JOB, backend: 'cpu' }, [readFileSync(input(index))]);
        assert.ok(readFileSync(join(project, `${index}.ktx2`)).equals(expected.bytes()), `file ${index}`);
      }
    } finally {
      await engine.close();
    }
  }

  return {
    method: `wall time for ${count} PNG files on ${availableParallelism()} cores, at most 3 rounds; ${content}`,
    baselines: [SHARP_DECODE],
    maxRounds: 3,
    contenders: [
      { name: 'texkiln build, cold', sample, check },
      { name: 'compressing alone, cold', check: compressAlone, sample: () => wallTime(compressAlone) },
      sharpDecode(input(0), count),
    ],
    // The first was the check.
    notes: () => [
      ...usageNotes(rounds.slice(1), count),
      `The build ran on ${[...backends].join(' and ')}. ${MARK}`,
    ],
    close: () => rmSync(folder, { recursive: true }),
  };
}

export const scenarios: Scenario[] = [
  { name: 'build/bc7/128 of 2048x2048', open: () => open(128, 2048) },
  { name: 'build/bc7/4 of 512x512', open: () => open(4, 512) },
];
