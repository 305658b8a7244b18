import { expect, test } from 'vitest';
import { imageFrom } from '../../support/backends.ts';
import { pngOf, rawOf, useEngine } from '../../support/engine.ts';
import { tileImage } from '../../support/tiles.ts';

const { run, texture } = useEngine();

const RAMP = imageFrom('r32float', 3, 3, (x, y) => [1 + x + 3 * y]);
const LARGEST = 2 ** 128 - 2 ** 104;

async function tiles(job, image, layers = 1) {
  const [raw, bytes] = rawOf(image, layers);
  const result = await run({ op: 'tiles', verify: true, ...raw, ...job }, [bytes]);
  return { ...result.report, floats: [...new Float32Array(Uint8Array.from(result.bytes()).buffer)] };
}

test.each(['gpu', 'cpu', 'reference'])('%s counts each texel once, or repeats the edge', async (backend) => {
  const job = { backend, blocks: '4,2', reduction: 'sum,max' };
  const counted = await tiles(job, RAMP);
  expect(counted.floats).toEqual([12, 5, 9, 6, 15, 8, 9, 9, 45, 9]);
  expect(counted.levels).toEqual([
    { width: 2, height: 2, layers: 1, offset: 0, byteLength: 32 },
    { width: 1, height: 1, layers: 1, offset: 32, byteLength: 8 },
  ]);
  expect((await tiles({ ...job, edges: 'clamp' }, RAMP)).floats).toEqual([12, 5, 96, 9]);
});

test.each(['gpu', 'reference'])('%s weights means, and breaks ties by the least payload', async (backend) => {
  const texels = [
    [2, 1, 7, 5],
    [6, 3, 7, 4],
    [9, 0, 1, 0],
    [8, 0, 2, 3],
  ];
  const image = imageFrom('rgba32float', 4, 1, (x) => texels[x]);
  const { floats } = await tiles({ backend, blocks: 2, reduction: 'weighted,weight,argmax,payload' }, image);
  expect(floats).toEqual([5, 4, 7, 4, 0, 0, 2, 3]);
});

test('all six levels of every layer pass the oracle', async () => {
  const reduction = ['sum', 'average', 'min', 'max'];
  const { levels, verify } = await tiles({ reduction }, tileImage(reduction, 67, 3 * 35), 3);
  expect(verify.status).toBe('pass');
  expect(levels.map(({ width, height, layers }) => `${width}×${height}×${layers}`).join(' ')).toBe(
    '34×18×3 17×9×3 9×5×3 5×3×3 3×2×3 2×1×3',
  );
});

test('the largest and smallest floats neither overflow a mean nor vanish from a fold', async () => {
  const image = imageFrom('rgba32float', 64, 64, (x) => [LARGEST, LARGEST, (x + 1) * 2 ** -149, x ? 1 : NaN]);
  const { floats, warnings } = await tiles({ reduction: 'sum,average,min,max' }, image);
  expect(floats.slice(-4)).toEqual([
    LARGEST,
    expect.toSatisfy((mean) => mean > 0.99999 * LARGEST && mean <= LARGEST),
    2 ** -149,
    1,
  ]);
  expect(warnings.map(({ code }) => code)).toEqual(['non-finite']);
});

test('a picture is data unless it is called colour, and one block size fits in KTX2', async () => {
  const png = pngOf(2, [
    [0, 0, 51, 255],
    [0, 0, 255, 255],
  ]);
  const job = {
    op: 'tiles',
    blocks: 2,
    container: 'ktx2',
    swizzle: 'b000',
    reduction: 'min,max',
    backend: 'reference',
  };
  expect((await texture(job, png)).texels(0)).toEqual([[Math.fround(0.2), 0]]);
  expect((await texture({ ...job, role: 'color' }, png)).texels(0)[0][0]).toBeCloseTo(0.0331, 4);
});

test.each([
  [{ blocks: 3 }, /use any of 2, 4, 8/],
  [{ blocks: '2,128' }, /use any of 2, 4, 8/],
  [{ reduction: 'sum,mean' }, /one of sum, average/],
  [{ reduction: 'weighted' }, /no weight channel/],
  [{ reduction: 'weight,weight' }, /2 weight channels/],
  [{ reduction: 'min,payload' }, /payload without a key/],
  [{ reduction: 'minmax', format: 'r32float' }, /use format=rg32float/],
  [{ format: 'rgba16float' }, /gives float32/],
  [{ container: 'ktx2' }, /not a mip chain/],
  [{ nonFinite: 'keep' }, /finite values only/],
])('%j is refused with the reason', async (job, reason) => {
  await expect(tiles(job, RAMP)).rejects.toThrow(reason);
});
