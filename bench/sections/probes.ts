// 1,000 probes against ten jobs of 100: the same probes, so the ratio is that of the time a probe.

import type { JobSpec } from '../../core/job.ts';
import { createEngine } from '../../engine/index.ts';
import { cpuTime, type Contest, type Scenario } from '../comparison.ts';
import { assertClose, image } from '../images.ts';

const SIDE = 32;
const [FEW, MANY] = [100, 1000];
/** The probes repeat after this many, so the oracle need only judge these. */
const DISTINCT = 10;

const RAW = { rawFormat: 'rgba8unorm', rawWidth: SIDE, rawHeight: SIDE, rawLayers: 6, cube: true } as const;

/** Each lays `DISTINCT` probes in a row. */
const JOBS: Record<string, (count: number) => JobSpec> = {
  'ambient-cube': (count) => ({ op: 'probes', grid: `${DISTINCT}x${count / DISTINCT}x1` }),
  sh1: (count) => ({ op: 'probes', kind: 'sh1', grid: `${DISTINCT}x${count / DISTINCT}x1` }),
  atlas: () => ({ op: 'atlas', tileSize: SIDE, columns: DISTINCT }),
  'diffuse-atlas': () => ({ op: 'atlas', kind: 'diffuse', columns: DISTINCT }),
};

/** The result of one row of probes, with each of its `parts` repeated for every row. */
function repeated(row: Uint8Array, parts: number, rows: number): Uint8Array {
  const length = row.length / parts;
  const pieces = Array.from({ length: parts * rows }, (_, at) => {
    const part = Math.floor(at / rows);
    return row.subarray(part * length, (part + 1) * length);
  });
  return Buffer.concat(pieces);
}

async function open(name: string): Promise<Contest> {
  const engine = await createEngine();
  const { data } = image('photo', SIDE, 6 * SIDE * DISTINCT);
  const bytes = data.length / DISTINCT;
  const run = async (count: number, verify = false): Promise<Uint8Array> => {
    const files = Array.from({ length: count }, (_, at) =>
      data.subarray((at % DISTINCT) * bytes).subarray(0, bytes),
    );
    const job = {
      ...JOBS[name](count),
      ...RAW,
      role: 'color',
      backend: 'cpu',
      container: 'raw',
      verify,
    } as const;
    return (await engine.run(job, files)).bytes();
  };
  const verified = await run(DISTINCT, true);
  const parts = { 'ambient-cube': 6, sh1: 3 }[name] ?? 1;
  const check = (count: number) => async (): Promise<void> =>
    assertClose('the result', await run(count), repeated(verified, parts, count / DISTINCT));
  const inTens = async (): Promise<void> => {
    for (let job = 0; job < MANY / FEW; job++) await run(FEW);
  };
  return {
    method: `CPU time of all threads on cpu, from cubes of ${SIDE}², at most 3 rounds`,
    maxRounds: 3,
    baselines: ['10 × 100'],
    contenders: [
      { name: '1000', check: check(MANY), sample: () => cpuTime(() => run(MANY)) },
      { name: '10 × 100', check: check(FEW), sample: () => cpuTime(inTens) },
    ],
    close: () => engine.close(),
  };
}

export const scenarios: Scenario[] = Object.keys(JOBS).map((name) => ({
  name: `probes/${name}`,
  open: () => open(name),
}));
