import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { blockPatternBytes } from '../../../engine/verify/suite/block-patterns.ts';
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

describe('a candidate in another container', () => {
  const deep = source('rgba16float', 37, 21);

  test.each([
    ['a DDS', color, { container: 'dds' }, 6],
    ['a PNG of level 0', color, { container: 'png' }, 1],
    ['a PNG of level 2', color, { container: 'png', onlyLevel: 2 }, 1],
    ['a PNG of two channels', source('rg16unorm', 37, 21), { container: 'png', onlyLevel: 1 }, 1],
    ['a PNG of BGRA', source('bgra8unorm', 37, 21), { container: 'png', onlyLevel: 1 }, 1],
    ['a PNG of another size', color, { container: 'png', size: '20x9' }, 1],
    ['an EXR of level 1', deep, { container: 'exr', onlyLevel: 1 }, 1],
  ])('%s passes with no options, and fails for another source', async (_, input, made, levels) => {
    const candidate = await input.make(made);
    const report = await input.judge(candidate);
    expect([report.status, report.levels.length, report.warnings]).toEqual(['pass', levels, []]);
    const other = input.bytes.map((byte, at) => (at < 400 ? byte ^ 8 : byte));
    expect((await kiln.engine.verify(input.raw, [other], { parts: { candidate } })).status).toBe('fail');
  });

  test('a PNG alone has nothing to be judged by', async () => {
    await expect(alone(await color.make({ container: 'png' }))).rejects.toThrow(/nothing to judge/);
  });
});

describe('a compressed candidate', () => {
  const extent = { width: 37, height: 21, layers: 1 };
  const bytes = blockPatternBytes('rgba8unorm', extent, 'ramps', true);
  const make = async (job) =>
    (await kiln.run({ op: 'mips', backend: 'cpu', ...color.raw, ...job }, [bytes])).bytes();
  const judge = (candidate, job = {}) =>
    kiln.engine.verify({ ...color.raw, ...job }, [bytes], { parts: { candidate } });

  test.each([
    [{ format: 'bc7' }, {}],
    [{ format: 'bc1', container: 'dds' }, {}],
    [{ format: 'bc5-rg-unorm', role: 'data', zstd: 1 }, { role: 'data' }],
    [{ format: 'bc6h-rgb-ufloat' }, {}],
    [{ format: 'bc3', container: 'raw' }, { format: 'bc3' }],
  ])('made with %j has every block judged, and the PSNR that the job reported', async (made, judged) => {
    const result = await kiln.run({ op: 'mips', backend: 'cpu', ...color.raw, ...made }, [bytes]);
    const { status, blocks, psnrByLevel } = await judge(result.bytes(), judged);
    expect([status, blocks.map((level) => level.blocks)]).toEqual(['pass', [60, 15, 6, 1, 1, 1]]);
    expect(psnrByLevel[0]).toBeCloseTo(result.report.figures.psnrByLevel[0], 1);
  });

  test('fails at a wrong block', async () => {
    const candidate = await make({ format: 'bc7', container: 'raw' });
    candidate.copyWithin(16 * 11, 16 * 30, 16 * 31);
    const { status, blocks } = await judge(candidate, { format: 'bc7' });
    expect([status, blocks[0].firstFailures]).toMatchObject(['fail', [{ x: 4, y: 4, check: 'baseline' }]]);
  });

  test('that is not BCn is held to minPsnr, and needs it', async () => {
    const candidate = await make({ encode: 'uastc' });
    await expect(judge(candidate)).rejects.toThrow(/give minPsnr/);
    const passed = await judge(candidate, { minPsnr: 5 });
    expect(passed).toMatchObject({ status: 'pass', warnings: [] });
    expect((await judge(candidate, { minPsnr: 90 })).figures.firstMismatches).toMatchObject([
      { expected: 'at least 90', actual: passed.psnrByLevel[0] },
    ]);
  });

  test('of raw ASTC levels is held to minPsnr too', async () => {
    const format = 'astc-4x4-unorm-srgb';
    const candidate = await make({ format, container: 'raw' });
    await expect(judge(candidate, { format })).rejects.toThrow(/give minPsnr/);
    const verdicts = [
      await judge(candidate, { format, minPsnr: 5 }),
      await judge(candidate, { format, minPsnr: 90 }),
    ];
    expect(verdicts.map(({ status }) => status)).toEqual(['pass', 'fail']);
  });

  test('is refused without its source, and has no difference image', async () => {
    const candidate = await make({ format: 'bc1' });
    await expect(alone(candidate)).rejects.toThrow(/give the source image/);
    await expect(judge(candidate, { difference: true })).rejects.toThrow(/leave out difference/);
  });
});

