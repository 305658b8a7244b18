import { read, write } from 'ktx-parse';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { randomBits, randomImage } from '../../../support/backends.ts';
import { BACKENDS, pngOf, rawOf, useEngine } from '../../../support/engine.ts';
import { validKtx2 } from '../../../support/ktx.ts';
import { expectUpdatesEqualRecompute, levelsOf, paint } from '../../../support/updates.ts';

const { run } = useEngine();

function make(job, image, layers = 1) {
  const [raw, bytes] = rawOf(image, layers);
  return run({ op: 'mips', backend: 'cpu', ...raw, ...job }, [bytes]);
}

function update(job, chain, image, layers = 1) {
  const [raw, bytes] = rawOf(image, layers);
  return run({ op: 'update', backend: 'cpu', ...raw, ...job }, [bytes], { parts: { chain } });
}

const COLOR = randomImage('rgba8unorm-srgb', 13, 9);
const PATCH = randomImage('rgba8unorm-srgb', 3, 2, 5);

function painted() {
  const image = { ...COLOR, data: COLOR.data.slice() };
  paint(image, 9, { x: 4, y: 1, height: 2 }, PATCH);
  return image;
}

test.each(BACKENDS)('on %s, random updates equal a full recompute', async (backend) => {
  await expectUpdatesEqualRecompute(run, { backend }, 'rgba8unorm-srgb', [22, 13, 3], 4);
  await expectUpdatesEqualRecompute(
    run,
    { backend, op: 'hiz', reduction: 'minmax' },
    'r32float',
    [19, 12],
    3,
  );
});

test.each([
  ['rgba32float', { oddSizes: 'bilinear' }],
  ['rgba16float', { oddSizes: 'spd' }],
  ['r8unorm', { flipY: true, zstd: 3 }],
  ['rgba8unorm', { role: 'normal', normalY: 'flip', format: 'rg8unorm' }],
  ['rgba32float', { format: 'rgb9e5ufloat', swizzle: 'bgr1', levels: 3 }],
  ['rgba16float', { inputAlpha: 'premultiplied' }],
])('a chain of %s takes %j from its recipe', async (format, job) => {
  await expectUpdatesEqualRecompute(run, { backend: 'cpu', ...job }, format, [23, 14, 2], 4);
});

test.each(BACKENDS)('on %s, every texel outside the reported regions keeps its poison', async (backend) => {
  const made = await make({ nonFinite: 'keep' }, randomImage('rgba16float', 13, 8 * 3), 3);
  const chain = Uint8Array.from(made.bytes());
  // A NaN with a payload, which no kernel writes.
  for (const { offset, byteLength } of made.report.levels) chain.fill(0xfd, offset, offset + byteLength);
  const result = await update({ backend, rect: '4,3', layers: 1 }, chain, randomImage('rgba16float', 1, 2));
  const regions = [
    [4, 3, 1, 2],
    [1, 1, 2, 2],
    [0, 0, 2, 2],
    [0, 0, 1, 1],
  ].map(([x, y, width, height], level) => ({ level, x, y, width, height, firstLayer: 1, layers: 1 }));
  expect(result.report.figures.regions).toEqual(regions);
  for (const [level, data] of levelsOf(result).entries()) {
    const { width, height } = result.report.levels[level];
    const box = regions[level];
    for (let texel = 0; texel < 3 * width * height; texel++) {
      const [x, y] = [(texel % width) - box.x, Math.floor(texel / width) - height - box.y];
      const inside = x >= 0 && x < box.width && y >= 0 && y < box.height;
      expect(data.readUInt32LE(8 * texel) === 0xfdfdfdfd, `level ${level}, texel ${texel}`).toBe(!inside);
    }
  }
});

test('a rect may mark the changed texels of a whole image, and an empty one changes nothing', async () => {
  const chain = await make({}, COLOR);
  const whole = randomBits('rgba8unorm-srgb', 13, 9, 7);
  paint(whole, 9, { x: 4, y: 1, height: 2 }, PATCH);
  const result = await update({ rect: '4,1,3,2' }, chain.bytes(), whole);
  expect(levelsOf(result)).toEqual(levelsOf(await make({}, painted())));
  const unchanged = await update({ rect: '13,1,0,2' }, chain.bytes(), whole);
  expect([levelsOf(unchanged), unchanged.report.figures.regions]).toEqual([levelsOf(chain), []]);
});

