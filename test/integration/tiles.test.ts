import { describe, test } from 'vitest';
import { execute, expectSameBytes, expectVerified, useBackends, verifiedOnAll } from '../support/backends.ts';
import { tileImage, tileSteps } from '../support/tiles.ts';

const SHAPES = [
  [1, 1],
  [1, 128],
  [128, 1],
  [128, 8],
  [3, 3],
  [17, 13],
  [64, 64],
  [65, 129],
  [192, 108],
  [255, 257],
];
const VARIANTS = [
  [
    [1, 2, 3, 4, 5, 6],
    ['sum', 'average', 'min', 'max'],
  ],
  [
    [2, 5],
    ['weighted', 'weight', 'weighted', 'average'],
  ],
  [
    [1, 4],
    ['argmin', 'payload', 'payload', 'payload'],
  ],
  [[2], ['argmax', 'payload', 'argmin', 'payload']],
  [[1], ['weight', 'weighted']],
  [[3, 6], ['average']],
];

describe.each(['core', 'compatibility'])('the tile kernel on a %s device', (featureLevel) => {
  const backends = useBackends({ featureLevel });

  describe.each(['zero-weight', 'clamp'])('with %s edges', (edges) => {
    test.each(VARIANTS)('makes levels %j of %j, whole and in bands', async (levels, reductions) => {
      for (const [width, height] of SHAPES) {
        const image = tileImage(reductions, width, height);
        const steps = tileSteps(image, levels, reductions, edges);
        for (const [backend, whole] of Object.entries(await verifiedOnAll(backends, steps, image)))
          expectSameBytes(
            await execute(backends[backend], steps, image, { bandBytes: 20_000 }),
            whole,
            `${width}×${height}`,
          );
      }
    });

    test.each([
      [1920, 1080],
      [2048, 2048],
      [96, 4096],
    ])('reduces a large image of %i×%i', async (width, height) => {
      const image = tileImage(['average'], width, height);
      expectVerified(await execute(backends.gpu, tileSteps(image, [3, 6], ['average'], edges), image));
    });
  });
});
