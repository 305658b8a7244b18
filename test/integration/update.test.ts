import { describe, test } from 'vitest';
import { stackSize } from '../../core/steps/update.ts';
import { dependents } from '../../engine/operations/update/update-regions.ts';
import {
  chainOf,
  execute,
  expectSameBytes,
  expectVerified,
  randomImage,
  sourceOf,
  useBackends,
} from '../support/backends.ts';
import { useEngine } from '../support/engine.ts';
import { expectUpdatesEqualRecompute } from '../support/updates.ts';

const SHAPES = [
  [1, 1],
  [1, 128],
  [128, 1],
  [128, 8],
  [3, 3],
  [17, 13, 3],
  [32, 32, 6],
  [133, 75],
];
const CHAINS = [
  ['rgba8unorm-srgb', {}],
  ['rgba8unorm', { oddSizes: 'spd' }],
  ['rg8snorm', { oddSizes: 'bilinear' }],
  ['rgba16float', { oddSizes: 'bilinear' }],
  ['rgba32float', {}],
  ['rgba16unorm', { reduction: 'minmax' }],
  ['r32float', { op: 'hiz', depth: 'reversed', format: 'r16float' }],
];

const { run } = useEngine();

describe.each(['gpu', 'cpu'])('on %s, random updates equal a full recompute', (backend) => {
  test.each(CHAINS)('of %s with %j', async (format, job) => {
    for (const shape of SHAPES) await expectUpdatesEqualRecompute(run, { backend, ...job }, format, shape, 4);
  });

  test.each([
    [255, 257],
    [1129, 635],
    [1920, 1080],
  ])('of a large image of %i×%i', async (width, height) => {
    await expectUpdatesEqualRecompute(run, { backend }, 'r16float', [width, height], 2);
  });
});

describe.each(['core', 'compatibility'])('a window on a %s device', (featureLevel) => {
  const backends = useBackends({ featureLevel });

  test.each(['area', 'bilinear', 'spd'])(
    'of the %s filter is the same whole, in bands and on cpu',
    async (filter) => {
      const whole = chainOf({ format: 'rgba8unorm', width: 67, height: 41 }, { filter })[1] as any;
      const { from, to } = dependents(whole, { x: 9, y: 4, width: 30, height: 37, firstLayer: 0, layers: 3 });
      const image = randomImage('rgba8unorm', from.width, from.height * 3);
      const steps = [
        {
          kind: 'window',
          inputs: [sourceOf(image)],
          format: 'rgba8unorm',
          ...stackSize(to),
          whole,
          from,
          to,
        },
      ];
      const result = await execute(backends.gpu, steps, image);
      expectVerified(result);
      for (const backend of [backends.gpu, backends.cpu])
        expectSameBytes(await execute(backend, steps, image, { bandBytes: 2000 }), result);
    },
  );
});
