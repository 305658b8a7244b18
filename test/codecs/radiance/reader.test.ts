import { expect, test } from 'vitest';
import { encodeRadiance } from '../../../fixtures/radiance.ts';
import { readPicture } from '../read-picture.ts';

/** Flat texels whose red is the given whole number. */
const flat = (...reds: number[]) => reds.flatMap((red) => [red, 0, 0, 136]);
const reds = async (file: Uint8Array) => (await readPicture(file)).values().filter((_, i) => i % 4 === 0);

test.each(['\n', '\r\n'])(
  'values are mantissa × 2^(exponent − 136), with lines ending in %j',
  async (newline) => {
    const { values, info } = await readPicture(
      encodeRadiance('-Y 1 +X 2', [10, 128, 64, 129, 9, 9, 9, 0], undefined, newline),
    );
    expect(info).toMatchObject({ fileType: 'hdr', format: 'rgba32float', hasAlpha: false, warnings: [] });
    expect(values()).toEqual([10 / 128, 1, 0.5, 1, 0, 0, 0, 1]);
  },
);

test.each([
  ['-Y 2 +X 3', [1, 2, 3, 4, 5, 6]],
  ['-Y 2 -X 3', [3, 2, 1, 6, 5, 4]],
  ['+Y 2 +X 3', [4, 5, 6, 1, 2, 3]],
  ['+Y 2 -X 3', [6, 5, 4, 3, 2, 1]],
  ['+X 3 -Y 2', [1, 4, 2, 5, 3, 6]],
  ['+X 3 +Y 2', [4, 1, 5, 2, 6, 3]],
  ['-X 3 -Y 2', [3, 6, 2, 5, 1, 4]],
  ['-X 3 +Y 2', [6, 3, 5, 2, 4, 1]],
])('%s is read from the top left', async (resolution, stored) => {
  expect(await reds(encodeRadiance(resolution, flat(...stored)))).toEqual([1, 2, 3, 4, 5, 6]);
});

test('old runs add up, each 256 times the one before', async () => {
  const file = encodeRadiance('-Y 1 +X 260', [...flat(7), 1, 1, 1, 2, 1, 1, 1, 1, ...flat(9)]);
  expect(await reds(file)).toEqual([...Array.from({ length: 259 }, () => 7), 9]);
});

test('new runs and literals are read by component', async () => {
  const file = encodeRadiance('-Y 1 +X 8', [2, 2, 0, 8, 3, 1, 2, 3, 133, 4, 136, 0, 136, 0, 136, 136]);
  expect(await reds(file)).toEqual([1, 2, 3, 4, 4, 4, 4, 4]);
});

test.each([
  [['EXPOSURE=2', 'EXPOSURE= 0.25'], ['exposure-ignored'], 'bt709'],
  [['COLORCORR=1 1 0.5'], ['exposure-ignored'], 'bt709'],
  [['COLORCORR= 2 1 4', 'COLORCORR= 0.5 1 0.25'], [], 'bt709'],
  [['EXPOSURE=1.000', 'PRIMARIES=0 0 0 0 0 0 0 0'], [], 'bt709'],
  [['PRIMARIES= 0.708 0.292 0.17 0.797 0.131 0.046 0.3127 0.329'], [], 'bt2020'],
  [['PRIMARIES=0.7 0.3 0 1 0 0 0.3 0.3'], ['primaries-ignored'], 'unspecified'],
])('%j leaves the values alone', async (lines, codes, primaries) => {
  const { values, warnings, info } = await readPicture(encodeRadiance('-Y 1 +X 1', flat(3), lines));
  expect([values()[0], warnings, info.primaries]).toEqual([3, codes, primaries]);
  expect(info.revisions).toBeUndefined();
});

const xyze = (...texel: number[]) =>
  readPicture(encodeRadiance('-Y 1 +X 1', texel, ['FORMAT=32-bit_rle_xyze']));

test('equal X, Y and Z are grey', async () => {
  const { values, warnings, info } = await xyze(179, 179, 179, 136);
  expect([values(), warnings, info.revisions]).toEqual([
    [179, 179, 179, 1],
    ['xyz-converted'],
    ['radiance-white/1'],
  ]);
});

test('other XYZ is adapted from equal energy as Bradford does', async () => {
  // Under D65, (100, 50, 20) is (94.463, 47.804, 21.899).
  const rgb = [221.739, -0.969, 18.651, 1];
  expect((await xyze(100, 50, 20, 136)).values()).toEqual(rgb.map((value) => expect.closeTo(value, 2)));
});

test.each([
  ['-Y 8192 +X 16384', flat(1), 'cannot hold'],
  ['-Y 1 +X 2', flat(1), 'ends before'],
  ['-Y 1 +X 2', [...flat(1), 1, 1, 1, 2], 'reaches past'],
  ['-Y 1 +X 8', [2, 2, 0, 8, 137, 0], 'reaches past'],
  ['-Y 1 +Y 1', flat(1), 'resolution'],
])('%s with %j is broken', async (resolution, data, cause) => {
  await expect(readPicture(encodeRadiance(resolution, data))).rejects.toMatchObject({
    code: 'broken-file',
    message: expect.stringContaining(cause),
  });
});