test('a box too large for the event loop is moved on a thread', async () => {
  const [image, patch] = [randomBits('rgba32uint', 300, 260), randomBits('rgba32uint', 280, 250, 3)];
  const result = await update({ rect: '7,3' }, (await make({ reduction: 'max' }, image)).bytes(), patch);
  paint(image, 260, { x: 7, y: 3, height: 250 }, patch);
  const expected = levelsOf(await make({ reduction: 'max' }, image));
  expect(levelsOf(result).findIndex((level, at) => !level.equals(expected[at]))).toBe(-1);
});

test('a cube takes a new face, and stays a cube', async () => {
  const [faces, face] = [randomImage('rgba8unorm', 6, 36), randomImage('rgba8unorm', 6, 6, 9)];
  const result = await update({ layers: '4' }, (await make({ cube: true }, faces, 6)).bytes(), face);
  paint(faces, 6, { x: 0, y: 0, height: 6, firstLayer: 4 }, face);
  expect(levelsOf(result)).toEqual(levelsOf(await make({ cube: true }, faces, 6)));
  expect(validKtx2(result.bytes()).faceCount).toBe(6);
});

test('a chain without a recipe takes its options from the job, and then remembers them', async () => {
  const job = { oddSizes: 'bilinear', alpha: 'independent' };
  const foreign = read((await make(job, COLOR)).bytes());
  delete foreign.keyValue['texkiln.recipe'];
  const first = await update({ ...job, rect: '0,0,1,1' }, write(foreign), COLOR);
  const second = await update({ rect: '4,1' }, first.bytes(), PATCH);
  expect(levelsOf(second)).toEqual(levelsOf(await make(job, painted())));
});

test('an opaque picture is weighted against the transparent texels around it', async () => {
  const clear = [0, 255, 0, 0];
  const chain = await run({ op: 'mips' }, [pngOf(2, [clear, clear, clear, clear])]);
  const red = pngOf(1, [[255, 0, 0]], { colorType: 'rgb' });
  const result = await run({ op: 'update', rect: '1,1' }, [red], { parts: { chain: chain.bytes() } });
  expect([...levelsOf(result)[1]]).toEqual([255, 0, 0, 64]);
});

test('new layers with a profile are converted as the old ones were', async () => {
  const picture = (width, background) =>
    sharp({ create: { width, height: 3, channels: 3, background } })
      .withIccProfile('p3')
      .png()
      .toBuffer();
  const [blue, orange, strip] = await Promise.all([
    picture(5, '#36c'),
    picture(5, '#e83'),
    picture(2, '#e83'),
  ]);
  const mips = (...layers) => run({ op: 'mips', icc: 'convert' }, layers);
  let chain = await mips(blue, blue, blue);
  const place = (job) =>
    run({ op: 'update', layers: 1, ...job }, [strip, strip], { parts: { chain: chain.bytes() } });
  await expect(place({ rect: '0,0' })).rejects.toThrow(/give icc=convert/);
  for (const x of [0, 2, 3]) chain = await place({ rect: [x, 0], icc: 'convert' });
  expect(levelsOf(chain)).toEqual(levelsOf(await mips(blue, orange, orange)));
});

test.each([
  [{ filter: 'lanczos3' }, {}, /only the box filter/],
  [{ alphaCutoff: 0.5 }, {}, /alpha coverage/],
  [{ bleed: true }, {}, /was bled/],
  [{ size: 'pow2' }, {}, /was resized/],
  [{ outputAlpha: 'premultiplied' }, {}, /straight colour that it does not hold/],
  [{ format: 'bc1-rgba-unorm-srgb' }, {}, /block-compressed/],
  [{ op: 'pack', format: 'rgba16float' }, {}, /made by texkiln.pack/],
  [{ container: 'png' }, {}, /not a png file/],
  [{}, { oddSizes: 'spd' }, /made with oddSizes=area, not spd/],
  [{}, { format: 'rgba16float' }, /keeps the chain's format/],
  [{}, { rect: '11,0' }, /reach past the chain's 13×9/],
  [{}, { rect: '0,0,2,2' }, /give the rect's 2×2 texels/],
  [{}, { rect: undefined }, /say where it goes/],
  [{}, { rect: '1,-2' }, /whole numbers from 0/],
  [{}, { layers: '1' }, /past the chain's last layer/],
])('a chain made with %j refuses an update with %j', async (made, job, reason) => {
  const chain = await make(made, COLOR);
  await expect(update({ rect: '0,0', ...job }, chain.bytes(), PATCH)).rejects.toThrow(reason);
});
