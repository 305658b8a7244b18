// The jobs that bake lighting, on `cpu`, against a plain mip chain. A job that is over its mark fails the run.

import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createEngine, type Engine, type Input, type JobSpec } from '../../engine/index.ts';
import { photoLike } from '../../fixtures/content.ts';
import { cpuTime, type Contender, type Contest, type Row, type Scenario } from '../comparison.ts';
import { image, png } from '../images.ts';

const SUNSET = join(process.env.CORPUS_FOLDER ?? '../shared/corpus', 'hdr/venice_sunset_1k.hdr');
const METHOD = 'CPU time over all threads, on an engine that is open, with backend=cpu';
const MIPS = 'mips, 2048² PNG';
const PROBE_SIDE = 32;

/** The most that a job may take, as a multiple of the baseline. */
type Marks = Record<string, number>;

function contender(engine: Engine, name: string, job: JobSpec, inputs: Input[]): Contender {
  const run = async (verify: boolean): Promise<string | undefined> => {
    const result = await engine.run({ ...job, backend: 'cpu', verify }, inputs);
    result.release();
    return result.report.verify?.status;
  };
  return {
    name,
    check: async () => assert.equal(await run(true), 'pass'),
    sample: () => cpuTime(() => run(false)),
  };
}

function heldTo(marks: Marks, baseline: string): Pick<Contest, 'baselines' | 'misses'> {
  const missed = ({ name, ratios }: Row): string[] =>
    ratios[baseline] > marks[name] ? [`${name} is over its mark of ${marks[name]} × ${baseline}`] : [];
  return { baselines: [baseline], misses: (rows) => rows.flatMap(missed) };
}

async function openJobs(): Promise<Contest> {
  const engine = await createEngine();
  const [picture, sky] = [await png(image('photo', 2048, 2048)), readFileSync(SUNSET)];
  const jobs: [name: string, mark: number, job: JobSpec, input: Input][] = [
    ['specular cube, 1k panorama', 10, { op: 'envmap', kind: 'specular' }, sky],
    ['diffuse cube, 1k panorama', 3, { op: 'envmap', kind: 'diffuse' }, sky],
    ['σ = 16 blur, 2048² PNG', 4, { op: 'convolve', kernel: 'gaussian:16' }, picture],
  ];
  return {
    method: METHOD,
    ...heldTo(Object.fromEntries(jobs.map(([name, mark]) => [name, mark])), MIPS),
    contenders: [
      contender(engine, MIPS, { op: 'mips' }, [picture]),
      ...jobs.map(([name, , job, input]) => contender(engine, name, job, [input])),
    ],
    close: () => engine.close(),
  };
}

async function openProbes(): Promise<Contest> {
  const engine = await createEngine({ limits: { maxLayers: 6000 } });
  const raw = { rawFormat: 'rgba8unorm', rawWidth: PROBE_SIDE, rawHeight: PROBE_SIDE };
  const probes = (count: number): Contender => {
    const job = { op: 'atlas', cube: true, tileSize: PROBE_SIDE, ...raw, rawLayers: 6 * count };
    const faces = photoLike(PROBE_SIDE, 6 * count * PROBE_SIDE);
    const timed = contender(engine, `${count} probes`, job, [faces]);
    // The oracle would take many minutes, so it checks a job of the first few.
    const few = contender(engine, '', { ...job, rawLayers: 6 * 4 }, [
      faces.subarray(0, (4 * faces.length) / count),
    ]);
    return { ...timed, check: () => few.check() };
  };
  return {
    method: `an atlas of cubes of ${PROBE_SIDE}², in at most 3 rounds; ${METHOD}`,
    maxRounds: 3,
    // In proportion, with room for the noise of a shared machine.
    ...heldTo({ '1000 probes': 12 }, '100 probes'),
    contenders: [probes(100), probes(1000)],
    close: () => engine.close(),
  };
}

export const scenarios: Scenario[] = [
  { name: 'lighting/jobs', skipped: existsSync(SUNSET) ? undefined : `${SUNSET} is missing`, open: openJobs },
  { name: 'lighting/probes', open: openProbes },
];
