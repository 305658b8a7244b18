// The square from the centre of a face to (a, a) spans a solid angle of asin(a² / (1 + a²)).

import { describe, expect, test } from 'vitest';
import { ROOTS } from '../../core/steps/envmap.ts';
import {
  column,
  expectMargin,
  expectTexels,
  float32,
  grid,
  row,
  rowsOf,
  step,
  countsOf,
  texelsOf,
  times,
} from './small-steps.ts';

const { asin, PI, sqrt } = Math;
const grey = (value) => [value, value, value, 1];
const cubeShape = (side) => ({ format: 'rgba32float', width: side, height: 6 * side });
const cubeRows = (side, color) =>
  times(6 * side, (y) => times(side, (x) => color(Math.floor(y / side), x, y % side)));
const cube = (side, color) => grid('rgba32float', ...cubeRows(side, color));

function expectWithin(bound, actual, expected) {
  const [found, wanted] = [actual.flat(2), expected.flat(2)];
  expect(found.map((value, at) => (Math.abs(value - wanted[at]) <= bound ? wanted[at] : value))).toEqual(
    wanted,
  );
}

describe('resize', () => {
  const panorama = (input, width, height, flipY = false) =>
    step('envmap', input, {
      mode: 'resize',
      surface: 'panorama',
      flipY,
      format: 'r32float',
      width: 3 * width,
      height,
    });
  const faces = (input, side, flipY = false) =>
    step('envmap', input, { mode: 'resize', surface: 'cube', flipY, ...cubeShape(side) });

  test("a panorama's three rows span ¼, ½ and ¼ of the sphere", () => {
    expectTexels(panorama(column('rgba32float', [4, 0, 0, 1], [0, 4, 0, 1], [0, 0, 8, 1]), 1, 1), 1, 2, 2);
  });

  test("a panorama's columns count by their overlap: ⅔ and ⅓", () => {
    expectTexels(panorama(row('rgba32float', grey(3), grey(6), grey(12)), 2, 1), 4, 4, 4, 10, 10, 10);
  });

  test("a 3×3 face's centre spans 4 asin(1/10) of its 2π/3", () => {
    const input = cube(3, (face, x, y) => grey(x === 1 && y === 1 ? face : 0));
    expectTexels(faces(input, 1), ...times(6, (face) => grey((face * 6 * asin(0.1)) / PI)));
  });

  test('flipY turns over a panorama, and each face by itself', () => {
    expectTexels(panorama(column('rgba32float', grey(1), grey(2)), 1, 2, true), 2, 2, 2, 1, 1, 1);
    const input = cube(2, (face, x, y) => [face, x, y, 1]);
    expect(rowsOf(faces(input, 2, true))).toEqual(cubeRows(2, (face, x, y) => [face, x, 1 - y, 1]));
  });

  test('light is held between 0 and 2⁶⁴ before the mean, and such texels are counted', () => {
    const resized = panorama(
      row('rgba32float', [-8, -8, 0, 1], [8, 0, 0, 1], [0, 0, 2 ** 70, 1], grey(0)),
      1,
      1,
    );
    expectTexels(resized, 2, 0, 2 ** 62);
    expect(countsOf(resized).clamped).toBe(2);
  });

  test('a mean of four equal texels may be (2 × 4 + 4) u off', () => {
    const input = cube(2, () => grey(1));
    expectMargin(faces(input, 1), 12);
  });
});

