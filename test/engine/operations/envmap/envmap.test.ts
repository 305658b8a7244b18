import { describe, expect, test } from 'vitest';
import { BACKENDS, useEngine } from '../../../support/engine.ts';
import {
  asColor,
  cube,
  cubeTexels,
  dot,
  energyOf,
  ggxLobe,
  panorama,
  panoramaDirection,
  rawSky,
  sun,
  worstError,
} from '../../../support/sky.ts';

const { texture, run } = useEngine();
const FLOATS = { format: 'rgba32float', verify: false };

const envmap = (sky, job) => texture({ op: 'envmap', backend: 'cpu', ...sky.job, ...job }, sky.data);

async function harmonics(sky, job) {
  const result = await run({ op: 'envmap', kind: 'sh', ...sky.job, ...job }, [sky.data]);
  expect(result.contentType).toBe('application/json');
  return JSON.parse(new TextDecoder().decode(result.bytes()));
}

const directions = panorama(128, asColor);
const directionCube = cube(32, asColor);

describe.each(['gpu', 'cpu', 'reference'])('on %s', (backend) => {
  test('each mark of a panorama lands on its face', async () => {
    // +X, −X, +Y, −Y, +Z, −Z, by where they lie in a 16×8 panorama.
    const marks = [
      [12, 4],
      [4, 4],
      [5, 0],
      [5, 7],
      [8, 4],
      [0, 4],
    ];
    const sky = panorama(16, (_, x, y) =>
      [0, 1, 2].map((bit) => ((marks.findIndex(([u, v]) => u === x && v === y) + 1) >> bit) & 1),
    );
    const made = await envmap(sky, { backend, faceSize: 1, verify: false });
    expect([made.format, made.ktx.faceCount, made.ktx.layerCount]).toEqual(['rgb9e5ufloat', 6, 0]);
    const found = cubeTexels(made).map(({ color }) =>
      color.reduce((sum, light, bit) => sum + (light > 1e-4 ? 1 << bit : 0), 0),
    );
    expect(found).toEqual([1, 2, 3, 4, 5, 6]);
  });

  test.each(['sky', 'diffuse', 'specular'])(
    'a constant sky of 1 gives 1 in every level of %s',
    async (kind) => {
      const made = await envmap(
        cube(2, () => 1),
        { backend, kind, faceSize: 8, samples: 128, verify: false },
      );
      for (const level of made.report.levels.keys())
        expect(worstError(cubeTexels(made, level), () => 1)).toBe(0);
    },
  );

  test('NaN, Inf and negative light are clamped and counted, or refused', async () => {
    const sky = cube(3, (_, x, y) => (y === 0 ? [NaN, Infinity, -2][x] : 1));
    const made = await envmap(sky, { backend, faceSize: 2, ...FLOATS });
    expect(made.report.warnings.slice(0, 2)).toEqual([
      { code: 'non-finite', message: expect.stringMatching(/1 texel with NaN and 1 texel with Inf/) },
      { code: 'light-out-of-range', message: expect.stringMatching(/has 1 texel with light below 0/) },
    ]);
    expect(cubeTexels(made).every(({ color }) => color[0] >= 1 && color[0] < 65504)).toBe(true);
    await expect(envmap(sky, { backend, nonFinite: 'error' })).rejects.toMatchObject({ code: 'non-finite' });
    await expect(
      envmap(
        cube(1, () => -1),
        { backend, nonFinite: 'error' },
      ),
    ).rejects.toMatchObject({ code: 'out-of-range' });
  });
});

test.each([
  [0, 0, 1],
  [77, 127, 3],
  [31, 0, 17],
  [32, 39, 16],
  [255, 64, 5],
  [96, 40, 64],
])('a one-texel sun at (%i, %i) keeps its energy at size %i, in every mip', async (x, y, faceSize) => {
  const made = await envmap(sun(256, x, y), { faceSize, rotate: x / 7, ...FLOATS });
  for (const level of made.report.levels.keys())
    expect(Math.abs(energyOf(cubeTexels(made, level)) - 1)).toBeLessThan(0.001);
});

