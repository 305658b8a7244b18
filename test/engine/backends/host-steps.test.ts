import { expect, test } from 'vitest';
import { FORMATS } from '../../../core/formats.ts';
import { hostStepRunner } from '../../../engine/backends/host-steps.ts';
import { createEngine } from '../../../engine/index.ts';
import { noise } from '../../../fixtures/content.ts';
import { randomBits, threads } from '../../support/backends.ts';

const run = hostStepRunner(threads);

test.each(Object.values(FORMATS).filter(({ codec, readOnly }) => codec?.endsWith('astc') && !readOnly))(
  '$name decodes to the texels whose errors its encoding counted',
  async ({ name, texels, channels }) => {
    // Two strips.
    const size = { width: 3, height: 4102 };
    const original = randomBits(texels, size.width, size.height);
    const [blocks, counts] = await run({ kind: 'encode', format: name, ...size } as any, [original]);
    const [decoded] = await run({ kind: 'decode', format: texels, ...size } as any, [blocks]);
    const squaredErrors = [0, 0, 0, 0];
    for (const [at, code] of decoded.data.entries())
      squaredErrors[at % channels] += (code - original.data[at]) ** 2;
    expect(counts.squaredErrors).toEqual(squaredErrors);
    // Two unrelated bytes differ by 10,922 in the mean square.
    expect(squaredErrors[0] / (size.width * size.height)).toBeLessThan(4000);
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
