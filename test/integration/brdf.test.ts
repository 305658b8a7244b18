import { expect, test } from 'vitest';
import { splitSum } from '../../oracle/brdf.ts';
import { useEngine } from '../support/engine.ts';

const { run } = useEngine({ oneShot: true });

// The quadrature is hardest at a grazing view, which only the largest table comes near. docs/numerics.md has the figure.
test('the largest table is within the bound in its first 16 columns, and at every eighth texel', async () => {
  const size = 1024;
  const result = await run({ op: 'brdf', size, format: 'rg32float', container: 'raw', backend: 'cpu' }, []);
  const table = new Float32Array(result.bytes().slice().buffer);
  let worst = 0;
  for (let y = 0; y < size; y++) {
    for (let x = 0; x < size; x++) {
      if (x >= 16 && (x % 8 !== 7 || y % 8 !== 0)) continue;
      for (const [channel, value] of splitSum((x + 0.5) / size, (y + 0.5) / size).entries())
        worst = Math.max(worst, Math.abs(table[2 * (y * size + x) + channel] - value));
    }
  }
  expect(worst).toBeLessThan(2 ** -12);
});
