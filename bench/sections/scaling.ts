// 16384² against sixteen jobs of 4096²: the same texels, so the ratio is that of the time a texel.

import { createEngine, type Engine, type Result } from '../../engine/index.ts';
import { wallTime, type Contest, type Scenario } from '../comparison.ts';
import { assertClose, image, levelsOf } from '../images.ts';

const SMALL = 4096;
const LARGE = 4 * SMALL;

function tiled(tile: Uint8Array, side: number): Uint8Array {
  const row = 4 * side;
  const whole = new Uint8Array(16 * tile.length);
  for (let at = 0; at < 16 * side; at++) {
    const y = (at >> 2) % side;
    whole.set(tile.subarray(y * row, (y + 1) * row), at * row);
  }
  return whole;
}

/** The process's growth during a job, sampled, plus the input that it held already. */
async function peakBytes(inputBytes: number, job: () => Promise<Result>): Promise<[number, Result]> {
  const before = process.memoryUsage.rss();
  let peak = before;
  const poll = setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 2);
  const result = await job().finally(() => clearInterval(poll));
  return [Math.max(peak, process.memoryUsage.rss()) - before + inputBytes, result];
}

async function open(backend: string): Promise<Contest> {
  const engine: Engine = await createEngine();
  const small = image('photo', SMALL, SMALL).data;
  const large = tiled(small, SMALL);
  const run = (data: Uint8Array, side: number, verify = false): Promise<Result> =>
    engine.run(
      {
        op: 'mips',
        backend,
        verify,
        role: 'color',
        container: 'raw',
        rawFormat: 'rgba8unorm',
        rawWidth: side,
        rawHeight: side,
      },
      [data],
    );
  const verified = levelsOf(await run(small, SMALL, true), 'rgba8unorm-srgb');
  const sixteen = async (): Promise<void> => {
    for (let job = 0; job < 16; job++) await run(small, SMALL);
  };

  async function checkLarge(): Promise<Record<string, number>> {
    const [peak, result] = await peakBytes(large.length, () => run(large, LARGE));
    const levels = levelsOf(result, 'rgba8unorm-srgb');
    for (const [level, { data, width }] of verified.entries())
      assertClose(`level ${level}`, levels[level].data, tiled(data, width));
    return {
      'peak MiB': peak / 2 ** 20,
      'input and output MiB': (large.length + result.byteLength) / 2 ** 20,
    };
  }

  return {
    method: `wall time on ${backend}, raw sRGB texels in and levels out`,
    baselines: ['16 × 4096²'],
    contenders: [
      { name: '16384²', check: checkLarge, sample: () => wallTime(() => run(large, LARGE)) },
      { name: '16 × 4096²', check: sixteen, sample: () => wallTime(sixteen) },
    ],
    close: () => engine.close(),
  };
}

export const scenarios: Scenario[] = ['cpu', 'gpu'].map((backend) => ({
  name: `scaling/${backend}`,
  open: () => open(backend),
}));
