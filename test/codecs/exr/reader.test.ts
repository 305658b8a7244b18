// Compressions, tiles and parts are checked against OpenImageIO in test/integration/readers.test.ts.

import { readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { VALUE_OF_HALF } from '../../../codecs/exr/halves.ts';
import { encodeExr, words, type ExrOptions } from '../../../fixtures/exr.ts';
import { readPicture } from '../read-picture.ts';

const read = (options: Partial<ExrOptions>, channels?: string[]) =>
  readPicture(encodeExr({ width: 1, height: 1, channels: { Z: Float32Array.of(1) }, ...options }), {
    channels,
  });

/** One texel whose channels count up from 1 in the order given. */
const counted = (names: string) => ({
  channels: Object.fromEntries(names.split(' ').map((name, i) => [name, Float32Array.of(i + 1)])),
});
const BLENDER =
  'V.Combined.R V.Combined.G V.Combined.B V.Combined.A V.Depth.Z V.Normal.X V.Normal.Y V.Normal.Z';

test.each([
  ['Z', undefined, [1], []],
  ['depth.V', undefined, [1], []],
  ['R G', undefined, [1, 2], []],
  ['Y A', undefined, [1, 1, 1, 2], []],
  ['R G B Z', undefined, [1, 2, 3, 1], ['channels-ignored']],
  ['V.Combined.R V.Combined.G V.Combined.B V.Combined.A', undefined, [1, 2, 3, 4], []],
  ['R G B Z', ['z'], [4], []],
  [BLENDER, ['V.Depth.Z', 'V.Combined.G'], [5, 2], []],
  [BLENDER, ['V.Normal'], [6, 7, 8, 1], []],
])('%s with channels %j gives %j', async (names, channels, expected, codes) => {
  const { values, warnings } = await read(counted(names), channels);
  expect([values(), warnings]).toEqual([expected, codes]);
});

test.each([
  [undefined, 'ambiguous'],
  [['Z'], 'no channel "Z"'],
])('channels %j is an error that lists them', async (channels, cause) => {
  await expect(read(counted(BLENDER), channels)).rejects.toMatchObject({
    code: 'bad-option',
    message: expect.stringMatching(`${cause}.*V.Combined.A, .*V.Normal.Z`),
  });
});

test.each([
  ['R G B A', true],
  ['R G B', false],
  ['X Y Z W', false],
])('%s is premultiplied: %s', async (names, premultiplied) => {
  expect((await read(counted(names))).info.premultiplied).toBe(premultiplied);
});

test('halves beside floats are widened bit for bit', async () => {
  const R = Uint16Array.of(0x7c01, 0xfc00, 0x8000, 0x0001, 0x03ff, 0xc500);
  const { image } = await read({ width: 6, channels: { R, G: new Float32Array(6) } });
  expect([...new Uint32Array(image.data.buffer)].filter((_, i) => i % 2 === 0)).toEqual([
    0x7f80_2000, 0xff80_0000, 0x8000_0000, 0x3380_0000, 0x387f_c000, 0xc0a0_0000,
  ]);
});

test('integers are exact alone, and converted with a warning beside floats', async () => {
  const channels = { R: Uint32Array.of(2 ** 32 - 1), G: Float32Array.of(0.5) };
  const [alone, mixed] = [await read({ channels }, ['R']), await read({ channels })];
  expect([alone.values(), mixed.values(), mixed.warnings]).toEqual([
    [2 ** 32 - 1],
    [2 ** 32, 0.5],
    ['integers-converted'],
  ]);
});

test('unknown chromaticities and another display window are warned about', async () => {
  const chromaticities = new Uint8Array(Float32Array.of(1, 0, 0, 1, 0, 0, 0.33, 0.33).buffer);
  const { info, warnings } = await read({
    attributes: { chromaticities, displayWindow: words(-1, -1, 5, 5) },
  });
  expect([info.width, info.primaries, warnings]).toEqual([
    1,
    'unspecified',
    ['primaries-ignored', 'window-ignored'],
  ]);
});

test.each<[string, string, Partial<ExrOptions>]>([
  ['over-limit', 'width', { width: 2 ** 30, chunks: [] }],
  ['over-limit', 'inflated', { ...counted('R G B Z'), width: 16_384, height: 16_384, chunks: [] }],
  ['broken-file', 'table of chunks', { width: 16_384, height: 16_384, chunks: [] }],
  [
    'broken-file',
    'deflate',
    { attributes: { compression: Buffer.of(3) }, chunks: [[0, deflateSync(Buffer.alloc(1 << 20))]] },
  ],
  ['broken-file', 'not where', { chunks: [[1, words(0)]] }],
  ['unsupported-file', 'HTJ2K', { attributes: { compression: Buffer.of(10) } }],
])('%s: %s', async (code, cause, options) => {
  await expect(read(options)).rejects.toMatchObject({ code, message: expect.stringContaining(cause) });
});

test('deep data is refused', async () => {
  const file = encodeExr({ width: 1, height: 1, ...counted('Z') });
  file[5] = 0x08;
  await expect(readPicture(file)).rejects.toMatchObject({
    code: 'unsupported-file',
    message: expect.stringContaining('deep data'),
  });
});

test('a truncated file is found before its first chunk is inflated', async () => {
  const chunks: ExrOptions['chunks'] = [
    [0, Buffer.of(1)],
    [1, Buffer.of(1)],
  ];
  const file = encodeExr({
    width: 1,
    height: 2,
    ...counted('Z'),
    attributes: { compression: Buffer.of(2) },
    chunks,
  });
  await expect(readPicture(file.subarray(0, -1))).rejects.toThrow('a chunk ends at byte');
});

test('DWA layers are in the order of OpenEXR 3.4, with a warning where 3.1 has another', async () => {
  // From `exrmaketiled -z dwaa` of OpenEXR 3.4: RGB is (1, 2, 3) and the layer AO is (4, 5, 6).
  const file = readFileSync(new URL('../../../fixtures/dwa-layers.exr', import.meta.url));
  const { values, warnings } = await readPicture(file, { channels: ['R', 'B', 'AO.R', 'AO.B'] });
  expect(
    values()
      .slice(0, 4)
      .map((half) => Math.round(VALUE_OF_HALF[half])),
  ).toEqual([1, 3, 4, 6]);
  expect(warnings).toEqual(['layers-uncertain']);
});
