import { expect, test } from 'vitest';
import { FORMATS } from '../../../core/formats.ts';
import { runHostStep } from '../../../engine/backends/host-steps.ts';
import { createEngine } from '../../../engine/index.ts';
import { decodeBlocks } from '../../../engine/kernels/decode/decode.ts';
import { noise } from '../../../fixtures/content.ts';
import { threads } from '../../support/backends.ts';

const run = (step, inputs) => runHostStep(step, inputs, threads);

test.for(['astc-4x4-unorm', 'astc-8x5-unorm-srgb', 'bc7-rgba-unorm'] as const)(
  '%s decodes in strips as it does whole',
  async (format) => {
    const engine = await createEngine({ oneShot: true });
    const size = { width: 3, height: 4102 };
    const raw = { rawFormat: 'rgba8unorm', rawWidth: size.width, rawHeight: size.height };
    const job = { op: 'pack', format, effort: 'fast', container: 'raw', ...raw } as const;
    const result = await engine.run(job, [noise(size.width, size.height)]).finally(() => engine.close());
    const blocks = { format, ...size, data: result.bytes() };
    const [decoded] = await run({ kind: 'decode', format: FORMATS[format].texels, ...size } as any, [blocks]);
    expect(Buffer.compare(decoded.data, (await decodeBlocks(blocks)).data)).toBe(0);
  },
);

const layered = (rawLayers, job: object = { format: 'astc-4x4' }) =>
  [
    {
      op: 'mips',
      backend: 'cpu',
      ...job,
      rawFormat: 'rgba8unorm',
      rawWidth: 128,
      rawHeight: 128,
      rawLayers,
    },
    [noise(128, 128 * rawLayers)],
  ] as const;

test('a job that compresses many layers takes turns with a later one', async () => {
  const engine = await createEngine({ threads: 1 });
  const ended = [];
  const long = engine.run(...layered(16)).then(() => ended.push('long'));
  await engine.run(...layered(1));
  await engine.run(...layered(1));
  ended.push('short');
  await long;
  await engine.close();
  expect(ended).toEqual(['short', 'long']);
});

test('a job with a signal warns of no leak, however many threads listen to it', async () => {
  const engine = await createEngine({ threads: 12 });
  const warnings = [];
  const onWarning = ({ name }) => warnings.push(name);
  process.on('warning', onWarning);
  await engine.run(...layered(12, { bleed: true }), new AbortController());
  process.off('warning', onWarning);
  await engine.close();
  expect(warnings).toEqual([]);
});
