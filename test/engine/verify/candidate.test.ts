import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { patternBytes } from '../../../engine/verify/suite/patterns.ts';
import { useEngine } from '../../support/engine.ts';

const kiln = useEngine({ threads: 1 });

function source(rawFormat, width, height, layers = 1) {
  const raw = { rawFormat, rawWidth: width, rawHeight: height, rawLayers: layers };
  const bytes = patternBytes(rawFormat, { width, height, layers }, 'random');
  return {
    raw,
    bytes,
    make: async (job = {}) =>
      (await kiln.run({ op: 'mips', backend: 'cpu', ...raw, ...job }, [bytes])).bytes(),
    judge: (candidate, job = {}) => kiln.engine.verify({ ...raw, ...job }, [bytes], { parts: { candidate } }),
  };
}

const alone = (candidate, job = {}) => kiln.engine.verify(job, [], { parts: { candidate } });
const mismatches = ({ levels }) => levels.map((level) => level.mismatches);
const changes = ({ alternatives }) => alternatives.map(({ options }) => options);
const floats = (...values) => new Uint8Array(Float32Array.from(values).buffer);
const color = source('rgba8unorm-srgb', 37, 21);

describe('a right candidate passes', () => {
  test.each([
    [{}, {}],
    [{ zstd: 3, levels: 3 }, {}],
    [{ format: 'rgba16float' }, {}],
    [{ size: 'half' }, {}],
    [{ size: '20x9' }, {}],
    [{ outputAlpha: 'premultiplied' }, {}],
    [{ outputAlpha: 'premultiplied', format: 'rgba32float' }, {}],
    [{ onlyLevel: 3 }, { onlyLevel: 3 }],
    [{ container: 'raw', levels: 4 }, {}],
    [{ op: 'pack' }, { op: 'pack' }],
  ])('made with %j and judged with %j', async (made, judged) => {
    const report = await color.judge(await color.make(made), judged);
    expect(report).toMatchObject({ status: 'pass', backend: 'candidate', alternatives: [] });
    for (const { texels, width, height } of report.levels) expect(texels).toBe(width * height);
  });

  test('where float errors add up over levels that it does not hold', async () => {
    const signed = source('rgba32float', 61, 47);
    expect((await signed.judge(await signed.make({ onlyLevel: 3 }), { onlyLevel: 3 })).status).toBe('pass');
  });

  test('as its own source, whose level 0 is not counted as checked', async () => {
    const layered = source('rgba8unorm', 6, 4, 3);
    const reports = [
      await alone(await layered.make({ zstd: 1 })),
      await alone(await layered.make({ container: 'raw' }), layered.raw),
    ];
    for (const { status, levels } of reports) {
      expect(status).toBe('pass');
      expect(levels.map(({ texels }) => texels)).toEqual([0, 18, 3]);
    }
  });
});