// Each of the three lies outside a sun's outline, but inside its bounding box.
test.each(BACKENDS)('on %s, a sun leaves no light in the texels that it misses', async (backend) => {
  const suns = panorama(256, (_, x, y) => (x % 7 === 5 && y % 5 === 3 ? 1e9 : 0));
  const texels = cubeTexels(await envmap(suns, { backend, faceSize: 64, levels: 1, ...FLOATS }));
  expect([10900, 12677, 13067].map((at) => texels[at].color[0])).toEqual([0, 0, 0]);
});

test('a single bright texel gives the cosine lobe, over π', async () => {
  const made = await envmap(sun(1024, 700, 150), { kind: 'diffuse', faceSize: 8, ...FLOATS });
  const toSun = panoramaDirection(700, 150, 1024);
  const error = worstError(cubeTexels(made), (normal) => Math.max(0, dot(normal, toSun)) / Math.PI);
  expect(error * Math.PI).toBeLessThan(0.005);
});

test.each([
  ['diffuse', 512, 'texkiln.envmap/1'],
  ['diffuse', 1024, 'texkiln.envmap/1+diffuse-sky/1'],
  ['specular', 1024, 'texkiln.envmap/1'],
])('%s of a panorama of %i has the recipe %s', async (kind, width, recipe) => {
  const { job, data } = sun(width, 0, 0);
  expect((await run({ op: 'envmap', kind, faceSize: 1, ...job }, [data])).report.recipe).toBe(recipe);
});

test('a sun on a corner of the cube gives each specular level its GGX lobe, and its energy', async () => {
  const made = await envmap(sun(512, 320, 77), { kind: 'specular', faceSize: 32, levels: 3, ...FLOATS });
  expect(made.report.figures).toEqual({ roughness: [0, 0.5, 1] });
  for (const level of [1, 2]) {
    const lobe = ggxLobe(level / 2);
    const texels = cubeTexels(made, level);
    expect(
      worstError(texels, (axis) => lobe(dot(axis, panoramaDirection(320, 77, 512)))) / lobe(1),
    ).toBeLessThan(0.02);
    expect(Math.abs(energyOf(texels) - 1)).toBeLessThan(0.02);
  }
});

// Where the engine shows a panorama's centre and its right-hand quarter, and how it looks up a cube.
const ENGINES = [
  [undefined, [0, 0, 1], [1, 0, 0], [1, 1, 1]],
  ['three', [1, 0, 0], [0, 0, 1], [-1, 1, 1]],
  ['bevy', [1, 0, 0], [0, 0, 1], [1, 1, -1]],
  ['godot', [0, 0, 1], [-1, 0, 0], [1, 1, 1]],
] as const;

test.each(ENGINES)(
  'with target %s, the cube and the harmonics show the panorama',
  async (target, centre, right, lookup) => {
    const made = await envmap(directions, { target, faceSize: 16, levels: 1, ...FLOATS });
    const seen = (direction) => {
      const world = direction.map((part, axis) => part * lookup[axis]);
      return asColor([dot(world, right), world[1], dot(world, centre)]);
    };
    expect(worstError(cubeTexels(made), seen)).toBeLessThan(0.015);

    const { coefficients, irradiance } = await harmonics(directions, { target });
    const gradient = (channel) =>
      [3, 1, 2].map((at) => coefficients[at][channel] / Math.sqrt((4 * Math.PI) / 3));
    expect([0, 1, 2].map(gradient)).toEqual(
      [right, [0, 1, 0], centre].map((axis) => axis.map((part) => expect.closeTo(part, 2))),
    );
    expect(irradiance[0][0] * 0.282095).toBeCloseTo(1, 3);
    expect(irradiance[1][1] / coefficients[1][1]).toBeCloseTo(2 / 3);
  },
);

test('harmonics for glTF are in the same world as those for three.js', async () => {
  const [gltf, three] = await Promise.all(
    ['gltf', 'three'].map((target) => harmonics(directions, { target })),
  );
  expect(gltf.coefficients.flat()).toEqual(
    three.coefficients.flat().map((value) => expect.closeTo(value, 4)),
  );
});

