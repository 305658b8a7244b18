import { expect, test } from 'vitest';
import { createSampler } from '../../engine/index.ts';
import { pngOf, useEngine } from '../support/engine.ts';

const kiln = useEngine();
const checker = pngOf(
  2,
  [0, 255, 255, 0].map((value) => [value, value, value, 255]),
);
const samplerOf = async (job) => createSampler((await kiln.run({ op: 'mips', ...job }, [checker])).bytes());

test('samples linear light, repeats, and blends levels', async () => {
  const sampler = await samplerOf({ format: 'rgba32float', zstd: 3 });
  const red = (u, v, lod) => sampler.sample(u, v, lod)[0];
  expect([red(0.25, 0.25, 0), red(0.75, 0.25, 0), red(-3.25, 7.25, 0)]).toEqual([0, 1, 1]);
  expect([red(0, 0.25, 0), red(0.375, 0.25, 0)]).toEqual([0.5, 0.25]);
  expect([red(0.25, 0.25, 0.5), red(0.25, 0.25, 1)]).toEqual([0.25, 0.5]);
  expect((await samplerOf({})).sample(0, 0, 1)).toEqual(
    [0, 1, 2].map(() => expect.closeTo(0.5029, 4)).concat(1),
  );
});

test.each([
  [0, 0, 1.01],
  [0, 0, -1],
  [0, 0, NaN],
  [NaN, 0, 0],
  [0, 2 ** 21, 0],
  [0, 0, 0, 1],
])('refuses (%d, %d) at %d', async (u, v, lod, layer = 0) => {
  const sampler = await samplerOf({});
  expect(() => sampler.sample(u, v, lod, layer)).toThrow('out of range');
});