describe('a wrong candidate', () => {
  const grey = { rawFormat: 'r8unorm', rawWidth: 4, rawHeight: 2 };
  const levels = (...rest) => Uint8Array.of(10, 10, 20, 20, 10, 10, 20, 20, ...rest);

  test('is reported with both values, and each level is judged from its own previous one', async () => {
    const report = await alone(levels(10, 22, 16), grey);
    expect(mismatches(report)).toEqual([0, 1, 0]);
    expect(report.levels[1]).toMatchObject({
      maxError: 2,
      tolerance: 0.5,
      firstMismatches: [{ layer: 0, x: 1, y: 0, expected: [20], actual: [22] }],
    });
  });

  test('passes once the tolerance reaches its error', async () => {
    expect((await alone(levels(10, 22, 16), { ...grey, tolerance: 1 })).status).toBe('fail');
    const report = await alone(levels(10, 22, 16), { ...grey, tolerance: 2 });
    expect(report).toMatchObject({ status: 'pass', levels: [{}, { maxError: 2, tolerance: 2.5 }, {}] });
  });

  test('has its tolerance in units in the last place if it is float', async () => {
    const job = { op: 'pack', rawFormat: 'r32float', rawWidth: 1, rawHeight: 1, format: 'r32float' };
    const parts = { candidate: floats(1 + 3 * 2 ** -23) };
    const status = async (tolerance) =>
      (await kiln.engine.verify({ ...job, tolerance }, [floats(1)], { parts })).status;
    expect([await status(2), await status(3)]).toEqual(['fail', 'pass']);
  });

  test('fails at a level 0 that is not the source', async () => {
    const candidate = await color.make({ container: 'raw', levels: 1 });
    candidate[4] ^= 1;
    expect((await color.judge(candidate)).levels[0].firstMismatches).toMatchObject([{ x: 1, y: 0 }]);
  });

  test('fails even where the levels before it are not in the file', async () => {
    const candidate = await color.make({ container: 'raw', onlyLevel: 2 });
    candidate[0] ^= 4;
    expect(mismatches(await color.judge(candidate, { onlyLevel: 2 }))).toEqual([1]);
  });

  test('is drawn: black where equal, blue where accepted, red where not', async () => {
    const pixels = async (candidate, job) => {
      const { difference } = await alone(candidate, { ...grey, ...job });
      return [difference.level, ...(await sharp(difference.png).raw().toBuffer())];
    };
    expect(await pixels(levels(11, 24, 18), { difference: true, tolerance: 1 })).toEqual([
      1, 0, 0, 255, 255, 64, 0,
    ]);
    expect(await pixels(levels(11, 24, 18), { differenceLevel: 2 })).toEqual([2, 0, 0, 0]);
  });

  test.each([
    { oddSizes: 'spd' },
    { oddSizes: 'bilinear' },
    { alpha: 'independent' },
    { role: 'data' },
    { oddSizes: 'spd', role: 'data' },
  ])('made with %j is told so, whatever its label', async (made) => {
    const candidate = await color.make(made);
    // Labelled VK_FORMAT_R8G8B8A8_SRGB, as by an engine that averages the codes.
    const labelled = Buffer.from(await color.make());
    const texels = 4 * (777 + 180 + 45 + 8 + 2 + 1);
    labelled.set(candidate.subarray(-texels), labelled.length - texels);
    expect(changes(await alone(labelled))).toEqual([made]);
    expect((await color.judge(labelled, made)).status).toBe('pass');
  });

  test.each([
    [{}, { size: 'half' }, /candidate is 37×21 .* job makes 18×10/],
    [{ levels: 2 }, { levels: 3 }, /2 levels .* 3 levels/],
    [{}, { format: 'rgba16float' }, /rgba8unorm-srgb .* rgba16float/],
    [{ container: 'raw', size: 'half' }, {}, /has 944 bytes .* have 4052/],
    [{}, { match: 'conservative' }, /minima or maxima/],
    [{}, { differenceLevel: 6 }, /use 0 to 5/],
  ])('made with %j and judged with %j is refused', async (made, judged, message) => {
    await expect(color.judge(await color.make(made), judged)).rejects.toThrow(message);
  });

  test('that leaves nothing to judge, or cannot be read, is refused', async () => {
    await expect(alone(await color.make({ levels: 1 }))).rejects.toThrow(/nothing to judge/);
    await expect(alone(new Uint8Array(20))).rejects.toThrow(/describe level 0/);
    await expect(alone((await color.make()).subarray(0, 600))).rejects.toThrow(/^candidate: /);
  });
});

describe('a Hi-Z', () => {
  const job = { op: 'hiz', depth: 'standard', rawFormat: 'r32float', rawWidth: 5, rawHeight: 1 };
  const depths = [0.125, 0.25, 0.75, 0.5, 0.25];
  const judged = (rest, match) => alone(floats(...depths, ...rest), { ...job, match });

  test('that is loose is conservative but not exact, and is told so', async () => {
    expect((await judged([0.75, 0.75, 0.75], 'exact')).status).toBe('pass');
    expect(changes(await judged([0.75, 1, 1], 'exact'))).toEqual([{ match: 'conservative' }]);
    expect((await judged([0.75, 1, 1], 'conservative')).status).toBe('pass');
  });

  test('that misses a texel it touches in part, or holds NaN, is not conservative', async () => {
    const report = await judged([0.25, 0.75, NaN], 'conservative');
    expect(report.levels.map(({ firstMismatches }) => firstMismatches)).toMatchObject([
      [],
      [{ x: 0, expected: [0.75], actual: [0.25] }],
      [{ actual: ['NaN'] }],
    ]);
  });

  test('that is narrowed to the nearest half is not conservative', async () => {
    const half = { ...job, rawWidth: 1, format: 'r16float', match: 'conservative' };
    const status = async (low) =>
      (await kiln.engine.verify(half, [floats(1.0001)], { parts: { candidate: Uint8Array.of(low, 0x3c) } }))
        .status;
    expect([await status(0), await status(1)]).toEqual(['fail', 'pass']);
  });
});
