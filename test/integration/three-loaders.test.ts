// The loaders of texkiln/three, judged by what both of three.js's renderers draw.

import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { corpusFiles, hasCorpus } from '../support/corpus.ts';
import { useEngine } from '../support/engine.ts';
import { paint } from '../support/gltf.ts';
import { RENDERERS, useThree } from './three-driver.ts';

const { run } = useEngine({ oneShot: true });
const three = useThree();

const SPECULAR = { op: 'envmap', kind: 'specular', target: 'three' };
const ROUGHNESSES = [0, 0.25, 0.5, 0.75, 1];
const METALS = ROUGHNESSES.map((roughness) => ({ roughness, metalness: 1 }));
const CHALK = { roughness: 1, metalness: 0 };
const SIDE = 64;

const made = new Map<string, Promise<Uint8Array>>();

/** Both renderers draw the same files. */
function fileOf(name, job, inputs) {
  const key = JSON.stringify([name, job]);
  if (!made.has(key))
    made.set(
      key,
      run(job, inputs).then((result) => result.bytes()),
    );
  return made.get(key);
}

/** A blue sky over brown ground, with a lamp 20 times as bright. */
function courtyard() {
  const texels = Array.from({ length: 512 * 256 }, (_, at) => {
    const [x, y] = [at % 512, at >> 9];
    if (Math.hypot(x - 300, y - 70) < 16) return [10, 8, 5, 1];
    return y < 128 ? [0.1 + y / 512, 0.2 + y / 512, 0.5, 1] : [0.1, 0.06, 0.03, 1];
  });
  const raw = { rawFormat: 'rgba32float', rawWidth: 512, rawHeight: 256 };
  return [raw, new Uint8Array(Float32Array.from(texels.flat()).buffer)] as const;
}

const sunset = () => [{}, readFileSync(corpusFiles('hdr').find((path) => path.includes('venice')))] as const;

/** In sRGB codes. `most` is the 99th percentile. */
function differences(ours: number[], theirs: number[]) {
  const all = ours.map((code, at) => Math.abs(code - theirs[at])).toSorted((a, b) => a - b);
  return {
    mean: all.reduce((a, b) => a + b) / all.length,
    most: all[Math.floor(0.99 * all.length)],
    worst: all.at(-1),
  };
}

const flat = (color) => paint(8, 8, () => [...color, 255]);
const COLORS = [
  [200, 40, 30],
  [20, 180, 60],
  [50, 70, 220],
];
const CHECKER = paint(8, 8, (x, y) => [...Array(3).fill((x + y) % 2 ? 255 : 0), 255]);

function expectColors(seen, expected, codes) {
  expect(seen).toHaveLength(expected.length);
  expect(differences(seen.flat(), expected.flat()).worst, JSON.stringify(seen)).toBeLessThanOrEqual(codes);
}

