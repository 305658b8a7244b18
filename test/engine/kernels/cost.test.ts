import { expect, test } from 'vitest';
import { useEngine } from '../../support/engine.ts';

const kiln = useEngine();

async function secondsOf(job, side = 256, layers = 1) {
  const raw = { rawFormat: 'rgba8unorm', rawWidth: side, rawHeight: side, rawLayers: layers };
  return (await kiln.engine.plan({ op: 'mips', ...raw, ...job }, [new Uint8Array(4 * side * side * layers)]))
    .cpuSeconds;
}

test("a plan's time grows with its texels and its layers", async () => {
  const one = await secondsOf({});
  expect((await secondsOf({}, 512)) / one).toBeCloseTo(4, 2);
  expect((await secondsOf({}, 256, 3)) / one).toBeCloseTo(3, 9);
});

test('host steps count, also those that follow the assembly of an atlas', async () => {
  for (const job of [{ op: 'mips' }, { op: 'atlas', role: 'data' }]) {
    const [plain, bc7, astc] = await Promise.all(
      ['rgba8unorm', 'bc7-rgba-unorm', 'astc-4x4-unorm'].map((format) => secondsOf({ ...job, format })),
    );
    expect(bc7).toBeGreaterThan(plain);
    expect(astc - plain).toBeGreaterThan(5 * (bc7 - plain));
  }
});