describe('project', () => {
  // The signs of x, y and z in each face's top left, top right, bottom left and bottom right quarters.
  const QUARTERS = [
    '+++ ++- +-+ +--', // +X
    '-+- -++ --- --+', // −X
    '-+- ++- -++ +++', // +Y
    '--+ +-+ --- +--', // −Y
    '-++ +++ --+ +-+', // +Z
    '++- -+- +-- ---', // −Z
  ];
  /** Cube rows whose colour follows from whether x, y and z are positive, each given as 0 or 1. */
  const octants = (side, color) =>
    cubeRows(side, (face, x, y) => {
      const signs = QUARTERS[face].split(' ')[Number(x >= side / 2) + 2 * Number(y >= side / 2)];
      return [...color(...signs.split('').map((sign) => Number(sign === '+'))), 1];
    });
  const xyz = (x, y, z) => [x, y, z];

  // In both skies red is where x > 0, green where y > 0, and blue where z > 0.
  const panoramaRow = (y) => times(256, (x) => [x >= 128, y < 64, x >= 64 && x < 192].map(Number)).flat();
  const SKIES = {
    panorama: grid('r32float', ...times(128, panoramaRow)),
    cube: grid('rgba32float', ...octants(32, xyz)),
  };
  const project = (input, fields) =>
    step('envmap', input, {
      mode: 'project',
      onto: 'cube',
      mirror: false,
      turn: 0,
      ...cubeShape(16),
      ...fields,
    });

  // Where two outlines coincide, float64 leaves slivers of the neighbour.
  const SLIVER = 2 ** -40;

  describe.each(['panorama', 'cube'])('from a %s', (from) => {
    test.each([
      ['each octant lands on its quarters of the faces', {}, xyz],
      ['mirror negates x', { mirror: true }, (x, y, z) => [1 - x, y, z]],
      ['a quarter turn takes +Z to +X, and +X to −Z', { turn: 90 }, (x, y, z) => [1 - z, y, x]],
      ['mirror comes before the turn', { mirror: true, turn: 90 }, (x, y, z) => [z, y, x]],
    ])('%s', (_, orientation, color) => {
      expectWithin(SLIVER, rowsOf(project(SKIES[from], { from, ...orientation })), octants(16, color));
    });

    test('an octahedral map has +Z at its centre and −Z at its corners, and z = 0 halves the other texels', () => {
      const outer = (at) => Number(at === 0 || at === 3);
      const map = times(4, (y) =>
        times(4, (x) => [Number(x > 1), Number(y > 1), 1 - (outer(x) + outer(y)) / 2, 1]),
      );
      const fields = { from, onto: 'octahedron', width: 4, height: 4 };
      expectWithin(SLIVER, rowsOf(project(SKIES[from], fields)), map);
    });
  });

  test('a texel counts by its solid angle: the square to 1/16 within the square to ⅛', () => {
    const input = cube(32, (face, x, y) => grey(Number(face === 0 && x === 16 && y === 16)));
    expect(rowsOf(project(input, { from: 'cube' }))[8][8]).toEqual(
      float32(grey(asin(1 / 257) / asin(1 / 65))),
    );
  });
});

/** The tree of an 8×8 cube: a row of roots, and four rows of their children. */
const patches = (input) => step('envmap', input, { mode: 'patches', width: 4 * ROOTS, height: 5 });
const filter = (tree, alpha, detail, side = 1) =>
  step('envmap', tree, { mode: 'filter', alpha, detail, ...cubeShape(side) });

// Each texel touches the centre of its face. It spans the square to ¼, and its root the square to ½.
test.each([
  ['+X', [0, 3, 3], 3, 3, [8, 1, 1]],
  ['+X', [0, 4, 3], 6, 2, [8, 1, -1]],
  ['+Z', [4, 3, 4], 4 * 16 + 9, 1, [-1, -1, 8]],
])('patches: on %s, the texel %j is in root %d as child %d', (_, place, root, child, toward) => {
  const lit = cube(8, (...at) => [at.join() === place.join() ? 2 : 0, 0, 0, 1]);
  const tree = texelsOf(patches(lit));
  const channelOf = (patch, c) => tree.slice(4 * patch, 4 * patch + 4).map((texel) => texel[c]);
  const leaf = ROOTS + 4 * root + child;
  const direction = toward.map((component) => component / sqrt(66));
  expect(channelOf(leaf, 3)).toEqual(float32([asin(1 / 17), ...direction]));
  expect(channelOf(root, 3)[0]).toBe(float32(asin(1 / 5)));
  // Red comes from that one texel, and green has no energy to give it a direction.
  expect(channelOf(root, 0)).toEqual(float32([2 * asin(1 / 17), ...direction]));
  expect(channelOf(root, 1)).toEqual([0, 0, 0, 0]);
});