describe.for(RENDERERS)('%s', (renderer) => {
  const render = (name, bytes, ...args) => three.draw({ renderer }, name, bytes, ...args);

  /** docs/engines.md states these bounds. */
  async function expectLikeOwnFiltering(name, [raw, bytes]: readonly [object, Uint8Array]) {
    const panorama = { op: 'pack', format: 'rgba16float', flipY: true, ...raw };
    const materials = [...METALS, CHALK];
    const theirs = await render(
      'spheres',
      await fileOf(name, panorama, [bytes]),
      'panorama',
      materials,
      SIDE,
    );
    const cube = await fileOf(name, { ...SPECULAR, ...raw }, [bytes]);
    const ours = await render('spheres', cube, 'loadEnvironment', materials, SIDE);
    for (const [index, material] of materials.entries()) {
      const { mean, most } = differences(ours[index], theirs[index]);
      expect(mean, JSON.stringify(material)).toBeLessThan(1);
      expect(most, JSON.stringify(material)).toBeLessThanOrEqual(material.roughness === 0 ? 10 : 5);
    }
    // The spheres differ from each other by far more than the bound.
    expect(differences(ours[1], theirs[2]).mean).toBeGreaterThan(5);
  }

  test("spheres under our specular cube match those under three's own filtering", () =>
    expectLikeOwnFiltering('courtyard', courtyard()));

  test.runIf(hasCorpus)('so do those under a sunset', () => expectLikeOwnFiltering('sunset', sunset()));

  // Each level is given a colour of its own. Filtering again would show the first, and a wrong count of levels a mixture.
  test.for(['rgb9e5ufloat', 'rgba16float', 'bc7-rgba-unorm-srgb'])(
    'in %s, each roughness of the report shows its level',
    async (format) => {
      const job = { ...SPECULAR, faceSize: 16, levels: 3, samples: 64, format };
      const results = await Promise.all(COLORS.map((color) => run(job, [flat(color)])));
      const file = results[0].bytes().slice();
      for (const [level, { offset, byteLength }] of results[0].report.levels.entries())
        file.set(results[level].bytes().subarray(offset, offset + byteLength), offset);
      const [, ...roughnesses] = results[0].report.figures.roughness as number[];
      expectColors(await render('metal', file, roughnesses), COLORS.slice(1), 2);
    },
  );

  test('white spheres vanish in a white furnace', async () => {
    const furnace = await fileOf('furnace', { ...SPECULAR, faceSize: 16 }, [
      paint(16, 8, () => [188, 188, 188, 255]),
    ]);
    const materials = [...METALS, ...ROUGHNESSES.map((roughness) => ({ roughness, metalness: 0 }))];
    const codes = (await render('spheres', furnace, 'loadEnvironment', materials, SIDE)).flat();
    expect(
      differences(
        codes,
        codes.map(() => 188),
      ).worst,
    ).toBeLessThanOrEqual(1);
  });

  test.for([
    [{}, 1],
    [{ format: 'rgba16float', zstd: 3 }, 1],
    [{ format: 'bc7-rgba-unorm-srgb' }, 2],
    [{ encode: 'uastc' }, 1],
  ] as const)('an array with %j has its layers and our levels', async ([job, codes]) => {
    const array = await fileOf('array', { op: 'mips', target: 'three', ...job }, [
      ...COLORS.map(flat),
      CHECKER,
    ]);
    expectColors(await render('layers', array, 'loadArray', [0, 1, 2], 8), COLORS, codes);
    // Drawn at 3×3, the first pixel of level 0 would be nearly one texel of the checker.
    expectColors(await render('layers', array, 'loadArray', [3], 3), [[188, 188, 188]], codes);
  });

  test('an rgb9e5 array and an array of one layer load, and are not black from afar', async () => {
    const hdr = await fileOf('hdr', { op: 'mips', format: 'rgb9e5ufloat' }, COLORS.map(flat));
    expectColors(await render('layers', hdr, 'loadArray', [0, 1, 2], 1), COLORS, 2);
    const single = await fileOf('single', { op: 'mips', array: true }, [flat(COLORS[1])]);
    expectColors(await render('layers', single, 'loadArray', [0], 1), [COLORS[1]], 1);
  });

  test.for([{}, { format: 'rgb9e5ufloat' }])(
    'a volume with %j is filtered between its slices, at any distance',
    async (job) => {
      const slices = [flat([0, 0, 0]), flat([255, 255, 255])];
      const volume = await fileOf('volume', { op: 'mips', volume: true, target: 'three', ...job }, slices);
      const greys = [0, 188, 255].map((code) => [code, code, code]);
      for (const side of [8, 1])
        expectColors(await render('layers', volume, 'loadVolume', [0.25, 0.5, 0.75], side), greys, 1);
    },
  );
});

test.for([
  ['loadSky', { op: 'mips' }, 'holds one 2D image, not a cube'],
  ['loadSky', { op: 'mips', container: 'dds' }, 'is not a KTX2 file'],
  ['loadArray', { op: 'envmap' }, 'holds a cube, not an array; load it with loadSky'],
  ['loadVolume', { op: 'mips', array: true }, 'holds an array, not a volume; load it with loadArray'],
  ['loadEnvironment', { op: 'envmap', target: 'three' }, 'make it with envmap, kind=specular, target=three'],
  ['loadEnvironment', { ...SPECULAR, target: 'bevy' }, "does not hold three.js's levels of roughness"],
  ['loadEnvironment', { ...SPECULAR, onlyLevel: 1 }, 'at least 2 levels'],
  ['loadEnvironment', { ...SPECULAR, levels: 4 }, 'make it with levels=3'],
] as const)('%s refuses the result of %j', async ([how, job, message]) => {
  const result = await run(job, [paint(32, 16, () => [9, 9, 9, 255])]);
  expect(await three.draw({ renderer: 'webgl' }, 'refusal', result.bytes(), how)).toContain(message);
});
