import { expect, onTestFinished, test, vi } from 'vitest';
import { imageBytes } from '../../../../core/texture.ts';
import { GpuScope } from '../../../../engine/backends/gpu/scope.ts';
import {
  chainOf,
  execute,
  expectSameBytes,
  randomImage,
  sourceOf,
  useBackends,
} from '../../../support/backends.ts';
import { rawOf, useEngine } from '../../../support/engine.ts';

const backends = useBackends();
const kiln = useEngine();

/** Watches the real transfers, and counts their bytes. */
function watchTransfers() {
  const [uploads, downloads] = [
    vi.spyOn(GpuScope.prototype, 'upload'),
    vi.spyOn(GpuScope.prototype, 'download'),
  ];
  onTestFinished(() => void vi.restoreAllMocks());
  const total = (pieces) => pieces.reduce((sum, { length }) => sum + length, 0);
  return {
    uploaded: () => total(uploads.mock.calls.flatMap(([pieces]) => pieces)),
    downloaded: () => total(downloads.mock.calls.flatMap(([readbacks]) => readbacks.map(({ into }) => into))),
  };
}

/** BC4 has the shader that compiles soonest. */
function encodeOf(image, effort = 'fast') {
  const { width, height } = image;
  return { kind: 'encode', inputs: [sourceOf(image)], format: 'bc4-r-unorm', width, height, effort } as any;
}

test.each([
  ['rgba8unorm', 64, 48, {}],
  ['rgba8unorm', 37, 45, { filter: 'lanczos3', wrap: ['repeat', 'repeat'] }],
  ['r8unorm', 37, 45, {}],
  ['rg16float', 51, 30, { filter: 'triangle' }],
])('a costly chain of %s, %i×%i, has the same bytes in bands', async (format, width, height, rule) => {
  const image = randomImage(format, width, height);
  const levels = chainOf(image, rule);
  const whole = await execute(backends.gpu, levels, image, { general: true });
  expectSameBytes(await execute(backends.gpu, levels, image, { general: true, bandCost: 300 }), whole);
});

// Rows of 64 bytes are bound where they lie, and rows of 37 are copied.
test.each([64, 37])('%i columns in bands have the same blocks and counts, from one upload', async (width) => {
  const image = randomImage('r8unorm', width, 45);
  const step = encodeOf(image);
  const whole = await execute(backends.gpu, [step], image);
  const uploads = vi.spyOn(GpuScope.prototype, 'upload');
  const bands = vi.spyOn(GpuScope.prototype, 'end');
  onTestFinished(() => void vi.restoreAllMocks());
  const banded = await execute(backends.gpu, [step], image, { bandCost: 1 });
  expectSameBytes(banded, whole);
  expect(banded.countsByStep.get(step)).toEqual(whole.countsByStep.get(step));
  expect([uploads.mock.calls.length, bands.mock.calls.length]).toEqual([1, 1 + Math.ceil(45 / 4)]);
});

test('a compressed chain sends level 0 to the device, and takes back only blocks', async () => {
  const image = randomImage('r8unorm', 256, 256);
  const [raw, data] = rawOf(image);
  const { uploaded, downloaded } = watchTransfers();
  const job = {
    op: 'mips',
    ...raw,
    format: 'bc4-r-unorm',
    effort: 'fast',
    container: 'raw',
    backend: 'gpu',
  };
  const { byteLength } = await kiln.run(job, [data]);
  expect(uploaded()).toBe(imageBytes(image));
  // The rest is counts, which are less than level 2.
  expect(downloaded() - byteLength).toBeGreaterThan(0);
  expect(downloaded() - byteLength).toBeLessThan(imageBytes(image) / 16);
});
