import { describe, expect, test } from 'vitest';
import { BACKENDS, pngOf, useEngine } from '../../../support/engine.ts';

const kiln = useEngine();
const cutOut = pngOf(2, [
  [255, 0, 0, 255],
  [0, 0, 255, 0],
]);
const opaque = pngOf(2, [
  [255, 0, 0, 255],
  [0, 0, 255, 255],
]);
const codes = ({ report }) => report.warnings.map(({ code }) => code);

describe.each(BACKENDS)('on %s', (backend) => {
  test.each([
    { op: 'mips', format: 'bc1' },
    { op: 'mips', format: 'bc1-rgb-unorm-srgb' },
    { op: 'pack', format: 'bc1', levels: 2 },
    { op: 'pipeline', steps: [{ op: 'color' }, { op: 'mips', format: 'bc1' }] },
  ])('alpha that BC1 drops weights nothing: %j', async (job) => {
    const result = await kiln.run({ ...job, container: 'raw', onlyLevel: 1, backend, verify: true }, [
      cutOut,
    ]);
    const purple = await kiln.run({ op: 'mips', format: 'bc1', container: 'raw' }, [
      pngOf(1, [[188, 0, 188, 255]]),
    ]);
    expect(result.bytes()).toEqual(purple.bytes());
    expect(codes(result)).toContain('alpha-dropped');
  });

  test.each([
    { op: 'mips', format: 'rgb9e5ufloat' },
    { op: 'mips', format: 'rg11b10ufloat', role: 'data', flipY: true },
    { op: 'mips', format: 'r16float', swizzle: 'bgra' },
    { op: 'pack' },
    { op: 'pack', format: 'bc6h' },
    { op: 'color', format: 'rgb9e5ufloat' },
    { op: 'color', format: 'bc6h-rgb-float' },
    { op: 'pipeline', steps: [{ op: 'mips' }, { op: 'pack' }], format: 'bc6h' },
    { op: 'pipeline', steps: [{ op: 'mips' }, { op: 'pack' }] },
  ])('%j warns of alpha, unless it is 1 everywhere', async (job) => {
    expect(codes(await kiln.run({ ...job, backend, verify: true }, [cutOut]))).toContain('alpha-dropped');
    expect(codes(await kiln.run({ ...job, backend }, [opaque]))).not.toContain('alpha-dropped');
  });
});

test('a blur and a sky warn too, of any layer or face', async () => {
  const blur = { op: 'convolve', kernel: 'box:3', format: 'rgb9e5ufloat' };
  expect(codes(await kiln.run(blur, [opaque, opaque]))).toEqual([]);
  expect(codes(await kiln.run(blur, [opaque, cutOut]))).toEqual(['alpha-dropped']);
  const faces = (lastAlpha) =>
    [255, 255, 255, 255, 255, lastAlpha].map((alpha) => pngOf(1, [[9, 9, 9, alpha]]));
  for (const job of [
    { op: 'envmap', cube: true },
    { op: 'atlas', cube: true, tileSize: 2 },
  ]) {
    expect(codes(await kiln.run(job, faces(255)))).toEqual([]);
    expect(codes(await kiln.run(job, faces(254)))).toEqual(['alpha-dropped']);
  }
});

test.each([
  { op: 'mips', format: 'rgb9e5ufloat', alpha: 'opaque' },
  { op: 'mips', format: 'rgb9e5ufloat', swizzle: 'aaa1' },
  { op: 'pack', outputAlpha: 'premultiplied' },
  { op: 'mips', format: 'r8unorm' },
  { op: 'mips', format: 'bc5' },
  { op: 'mips', format: 'bc1', alphaCutoff: 0.5 },
  { op: 'mips', format: 'bc6h', alpha: 'opaque' },
  { op: 'hiz', depth: 'standard' },
  { op: 'color', format: 'rgb9e5ufloat', flatten: 'white' },
  { op: 'pipeline', steps: [{ op: 'color', flatten: 'white' }, { op: 'pack' }] },
])('%j means to leave alpha out, and gets no warning', async (job) => {
  expect(codes(await kiln.run(job, [cutOut]))).toEqual([]);
});

test('opaque BC1 weights by alpha only on request, under another key', async () => {
  const job = { op: 'mips', format: 'bc1', container: 'raw', onlyLevel: 1 };
  const [plain, weighted] = [
    await kiln.run(job, [cutOut]),
    await kiln.run({ ...job, alpha: 'weighted' }, [cutOut]),
  ];
  const red = await kiln.run({ ...job, onlyLevel: 0 }, [pngOf(1, [[255, 0, 0, 255]])]);
  expect(weighted.bytes()).toEqual(red.bytes());
  expect(await weighted.key()).not.toBe(await plain.key());
});

test('allow lets a strict job pass, with its warning, and only for the codes that it lists', async () => {
  const job = { op: 'pack', strict: true };
  expect(codes(await kiln.run({ ...job, allow: 'clamped,ALPHA-dropped' }, [cutOut]))).toEqual([
    'alpha-dropped',
  ]);
  await expect(kiln.run({ ...job, allow: ['clamped'] }, [cutOut])).rejects.toMatchObject({
    code: 'strict-warning',
    data: { warnings: [{ code: 'alpha-dropped' }] },
  });
  const [allowing, plain] = await Promise.all(
    [{ ...job, allow: 'clamped' }, { op: 'pack' }].map((each) => kiln.run(each, [opaque])),
  );
  expect(await allowing.key()).toBe(await plain.key());
});