describe('filter', () => {
  /** A tree that is empty but for these patches, each with a solid angle of 1. */
  function tree(lights) {
    const texels = times(5 * ROOTS, (patch) => {
      if (!lights[patch]) return times(4, () => [0, 0, 0, 0]);
      const { color, toward } = lights[patch];
      return [[...color, 1], ...toward.map((component) => times(4, () => component))];
    }).flat();
    return grid('rgba32float', ...times(5, (y) => texels.slice(4 * ROOTS * y, 4 * ROOTS * (y + 1))));
  }
  const towardZ = (filtered) => texelsOf(filtered)[4];

  // At an angle θ the lobe is cos θ / (sin²(θ/2) + α² cos²(θ/2))². At 60° that is ½ / (¼ + ¾ α²)².
  test.each([
    [1, '1 : ½', [2 / 3, 1 / 3, 0, 1]],
    [0.5, '16 : 128/49', [49 / 57, 8 / 57, 0, 1]],
  ])('alpha %d weighs 0° and 60° as %s, and takes nothing from behind', (alpha, _, mean) => {
    const lights = tree({
      0: { color: [1, 0, 0], toward: [0, 0, 1] },
      1: { color: [0, 1, 0], toward: [sqrt(0.75), 0, 0.5] },
      2: { color: [0, 0, 1], toward: [0.8, 0, -0.6] },
    });
    // √¾ and the result are each rounded to float32.
    expectWithin(2 ** -24, towardZ(filter(lights, alpha, 0)), mean);
  });

  // The patch's distance² is ½, so `detail` is divided by ½ + ¼, or by ½ + 1/16 under an alpha of ⅛.
  test.each([
    [1, 1 * 0.75, 0],
    [1, 1.125 * 0.75, 0.25],
    [1, 1.5 * 0.75, 1],
    [1 / 8, 1.25 * 0.5625, 0.5],
  ])(
    'with alpha %d and detail %d, a red patch gives %d of its place to a green child',
    (alpha, detail, share) => {
      const toward = [0, 0.5, 0.5];
      const lights = tree({
        5: { color: [1, 0, 0], toward },
        [ROOTS + 4 * 5 + 3]: { color: [0, 1, 0], toward },
      });
      expect(towardZ(filter(lights, alpha, detail))).toEqual([1 - share, share, 0, 1]);
    },
  );

  test('an even sky stays even', () => {
    const even = patches(cube(8, () => [0.5, 2, 4, 1]));
    expectTexels(filter(even, 0.25, 8), ...times(6, () => [0.5, 2, 4, 1]));
  });
});

test('harmonics: one texel of a 2×2 face spans π/6, toward (2, 1, −1) / √6', () => {
  const input = cube(2, (face, x, y) => grey(Number(face === 0 && x === 1 && y === 0)));
  const rows = rowsOf(step('envmap', input, { mode: 'harmonics', width: 9 }));
  const [first, ...others] = rows.map((texels) => texels.map(([red]) => red));
  const harmonics = [
    0.282095,
    0.488603 / sqrt(6), // y
    -0.488603 / sqrt(6), // z
    (2 * 0.488603) / sqrt(6), // x
    1.092548 / 3, // xy = 2/6
    -1.092548 / 6, // yz = −1/6
    -0.315392 / 2, // 3z² − 1 = −½
    -1.092548 / 3, // xz = −2/6
    0.546274 / 2, // x² − y² = ½
  ];
  const energies = harmonics.map((harmonic) => (harmonic * PI) / 6);
  // The factors are good to six places.
  expectWithin(5e-7, first, energies);
  expect(new Set(others.flat())).toEqual(new Set([0]));
});
