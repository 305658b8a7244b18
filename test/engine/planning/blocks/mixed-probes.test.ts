import { expect, test } from 'vitest';
import { decodedLevels } from '../../../support/compressed.ts';
import { pngOf, useEngine } from '../../../support/engine.ts';

const suite = useEngine({ oneShot: true });

const COLORS = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
  [0, 0, 0, 255],
];
const PANORAMAS = COLORS.map((color) => pngOf(8, Array(32).fill(color)));

async function advisedSize(job, count = 4): Promise<number | undefined> {
  const { warnings } = await suite.engine.plan({ op: 'atlas', ...job }, PANORAMAS.slice(0, count));
  const found = warnings.find(({ code }) => code === 'probes-mixed');
  return found && Number(/; give tileSize=(\d+)$/.exec(found.message)![1]);
}

test.for([
  [{ format: 'bc6h' }, 62],
  [{ encode: 'uastc' }, 62],
  [{ encode: 'etc1s' }, 62],
  [{ target: 'gltf' }, 62],
  [{ format: 'astc-6x6', kind: 'diffuse' }, 16],
  [{ format: 'astc-5x4', tileSize: 22 }, 18],
  [{ format: 'bc1', tileSize: 3, border: 0 }, 4],
  [{ format: 'bc1', tileSize: 5, border: 5 }, 6],
] as const)('%j warns, and tileSize=%i does not', async ([job, tileSize]) => {
  expect([await advisedSize(job), await advisedSize({ ...job, tileSize })]).toEqual([tileSize, undefined]);
});

test.for([
  [{}, 4],
  [{ preset: 'desktop' }, 4],
  [{ format: 'bc6h', kind: 'diffuse' }, 4],
  [{ format: 'bc6h', columns: 2 }, 1],
  [{ format: 'astc-5x4', tileSize: 6, columns: 1 }, 4],
] as const)('%j of %i probes has no block of two', async ([job, count]) => {
  expect(await advisedSize(job, count)).toBeUndefined();
});

test('a pipeline warns if its atlas keeps its size', async () => {
  const then = (step) => advisedSize({ op: 'pipeline', format: 'bc6h', steps: [{ op: 'atlas' }, step] });
  expect([await then({ op: 'pack' }), await then({ op: 'mips', size: '64x64' })]).toEqual([62, undefined]);
});

test('flat probes keep their colours at the advised size, and not at the one that warns', async () => {
  const colorCount = async (tileSize) => {
    const result = await suite.run({ op: 'atlas', format: 'bc1', backend: 'cpu', tileSize }, PANORAMAS);
    return new Set(decodedLevels(result)[0].map(String)).size;
  };
  expect(await colorCount(8)).toBeGreaterThan(COLORS.length);
  expect(await colorCount(await advisedSize({ format: 'bc1', tileSize: 8 }))).toBe(COLORS.length);
});
