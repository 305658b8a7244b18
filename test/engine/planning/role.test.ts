import { expect, test } from 'vitest';
import { pngOf, useEngine } from '../../support/engine.ts';

const kiln = useEngine();
const grey = (chunks, texel = [0x8080, 0x8080, 0x8080]) =>
  pngOf(4, Array(8).fill(texel), { colorType: texel.length === 3 ? 'rgb' : 'grey', depth: 16, chunks });
const TAG = { sRGB: [0] };

test.each([
  { op: 'envmap', faceSize: 1 },
  { op: 'atlas', tileSize: 2 },
])('$op takes a 16-bit picture that is tagged as sRGB as that light', async (job) => {
  for (const backend of ['gpu', 'reference']) {
    const light = (options, file) =>
      kiln.texture({ ...job, format: 'rgba32float', backend, ...options }, file);
    const [tagged, untagged, told] = [
      await light({}, grey(TAG)),
      await light({}, grey({})),
      await light({ role: 'data' }, grey(TAG)),
    ];
    expect(tagged.texels(0)[0][0]).toBeCloseTo(0.216, 3);
    expect(tagged.report.recipe).toBe(`texkiln.${job.op}/1+srgb-light/1`);
    for (const { texels, report } of [untagged, told]) {
      expect(texels(0)[0][0]).toBeCloseTo(0.502, 3);
      expect(report.recipe).toBe(`texkiln.${job.op}/1`);
    }
  }
});

test.each([{ op: 'mips' }, { op: 'pack' }, { op: 'convolve', kernel: 'box:3' }])(
  '$op takes it as data, and says that this is a guess',
  async (job) => {
    const warningsOf = async (options, input) =>
      (await kiln.run({ ...job, ...options }, [input])).report.warnings.map(({ code }) => code);
    expect((await kiln.run(job, [grey(TAG)])).report.options.role).toBe('data');
    expect(await warningsOf({}, grey(TAG))).toEqual(['role-guessed']);
    expect(await warningsOf({}, grey(TAG, [0x8080]))).toEqual(['role-guessed']);
    expect(await warningsOf({}, grey({}))).toEqual([]);
    expect(await warningsOf({ role: 'data' }, grey(TAG))).toEqual([]);
    expect(await warningsOf({}, { name: 'rock_height.png', bytes: grey(TAG) })).toEqual([]);
  },
);

test.each([
  { op: 'atlas', tileSize: 2, format: 'rgba32float' },
  { op: 'mips', array: true },
])('$op warns where only some layers are tagged as sRGB, in either order', async (job) => {
  for (const tags of [
    [TAG, {}],
    [{}, TAG],
  ]) {
    const { report } = await kiln.run(
      job,
      tags.map((chunks) => grey(chunks)),
    );
    expect([report.recipe, report.options.role]).toEqual([`texkiln.${job.op}/1`, 'data']);
    expect(report.warnings).toEqual([
      { code: 'role-guessed', message: expect.stringContaining('a layer is tagged as sRGB') },
    ]);
  }
});