test('the second band follows the listed basis', async () => {
  const sky = cube(32, ([x, y, z]) => [
    1 + x * y + 0.5 * y * z,
    2 + (3 * z * z - 1),
    2 + x * z + (x * x - y * y),
  ]);
  const { coefficients } = await harmonics(sky, {});
  const norms = [1.092548, 1.092548, 0.315392, 1.092548, 0.546274];
  const expected = [
    [1, 0, 0],
    [0.5, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
    [0, 0, 1],
  ];
  expect(norms.map((norm, at) => coefficients[4 + at].map((value) => value * norm))).toEqual(
    expected.map((color) => color.map((value) => expect.closeTo(value, 2))),
  );
});

test.each([
  ['a panorama', directions],
  ['a cube', directionCube],
])('rotate turns %s to the right', async (_, sky) => {
  const made = await envmap(sky, { rotate: 30, faceSize: 16, levels: 1, ...FLOATS });
  const [sin, cos] = [0.5, Math.sqrt(0.75)];
  expect(
    worstError(cubeTexels(made), ([x, y, z]) => asColor([x * cos - z * sin, y, z * cos + x * sin])),
  ).toBeLessThan(0.015);
});

test('a KTX2 cube keeps its level 0, and several make an array', async () => {
  const first = await envmap(cube(6, asColor), {});
  const file = first.result.bytes();
  const again = await texture({ op: 'envmap', backend: 'gpu' }, file, file);
  expect([again.ktx.layerCount, again.ktx.faceCount, again.report.verify.status]).toEqual([2, 6, 'pass']);
  expect(again.texels(0, 8)).toEqual(first.texels(0, 2));
  const flipped = await texture({ op: 'envmap', flipY: true, verify: false }, file);
  expect(flipped.texels(0, 2).slice(0, 6)).toEqual(first.texels(0, 2).slice(30));
});

test('onlyLevel keeps the roughness of its level', async () => {
  const { report } = await envmap(
    cube(8, () => 1),
    { kind: 'specular', onlyLevel: 3, verify: false },
  );
  expect([report.figures, report.levels.length]).toEqual([{ roughness: [1] }, 1]);
});

test('a shape that is not 2:1 and idle options are warned of', async () => {
  const { warnings } = await envmap(
    rawSky(4, 3, 1, () => 1),
    { samples: 100, verify: false },
  );
  expect(warnings).toEqual(['not-equirectangular', 'no-effect']);
});

test.each([
  [{ nonFinite: 'keep' }, /one NaN/],
  [{ faceSize: 4, levels: 4 }, /at most 3/],
  [{ container: 'exr' }, /one layer/],
])('%o is refused', async (job, message) => {
  await expect(envmap(directions, job)).rejects.toThrow(message);
});

test('for three.js, the roughness r lies at the share r · (2 − r) of a chain that stops before 1×1', async () => {
  const job = { kind: 'specular', target: 'three', faceSize: 8, samples: 64 };
  const { report } = await envmap(directions, job);
  expect(report.recipe).toBe('texkiln.envmap/1+three-roughness/1');
  const shares = (report.figures.roughness as number[]).map((r) => r * (2 - r));
  expect(shares).toEqual([0, expect.closeTo(0.5, 12), 1]);
  const sky = await envmap(directions, { ...job, kind: 'sky', samples: undefined });
  expect(sky.report.recipe).toBe('texkiln.envmap/1');
});

test.each([
  [{ op: 'pack' }, 'texkiln.pipeline/1+three-roughness/1'],
  [{ op: 'pack', levels: 2 }, 'texkiln.pipeline/1'],
  [{ op: 'mips', levels: 3 }, 'texkiln.pipeline/1'],
  [{ op: 'envmap', levels: 3 }, 'texkiln.pipeline/1'],
])("three.js's specular cube, followed by %j, has the recipe %s", async (next, recipe) => {
  const steps = [{ op: 'envmap', kind: 'specular', faceSize: 8, samples: 64 }, next];
  const job = { op: 'pipeline', target: 'three', steps, ...directions.job };
  expect((await run({ ...job, backend: 'cpu', verify: false }, [directions.data])).report.recipe).toBe(
    recipe,
  );
});