describe('a JSON candidate', () => {
  const json = (value) => Buffer.from(JSON.stringify(value));
  const stats = { op: 'stats', rawFormat: 'r32float', rawWidth: 2, rawHeight: 2 };
  const judge = (candidate, job = {}) =>
    kiln.engine.verify({ ...stats, ...job }, [floats(1, 2, 3, 6)], { parts: { candidate } });

  test('of stats may hold only some figures, and each is judged', async () => {
    const layers = [{ mean: [3], variance: [3.5], maxAt: [[1, 1]] }];
    expect(await judge(json({ layers }))).toMatchObject({ status: 'pass', figures: { figures: 4 } });
    const { figures } = await judge(json({ layers: [{ ...layers[0], variance: [14 / 3] }] }));
    expect(figures.firstMismatches).toMatchObject([
      { name: 'layers[0].variance[0]', expected: 3.5, actual: 14 / 3 },
    ]);
  });

  test('may print a float32 with only the digits that name it', async () => {
    const status = async (min) => {
      const parts = { candidate: json({ layers: [{ min: [min] }] }) };
      return (await kiln.engine.verify(stats, [floats(0.02, 2, 3, 6)], { parts })).status;
    };
    expect([await status(0.02), await status(0.020000001)]).toEqual(['pass', 'fail']);
  });

  test('has its tolerance in last places of a float32', async () => {
    const status = async (tolerance) =>
      (await judge(json({ layers: [{ min: [1 + 2.5 * 2 ** -23] }] }), { tolerance })).status;
    expect([await status(2), await status(3)]).toEqual(['fail', 'pass']);
  });

  test.each([
    [json({ layers: [{ median: [2.5] }] }), /layers\[0\].median, which the job does not give/],
    [json({ layers: [{}] }), /no figures/],
    [json([1]), /not a JSON object/],
    [floats(1), /not a JSON object/],
  ])('that says nothing to judge is refused: %#', async (candidate, message) => {
    await expect(judge(candidate)).rejects.toThrow(message);
  });

  test('of harmonics: a white sky has √(4π) in band 0, and nothing else', async () => {
    const job = {
      op: 'envmap',
      kind: 'sh',
      cube: true,
      rawFormat: 'rgba32float',
      rawWidth: 1,
      rawHeight: 1,
      rawLayers: 6,
    };
    const status = async (first) => {
      const coefficients = Array.from({ length: 9 }, (_, at) => [0, 0, 0].fill(at === 0 ? first : 0));
      const parts = { candidate: json({ coefficients }) };
      return (await kiln.engine.verify(job, [floats(...Array(24).fill(1))], { parts })).status;
    };
    expect([await status(Math.sqrt(4 * Math.PI)), await status(3.55)]).toEqual(['pass', 'fail']);
  });
});

test('an atlas is judged tile by tile, and its spare cells must be zero', async () => {
  const probes = source('rgba32float', 4, 4, 3);
  const job = { op: 'atlas', format: 'rgba32float' };
  const make = () => probes.make({ ...job, backend: 'reference', container: 'raw' });
  const [right, moved, filled] = [await make(), await make(), await make()];
  moved.copyWithin(16 * 6, 0, 16 * 6);
  filled[filled.length - 1] = 1;
  expect((await probes.judge(right, job)).status).toBe('pass');
  expect((await probes.judge(moved, job)).levels[0].firstMismatches[0]).toMatchObject({ layer: 1, y: 0 });
  expect((await probes.judge(filled, job)).file.failures).toEqual(['cell 3 has no tile, and is not zero']);
});
