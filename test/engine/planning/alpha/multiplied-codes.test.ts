import { describe, expect, test } from 'vitest';
import { encodeTiff } from '../../../../fixtures/tiff.ts';
import { BACKENDS, pngOf, useEngine } from '../../../support/engine.ts';

const kiln = useEngine();
const associated = (samples) => encodeTiff({ width: 1, height: 1, samples, tags: { 338: [1] } });
/** White at a quarter of full alpha, as a painting program saves it. */
const white = associated(Uint8Array.of(64, 64, 64, 64));
const opaque = associated(Uint8Array.of(1, 2, 3, 255));
const white16 = associated(Uint16Array.of(0x4040, 0x4040, 0x4040, 0x4040));

describe.each(BACKENDS)('on %s', (backend) => {
  test.each([
    [{ op: 'mips', outputAlpha: 'straight' }, white, [255, 255, 255, 64]],
    [{ op: 'mips', outputAlpha: 'straight', inputAlpha: 'premultiplied' }, white, [255, 255, 255, 64]],
    [{ op: 'mips', outputAlpha: 'straight', format: 'rgba8unorm-srgb' }, white16, [255, 255, 255, 64]],
    [{ op: 'color', outputAlpha: 'straight' }, white, [255, 255, 255, 64]],
    [{ op: 'color', flatten: 'white' }, white, [255, 255, 255, 255]],
    [
      { op: 'pipeline', steps: [{ op: 'mips' }, { op: 'mips', outputAlpha: 'straight' }] },
      white,
      [255, 255, 255, 64],
    ],
    // The sRGB code of the light 64 / 255.
    [{ op: 'mips', outputAlpha: 'premultiplied' }, white, [137, 137, 137, 64]],
    [{ op: 'pipeline', steps: [{ op: 'mips', outputAlpha: 'premultiplied' }] }, white, [137, 137, 137, 64]],
    [
      { op: 'pipeline', steps: [{ op: 'mips', inputAlpha: 'premultiplied', outputAlpha: 'straight' }] },
      associated(Uint8Array.of(32, 32, 32, 128)),
      [64, 64, 64, 128],
    ],
    [{ op: 'mips', bleed: true }, white, [255, 255, 255, 64]],
  ])('%j divides the codes by alpha', async (job, file, expected) => {
    const { texels, report, warnings } = await kiln.texture({ ...job, backend }, file);
    expect(texels(0)).toEqual([expected]);
    expect(report.recipe).toMatch(/\+multiplied-codes\/1$/);
    expect(warnings).not.toContain('premultiplied-codes');
  });
});

test('so do a blur, a PNG, a float format and the weighted mean of stats', async () => {
  const blur = await kiln.texture({ op: 'convolve', kernel: [[1]], outputAlpha: 'straight' }, white);
  expect(blur.texels(0)).toEqual([[255, 255, 255, 64]]);
  const png = (await kiln.run({ op: 'mips', container: 'png' }, [white])).bytes();
  expect((await kiln.texture({ op: 'mips' }, png)).texels(0)).toEqual([[255, 255, 255, 64]]);
  const floats = await kiln.texture({ op: 'mips', format: 'rgba32float' }, white);
  expect(floats.texels(0)[0][0]).toBeCloseTo(64 / 255, 6);
  const { figures } = (await kiln.run({ op: 'stats', role: 'color' }, [white])).report as any;
  expect(figures.layers[0].weightedMean[0]).toBeCloseTo(1, 6);
});

test('with no options the stored values stay, with a warning', async () => {
  const { texels, report, warnings } = await kiln.texture({ op: 'mips' }, white);
  expect([texels(0), report.recipe, warnings]).toEqual([
    [[64, 64, 64, 64]],
    'texkiln.mips/1',
    ['premultiplied-codes'],
  ]);
});

test.each([
  ['an opaque picture', {}, opaque, [1, 2, 3, 255]],
  ['one that is made straight', { outputAlpha: 'straight' }, opaque, [1, 2, 3, 255]],
  ['data', { role: 'data', outputAlpha: 'straight' }, white, [255, 255, 255, 64]],
  ['a job that calls the file straight', { inputAlpha: 'straight' }, white, [64, 64, 64, 64]],
  [
    'multiplied light',
    { inputAlpha: 'premultiplied', outputAlpha: 'straight' },
    pngOf(1, [[137, 137, 137, 64]]),
    [255, 255, 255, 64],
  ],
])('%s keeps its recipe', async (_, job, file, expected) => {
  const { texels, report, warnings } = await kiln.texture({ op: 'mips', ...job }, file);
  expect([texels(0), report.recipe, warnings]).toEqual([[expected], 'texkiln.mips/1', []]);
});

describe('update', () => {
  const update = async (outputAlpha, options = {}) => {
    const chain = (
      await kiln.run({ op: 'mips', outputAlpha }, [associated(Uint8Array.of(9, 9, 9, 99))])
    ).bytes();
    const result = await kiln.run({ op: 'update', ...options }, [white], { parts: { chain } });
    return [
      [...result.bytes().subarray(-4)],
      result.report.warnings.map(({ message }) => message.split('; ')[1]),
    ];
  };

  test.each([{}, { inputAlpha: 'premultiplied' }])(
    '%j gives what a straight chain of the new texels has',
    async (options) => {
      expect(await update('straight', options)).toEqual([[255, 255, 255, 64], []]);
    },
  );

  test('keeps the codes where the chain did, and says how to mend that', async () => {
    expect(await update(undefined)).toEqual([
      [64, 64, 64, 64],
      ['make the chain again with outputAlpha=straight'],
    ]);
  });

  test('refuses a chain that was multiplied again', async () => {
    await expect(update('premultiplied')).rejects.toThrow('its levels come from straight colour');
  });
});

test.each([
  [{ swizzle: 'rgb1', outputAlpha: 'straight' }, white, ['alpha-moved']],
  [{ combine: '0.r,0.g,0.b,0.a', role: 'color' }, white, ['alpha-moved']],
  [{ combine: '0.r,0.g,0.b,0.a', role: 'color' }, opaque, []],
  [{ combine: '0.r,0.g,0.b,0.a' }, white, []],
  [{ swizzle: 'rgb1' }, white, []],
  [{ swizzle: 'bgra', outputAlpha: 'straight' }, white, []],
])('%j is warned of if multiplied colour passes for straight (%#)', async (options, file, warnings) => {
  expect((await kiln.texture({ op: 'mips', ...options }, file)).warnings).toEqual(warnings);
});
