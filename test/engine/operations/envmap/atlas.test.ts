import { expect, test } from 'vitest';
import { useEngine } from '../../../support/engine.ts';
import { asColor, cube, panorama, rawSky, unit, worstError } from '../../../support/sky.ts';

const { texture, run } = useEngine();

const atlas = (skies, job) =>
  texture({ op: 'atlas', backend: 'cpu', ...skies[0].job, ...job }, ...skies.map(({ data }) => data));

/** The lookup that docs/atlas.md gives, with bilinear filtering. */
function sample(texels, { width, height, probes }, index, [x, y, z]) {
  const [s, t] = [x, y].map((part) => part / (Math.abs(x) + Math.abs(y) + Math.abs(z)));
  const folded =
    z >= 0 ? [s, t] : [(1 - Math.abs(t)) * (s < 0 ? -1 : 1), (1 - Math.abs(s)) * (t < 0 ? -1 : 1)];
  const { scale, offset } = probes[index];
  const [u, v] = [width, height].map(
    (side, axis) => ((folded[axis] / 2 + 0.5) * scale[axis] + offset[axis]) * side - 0.5,
  );
  const taps = [0, 1].flatMap((down) => [0, 1].map((right) => [Math.floor(u) + right, Math.floor(v) + down]));
  return [0, 1, 2].map((c) =>
    taps.reduce(
      (sum, [i, j]) => sum + (1 - Math.abs(u - i)) * (1 - Math.abs(v - j)) * texels[j * width + i][c],
      0,
    ),
  );
}

const STEPS = [-1, -0.3, -1e-9, 1e-9, 0.6];
const DIRECTIONS = STEPS.flatMap((x) => STEPS.flatMap((y) => STEPS.map((z) => unit([x, y, z]))));

test.each([
  ['panoramas', (light) => panorama(128, light), {}],
  ['cubes', (light) => cube(32, light), { cube: true }],
])('bilinear lookups by the index find each direction of %s, with no seam', async (_, make, job) => {
  const skies = [make(() => 3), make(asColor)];
  const { texels, report, format } = await atlas(skies, { ...job, tileSize: 31, verify: false });
  const at = (index, direction) => sample(texels(0), report.figures, index, direction);
  const found = (index) => DIRECTIONS.map((direction) => ({ direction, color: at(index, direction) }));
  expect(format).toBe('rgb9e5ufloat');
  expect(worstError(found(0), () => 3)).toBeLessThan(1e-9);
  expect(worstError(found(1), asColor)).toBeLessThan(0.06);
  const acrossTheFold = (direction) =>
    at(
      1,
      direction.map((part) => (Math.abs(part) < 1e-6 ? -part : part)),
    );
  expect(worstError(found(1), acrossTheFold)).toBeLessThan(1e-6);
});

test.each(['gpu', 'cpu', 'reference'])(
  'on %s, octahedral tiles are laid out in order with their borders',
  async (backend) => {
    const tiles = [0, 4, 8].map((first) => rawSky(2, 2, 1, (x, y) => first + 1 + x + 2 * y));
    const { texels, report } = await atlas(tiles, { backend });
    // prettier-ignore
    expect(texels(0).map(([red]) => red)).toEqual([
    4, 2, 1, 3, 8, 6, 5, 7,
    3, 1, 2, 4, 7, 5, 6, 8,
    1, 3, 4, 2, 5, 7, 8, 6,
    2, 4, 3, 1, 6, 8, 7, 5,
    12, 10, 9, 11, 0, 0, 0, 0,
    11, 9, 10, 12, 0, 0, 0, 0,
    9, 11, 12, 10, 0, 0, 0, 0,
    10, 12, 11, 9, 0, 0, 0, 0,
  ]);
    expect(report.figures).toMatchObject({
      width: 8,
      height: 8,
      tileSize: 2,
      border: 1,
      columns: 2,
      rows: 2,
    });
    expect(report.figures.probes[2]).toEqual({
      index: 2,
      x: 1,
      y: 5,
      scale: [0.25, 0.25],
      offset: [0.125, 0.625],
    });
  },
);

test("a probe has its file's name, or that of its first face", async () => {
  const { job, data } = rawSky(2, 2, 1, () => 1);
  const files = 'abcdefghijkl'.split('').map((name) => ({ name, bytes: data }));
  const names = async (options) => {
    const { report } = await run({ ...job, backend: 'reference', ...options }, files);
    const { probes } = report.figures.steps?.[1] ?? report.figures;
    return probes.map(({ name }) => name).join('');
  };
  expect(await names({ op: 'atlas', cube: true, tileSize: 2 })).toBe('ag');
  expect(await names({ op: 'pipeline', steps: [{ op: 'pack' }, { op: 'atlas' }] })).toBe('abcdefghijkl');
});

test('tileSize, border and columns set the size', async () => {
  const tile = rawSky(6, 6, 1, (x, y) => x + y);
  const { report } = await atlas([tile, tile, tile], { tileSize: 4, border: 3, columns: 1 });
  expect([report.levels[0].width, report.levels[0].height, report.verify.status]).toEqual([10, 30, 'pass']);
});

test.each([
  [{ border: 3 }, /wider than the tile/],
  [{ projection: 'cube' }, /six squares/],
  [{ tileSize: 1024, columns: 16 }, /over the limit/],
])('%o is refused', async (job, message) => {
  await expect(atlas([rawSky(2, 2, 1, () => 1)], job)).rejects.toThrow(message);
});
