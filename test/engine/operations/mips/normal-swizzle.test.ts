import { describe, expect, test } from 'vitest';
import { BACKENDS, pngOf, useEngine } from '../../../support/engine.ts';

const kiln = useEngine();
const NORMALS = { op: 'mips', role: 'normal' };
const flat = pngOf(
  4,
  Array.from({ length: 16 }, () => [128, 128, 255, 255]),
);
const TILTED = [
  [204, 128, 229],
  [128, 204, 229],
  [166, 90, 243],
  [128, 128, 255],
];
const tilted = (arrange = ([x, y, z]) => [x, y, z, 255]) => pngOf(2, TILTED.map(arrange));

describe.each(BACKENDS)('on %s', (backend) => {
  const levels = async (options, ...inputs) => {
    const { texels, report } = await kiln.texture({ ...NORMALS, backend, ...options }, ...inputs);
    return { texels: report.levels.flatMap((_, level) => texels(level)), report };
  };

  test('flat normals stay flat under rrrg', async () => {
    const { texels, report } = await levels({ swizzle: 'rrrg' }, flat);
    expect(texels).toEqual(Array.from({ length: 21 }, () => [128, 128, 128, 128]));
    expect(report).toMatchObject({ recipe: 'texkiln.mips/1+normal-swizzle/1', options: { swizzle: 'rrrg' } });
  });

  test.each(['rrrg', 'gggr', '1g1r', 'rg01', 'rg1a', 'rgbr'])(
    '%s stores the channels of the plain chain',
    async (swizzle) => {
      const plain = await levels({ normalY: 'flip' }, tilted());
      const moved = plain.texels.map(([r, g, b, a]) =>
        swizzle.split('').map((letter) => ({ r, g, b, a, 0: 0, 1: 255 })[letter]),
      );
      expect((await levels({ normalY: 'flip', swizzle }, tilted())).texels).toEqual(moved);
    },
  );

  test('X and Y that are gathered get their Z worked out, which is not stored', async () => {
    const rebuilt = await levels({ normalZ: 'rebuild' }, tilted());
    const expected = rebuilt.texels.map(([x, y]) => [x, y, 0, 255]);
    expect(
      (
        await levels(
          { swizzle: 'ag01' },
          tilted(([x, y]) => [255, y, 255, x]),
        )
      ).texels,
    ).toEqual(expected);
    const apart = [tilted(([x]) => [x, 0, 0, 255]), tilted(([, y]) => [y, 0, 0, 255])];
    expect((await levels({ combine: '0.r,1.r' }, ...apart)).texels).toEqual(expected);
    const stored = rebuilt.texels.map(([x, y]) => [x, x, x, y]);
    expect((await levels({ combine: '0.r,1.r', swizzle: 'rrrg' }, ...apart)).texels).toEqual(stored);
  });
});

test.each([
  { swizzle: 'grba' },
  { swizzle: 'rgb1' },
  { swizzle: 'ag01', normalZ: 'rebuild' },
  { swizzle: 'ag01', format: 'rg8unorm' },
])('%j leaves a whole vector, and keeps its recipe', async (options) => {
  expect((await kiln.engine.plan({ ...NORMALS, ...options }, [flat])).recipe).toBe('texkiln.mips/1');
});

test('channels that make no vector are refused, and so is an update that would need the whole one', async () => {
  await expect(kiln.run({ ...NORMALS, swizzle: 'aaag' }, [flat])).rejects.toThrow('put X and Y first');
  const chain = (await kiln.run({ ...NORMALS, swizzle: 'rrrg' }, [flat])).bytes();
  await expect(kiln.run({ op: 'update' }, [flat], { parts: { chain } })).rejects.toThrow(
    'make it again whole',
  );
});
