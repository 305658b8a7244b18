import sharp from 'sharp';
import { expect, test } from 'vitest';
import { pngOf, useEngine } from '../../../support/engine.ts';

const kiln = useEngine();
const run = (job, input) => kiln.texture({ op: 'mips', backend: 'cpu', ...job }, input);
const file = async (job, input) => (await kiln.run({ backend: 'cpu', ...job }, [input])).bytes();
const orange = (chunks = {}) => pngOf(1, [[200, 120, 60, 255]], { chunks });
const taggedP3 = orange({ cICP: [12, 13, 0, 1] });
const adobe = () => file({ op: 'color', to: 'adobe-rgb', container: 'png' }, orange());

test('colour tags warn and convert as a profile does', async () => {
  expect((await run({}, taggedP3)).warnings).toEqual(['icc-ignored']);
  const [converted, named] = await Promise.all([
    run({ icc: 'convert' }, taggedP3),
    run({ op: 'color', from: 'display-p3' }, orange()),
  ]);
  expect(converted.texels(0)).toEqual(named.texels(0));
  expect(converted.warnings).toEqual([]);
  await expect(run({ icc: 'convert' }, orange({ cICP: [9, 16, 0, 1] }))).rejects.toThrow(
    /PQ.*leave out icc=convert/,
  );
});

test('an EXR file with primaries that have no name is converted', async () => {
  const exr = await file({ op: 'color', to: 'prophoto', container: 'exr' }, orange());
  const { texels, warnings } = await run({ icc: 'convert', format: 'rgba8unorm-srgb' }, exr);
  expect([texels(0), warnings]).toEqual([[[200, 120, 60, 255]], []]);
});

test.each([[{ op: 'color' }], [{ op: 'mips', swizzle: 'bgra' }]])(
  'icc=convert means the same in a pipeline of %o',
  async (step) => {
    const input = await adobe();
    const alone = await run({ ...step, icc: 'convert' }, input);
    const piped = await run({ op: 'pipeline', steps: [step], icc: 'convert' }, input);
    expect(piped.texels(0)).toEqual(alone.texels(0));
  },
);

test('icc silences its warning beside swizzle, leaves depth as data, and says where it does nothing', async () => {
  const input = await adobe();
  expect((await run({ icc: 'ignore', swizzle: 'bgra' }, input)).warnings).toEqual([]);
  expect((await run({ op: 'hiz', depth: 'standard', icc: 'convert' }, input)).format).toBe('r32float');
  expect((await run({ icc: 'convert' }, await file({ op: 'mips' }, orange()))).warnings).toEqual([
    'no-effect',
  ]);
});

test.each([
  ['linear light', [{ op: 'mips', role: 'color', format: 'rgba16unorm' }]],
  ['other primaries', [{ op: 'color', to: 'display-p3' }, { op: 'mips' }]],
  ['another curve', [{ op: 'color', to: 'adobe-rgb' }, { op: 'mips' }]],
])('a PNG of %s says so', async (_, steps) => {
  const png = await file({ op: 'pipeline', steps, container: 'png' }, orange());
  const [back] = (await run({ op: 'color', format: 'rgba8unorm-srgb' }, png)).texels(0);
  for (const [channel, code] of [200, 120, 60].entries())
    expect(Math.abs(back[channel] - code)).toBeLessThanOrEqual(1);
  expect((await sharp(png).metadata()).icc).toBeDefined();
});

test('inspect gives no internal colour space', async () => {
  expect(await kiln.engine.inspect(taggedP3)).not.toHaveProperty('space');
});

test.each([[{ op: 'mips' }], [{ op: 'convolve', kernel: [[1]] }]])(
  '%o keeps the space of values that it does not convert',
  async (step) => {
    for (const [to, container, codes] of [
      ['adobe-rgb', 'ktx2', ['role-guessed']],
      ['prophoto', 'exr', []],
    ]) {
      const job = {
        op: 'pipeline',
        backend: 'reference',
        container,
        steps: [{ op: 'color', to, format: container === 'exr' ? 'rgba32float' : 'rgba16unorm' }, step],
      };
      const result = await kiln.run(job, [orange()]);
      expect(
        result.report.warnings.map(({ code }) => code).filter((code) => code === 'role-guessed'),
      ).toEqual(codes);
      expect((await run({ op: 'color', format: 'rgba8unorm-srgb' }, result.bytes())).texels(0)).toEqual([
        [200, 120, 60, 255],
      ]);
    }
  },
);
