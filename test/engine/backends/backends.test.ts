import { expect, onTestFinished, test, vi } from 'vitest';

import { Pipelines } from '../../../engine/backends/gpu/pipelines.ts';
import { createEngine } from '../../../engine/index.ts';
import { noise } from '../../../fixtures/content.ts';
import { encodePng } from '../../../fixtures/png.ts';
import { engineWith, manifest, png, project } from '../../assets/project.ts';
import { useEngine } from '../../support/engine.ts';

const kiln = useEngine();
const picture = encodePng({ width: 16, height: 8, colorType: 'rgb', samples: noise(12, 8) });

async function isSoftware() {
  const { gpu } = (await kiln.engine.capabilities()).backends;
  return gpu.available && gpu.adapter.software;
}

/** The names of the kernels that a device is asked for. */
function watchKernels() {
  const get = vi.spyOn(Pipelines.prototype, 'get');
  onTestFinished(() => get.mockRestore());
  return () => get.mock.calls.map(([{ name }]) => name);
}

test('a one-shot engine looks for a GPU only once its pending work repays that, and never prefers a software one', async () => {
  const engine = await createEngine({ oneShot: true, threads: 2 });
  onTestFinished(() => engine.close());
  const run = async (pendingSeconds?) =>
    (await engine.run({ op: 'mips', format: 'bc7' }, [picture], { pendingSeconds })).report.backend;
  expect([await run(), await run(0.8), engine.health().gpu]).toEqual(['cpu', 'cpu', 'unused']);
  expect([await run(1.2), engine.health().gpu]).toEqual([(await isSoftware()) ? 'cpu' : 'gpu', 'open']);
});

test('a build weighs its pending jobs together, and not those that are cached', async () => {
  const job = { format: 'bc7', effort: 'best' };
  const { kernelSeconds } = await kiln.engine.plan({ op: 'mips', ...job }, [png(0, 128)]);
  // Each is far below the half second that a GPU takes to start, and together they are above it.
  expect(kernelSeconds).toBeLessThan(0.25);
  const names = Array.from({ length: Math.ceil(0.7 / kernelSeconds) }, (_, index) => `${index}.png`);
  const files = Object.fromEntries(names.map((name, index) => [name, png(index, 128)]));
  const folder = project({ ...files, 'texkiln.json': manifest({ input: '*.png', ...job }) });
  async function build() {
    const lazy = engineWith();
    const { counts } = await folder.report({}, lazy);
    const { gpu } = (await lazy.open()).engine.health();
    await lazy.close();
    return [counts.built, gpu];
  }
  expect(await build()).toEqual([names.length, 'open']);
  folder.write('0.png', png(255, 128));
  expect(await build()).toEqual([1, 'unused']);
});

test.for([
  { op: 'convolve', kernel: 'box:3' },
  { op: 'atlas', tileSize: 6 },
  { op: 'envmap' },
  { op: 'tiles' },
])('auto gives %j to cpu, and not to a software adapter', async (job, { skip }) => {
  if (!(await isSoftware())) skip();
  expect((await kiln.run({ ...job, verify: true }, [picture])).report.backend).toBe('cpu');
});

test.each([{ format: 'bc7' }, { format: 'bc4' }, { encode: 'uastc' }])(
  'reference has the blocks of cpu for %j',
  async (job) => {
    const [reference, cpu] = await Promise.all(
      ['reference', 'cpu'].map((backend) =>
        kiln.run({ op: 'mips', role: 'data', ...job, backend }, [picture]),
      ),
    );
    expect([reference.report.backend, reference.report.figures, reference.bytes()]).toEqual([
      'reference',
      cpu.report.figures,
      cpu.bytes(),
    ]);
  },
);

test('shaders start compiling before the input is decoded', async () => {
  const kernels = watchKernels();
  // The header is whole, so only decoding fails.
  const broken = Buffer.from(picture).fill(0, picture.length - 60, picture.length - 20);
  const job = { op: 'mips', format: 'bc4', backend: 'gpu' };
  await expect(kiln.run(job, [broken])).rejects.toMatchObject({ code: 'broken-file' });
  expect(kernels()).toContainEqual(expect.stringMatching(/^encode/));
});
