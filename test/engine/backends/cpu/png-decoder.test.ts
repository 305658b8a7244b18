import { readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { png } from '../../../../codecs/png/reader.ts';
import { DEFAULT_LIMITS } from '../../../../core/limits.ts';
import { decodePlainPng } from '../../../../engine/backends/cpu/png-decoder.ts';
import { compiledKernels } from '../../../../engine/backends/cpu/wasm.ts';
import { pngDecoderOn } from '../../../../engine/run/png-decoding.ts';
import { decodeFile, inspectFile } from '../../../../engine/run/inputs.ts';
import { ThreadPool } from '../../../../engine/runtime/thread-pool.ts';
import { noise } from '../../../../fixtures/content.ts';
import { pngChunk, pngFile } from '../../../../fixtures/png.ts';
import { readPicture } from '../../../codecs/read-picture.ts';
import { corpusFiles, hasCorpus } from '../../../support/corpus.ts';

const CHANNELS = { grey: 1, 'grey-alpha': 2, rgb: 3, rgba: 4 };
const threads = new ThreadPool(2);
afterAll(() => threads.close());

/** Random bytes under each filter in turn, starting with `first`, which meets the row of zeros above the image. */
function filtered(width, height, { colorType = 'rgb', depth = 8, first = 0, chunks = {} }: any = {}) {
  const line = 1 + (width * CHANNELS[colorType] * depth) / 8;
  const lines = noise(line, Math.ceil(height / 4)).subarray(0, line * height);
  for (let y = 0; y < height; y++) lines[y * line] = (first + y) % 5;
  return pngFile({ width, height, colorType, depth, chunks }, lines);
}

const plainly = (file) => pngDecoderOn(threads)(file, png.readTags(file).plainPng);

async function decode(file, signal?) {
  const [[image]] = await decodeFile(await inspectFile(file, { limits: DEFAULT_LIMITS }), threads, signal);
  return image;
}

async function expectAsSharp(file, label = '') {
  const { image } = await readPicture(file);
  expect(Buffer.compare(await plainly(file), image.data), label).toBe(0);
}

const KINDS = Object.keys(CHANNELS).flatMap((colorType) => [8, 16].map((depth) => ({ colorType, depth })));

test.each(KINDS)('$depth-bit $colorType has the header and the texels that sharp reads', async (kind) => {
  for (let first = 0; first < 5; first++) await expectAsSharp(filtered(1 + 3 * first, 7, { ...kind, first }));
  await expectAsSharp(filtered(531, 520, kind));

  const [mute, withText] = [{}, { tEXt: Buffer.from('Title\0wall') }].map((chunks) =>
    filtered(9, 7, { ...kind, chunks }),
  );
  expect([mute, withText].map((file) => 'channels' in (png.readTags(file).metadata ?? {}))).toEqual([
    true,
    false,
  ]);
  expect((await readPicture(mute)).info).toEqual((await readPicture(withText)).info);
});

test('files that are decoded at once do not mix, and the caller keeps their bytes', async () => {
  const files = [
    filtered(16384, 110),
    filtered(3, 16384),
    filtered(100, 99),
    filtered(99, 100),
    filtered(700, 600),
  ];
  const copies = files.map((file) => Buffer.from(file));
  await Promise.all(files.map((file) => expectAsSharp(file)));
  expect(files.map((file, index) => file.compare(copies[index]))).toEqual([0, 0, 0, 0, 0]);
});

test('a file may be cut into chunks and pieces anywhere', async () => {
  const whole = filtered(5, 6);
  const stream = whole.subarray(41, -16);
  const chunks = [stream.subarray(0, 1), [], stream.subarray(1, 30), stream.subarray(30)];
  const file = Buffer.concat([
    whole.subarray(0, 33),
    ...chunks.map((data) => pngChunk('IDAT', data)),
    whole.subarray(-12),
  ]);
  const bytes = [...file].map((byte) => Uint8Array.of(byte));
  const texels = await decodePlainPng(bytes, png.readTags(file).plainPng, compiledKernels());
  expect(texels).toEqual((await readPicture(whole)).image.data);
});

test.skipIf(!hasCorpus)('the plain files of the corpus have the texels that sharp reads', async () => {
  const plain = corpusFiles('png').filter((path) => png.readTags(readFileSync(path)).plainPng);
  expect(plain).not.toHaveLength(0);
  for (const path of plain) await expectAsSharp(readFileSync(path), path);
});

test.each([20, 700])('sharp has the last word on a damaged or odd file of side %i', async (side) => {
  const file = filtered(side, side);
  const flipped = (at) =>
    Buffer.from(file).fill(
      ~file.at(at) & 255,
      (at + file.length) % file.length,
      ((at + file.length) % file.length) + 1,
    );
  const size = { width: side, height: side };
  const line = 4 * side + 1;
  const withStream = (...parts) =>
    Buffer.concat([file.subarray(0, 33), pngChunk('IDAT', Buffer.concat(parts)), file.subarray(-12)]);
  const stream = deflateSync(new Uint8Array((3 * side + 1) * side));
  const others = [
    file.subarray(0, file.length >> 1),
    file.subarray(0, -12),
    flipped(file.length >> 1),
    flipped(-14),
    withStream(stream.subarray(0, -5)),
    withStream(stream.subarray(0, -4), Buffer.alloc(4)),
    filtered(side, side, { chunks: { NEWS: [1] } }),
    pngFile(size, new Uint8Array(line * (side - 1))),
    pngFile(size, new Uint8Array(line * (side + 1))),
    pngFile(size, new Uint8Array(line * side + 1)),
    pngFile(size, new Uint8Array(line * side).fill(5)),
  ];
  const outcome = (reading) => reading.then(({ data }) => Buffer.from(data).toString('base64'), String);
  for (const [index, other] of others.entries()) {
    expect(await plainly(other), `${index}`).toBeUndefined();
    expect(await outcome(decode(other)), `${index}`).toBe(
      await outcome(readPicture(other).then(({ image }) => image)),
    );
  }
  await expectAsSharp(withStream(stream, Buffer.alloc(2 << 20)));
  await expectAsSharp(Buffer.concat([file, Buffer.alloc(2 << 20)]));
});

test('no changed byte gives other texels', async () => {
  const file = filtered(4, 5);
  const { data } = await decode(file);
  for (let offset = 8; offset < file.length; offset++) {
    const damaged = Buffer.from(file);
    damaged[offset] ^= 1;
    const outcome = await decode(damaged).then(
      (image) => (Buffer.compare(image.data, data) === 0 ? 'intact' : 'misread'),
      (error) => error.code,
    );
    expect(['intact', 'broken-file', 'over-limit'], `byte ${offset}`).toContain(outcome);
  }
});

test('a surplus of over 64 MiB is refused, whatever the size and the kind of picture', async () => {
  const zeros = new Uint8Array(2 ** 26 + 2 ** 21);
  for (const kind of [
    { width: 1, height: 1 },
    { width: 600, height: 600 },
    { width: 600, height: 600, interlaced: true },
  ])
    await expect(decode(pngFile(kind, zeros))).rejects.toThrow(/its texels inflate to far more/);
});

test('cancelling stops a decode, and the next one works', async () => {
  const file = filtered(700, 600);
  const controller = new AbortController();
  const decoding = pngDecoderOn(threads, controller.signal)(file, png.readTags(file).plainPng);
  // After the thread has been given the file, and before it can have answered.
  queueMicrotask(() => process.nextTick(() => controller.abort(new Error('enough'))));
  await expect(decoding).rejects.toThrow('enough');
  await expectAsSharp(file);
});
