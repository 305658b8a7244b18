import { expect, test } from 'vitest';
import { useEngine } from '../../support/engine.ts';

const kiln = useEngine();

function planOf(job, side = 256, layers = 1) {
  const raw = { rawFormat: 'rgba8unorm', rawWidth: side, rawHeight: side, rawLayers: layers };
  return kiln.engine.plan({ op: 'mips', ...raw, ...job }, [new Uint8Array(4 * side * side * layers)]);
}

const secondsOf = async (...given: Parameters<typeof planOf>) => (await planOf(...given)).cpuSeconds;

test("a plan's time grows with its texels and its layers", async () => {
  const one = await secondsOf({});
  expect((await secondsOf({}, 512)) / one).toBeCloseTo(4, 2);
  expect((await secondsOf({}, 256, 3)) / one).toBeCloseTo(3, 9);
});

test.each([{ op: 'mips' }, { op: 'atlas', role: 'data' }])(
  'compression counts in %j, and a GPU can take it over',
  async (job) => {
    const [plain, fast, best, astc] = await Promise.all(
      [['rgba8unorm'], ['bc7-rgba-unorm', 'fast'], ['bc7-rgba-unorm', 'best'], ['astc-4x4-unorm']].map(
        ([format, effort]) => planOf({ ...job, format, effort }),
      ),
    );
    expect(fast.kernelSeconds).toBeGreaterThan(plain.kernelSeconds);
    expect(best.kernelSeconds).toBeGreaterThan(fast.kernelSeconds);
    expect(best.cpuSeconds).toBe(best.kernelSeconds);
    expect(astc.cpuSeconds).toBeGreaterThan(plain.cpuSeconds);
    expect(astc.kernelSeconds).toBe(astc.cpuSeconds);
  },
);

test("a plan's memory holds its levels and their blocks", async () => {
  const [plain, bc7, bc1] = await Promise.all(
    ['rgba8unorm', 'bc7-rgba-unorm', 'bc1-rgba-unorm'].map((format) => planOf({ format, levels: 3 }, 256, 2)),
  );
  const texels = 2 * (256 ** 2 + 128 ** 2 + 64 ** 2);
  expect([bc7, bc1].map(({ memoryBytes }) => memoryBytes - plain.memoryBytes)).toEqual([texels, texels / 2]);
});
