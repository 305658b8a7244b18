import { getDFGLUT } from 'three/src/renderers/shaders/DFGLUTData.js';
import { expect, test } from 'vitest';
import { texelsOf } from '../../support/backends.ts';
import { BACKENDS, pngOf, useEngine } from '../../support/engine.ts';

const kiln = useEngine();
const table = (job) => kiln.texture({ op: 'brdf', backend: 'cpu', ...job });

test('by default it is one level of 128×128 halves, whatever the target', async () => {
  for (const target of [undefined, 'three', 'bevy', 'godot']) {
    const { recipe, options, warnings } = await kiln.engine.plan({ op: 'brdf', target }, []);
    expect([recipe, warnings]).toEqual(['texkiln.brdf/1', []]);
    expect(options).toEqual({ size: 128, format: 'rg16float', container: 'ktx2', target });
  }
});

// three.js's table has roughness along x. Its 4096 samples a texel leave noise of over 0.01 at a grazing view, so the
// mean is compared.
test.each(BACKENDS)("on %s it agrees with three.js's own table", async (backend) => {
  const { texels, report } = await table({ size: 16, backend });
  expect(report.verify.status).toBe(backend === 'reference' ? 'not-independent' : 'pass');
  const data = new Uint8Array(getDFGLUT().image.data.buffer);
  const theirs = texelsOf({ format: 'rg16float', width: 16, height: 16, data });
  const errors = texels(0).flatMap((texel, at) =>
    texel.map((value, channel) => Math.abs(value - theirs[16 * (at % 16) + (at >> 4)][channel])),
  );
  expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(0.001);
});

/** What a white GGX metal reflects of a cube's light: a plain sum over the texels, with the normal along +Z. */
function reflected(cube: number[][], side: number, cosView: number, roughness: number): number {
  const [sinView, a2] = [Math.sqrt(1 - cosView ** 2), roughness ** 4];
  const root = (cosine) => Math.sqrt(a2 + (1 - a2) * cosine ** 2);
  return cube.reduce((sum, [light], at) => {
    const [u, v] = [at % side, Math.floor(at / side) % side].map((index) => (2 * index + 1) / side - 1);
    const faces = [
      [1, -v, -u],
      [-1, -v, u],
      [u, 1, v],
      [u, -1, -v],
      [u, -v, 1],
      [-u, -v, -1],
    ];
    const length = Math.hypot(1, u, v);
    const [x, y, z] = faces[Math.floor(at / side ** 2)].map((part) => part / length);
    if (z <= 0) return sum;
    const cosHalf = (z + cosView) / Math.hypot(x + sinView, y, z + cosView);
    const density = a2 / (Math.PI * (cosHalf ** 2 * (a2 - 1) + 1) ** 2);
    const visibility = 0.5 / (z * root(cosView) + cosView * root(z));
    return sum + (light * density * visibility * z * 4) / (side ** 2 * length ** 3);
  }, 0);
}

test('a white furnace stays white through envmap and brdf', async () => {
  const white = pngOf(
    16,
    Array.from({ length: 128 }, () => [255, 255, 255, 255]),
  );
  const specular = await kiln.texture({ op: 'envmap', kind: 'specular', faceSize: 16, verify: false }, white);
  const sky = await kiln.texture({ op: 'envmap', faceSize: 64, levels: 1, verify: false }, white);
  const faces = ({ texels }, level) => [0, 1, 2, 3, 4, 5].flatMap((face) => texels(level, face));
  for (const level of specular.report.levels.keys())
    expect(new Set(faces(specular, level).flatMap((texel) => texel.slice(0, 3)))).toEqual(new Set([1]));

  // So the split sum gives a white metal scale + bias: all of the light if it is smooth, and never more.
  const albedos = (await table({ size: 32 })).texels(0).map(([scale, bias]) => scale + bias);
  expect(Math.max(...albedos)).toBeLessThanOrEqual(1 + 2 ** -11);
  expect(Math.min(...albedos.slice(0, 32))).toBeGreaterThan(0.999);

  // A rough one loses what bounces twice. Dividing by the table's albedo must give exactly that back.
  const light = faces(sky, 0);
  for (const y of [12, 18, 24, 31]) {
    for (const x of [6, 14, 22, 31]) {
      const restored = reflected(light, 64, (x + 0.5) / 32, (y + 0.5) / 32) / albedos[32 * y + x];
      expect(Math.abs(restored - 1), `texel ${x}, ${y}`).toBeLessThan(0.002);
    }
  }
});

test.each([
  [{ format: 'rgba8unorm' }, 'rgba8unorm'],
  [{ format: 'bc5' }, 'bc5-rg-unorm'],
  [{ target: 'gltf' }, 'uastc-4x4-unorm'],
  [{ container: 'png' }, 'rg16unorm'],
  [{ container: 'exr' }, 'rg16float'],
  [{ container: 'dds' }, 'rg16float'],
])('with %j it is verified, in %s', async (job, format) => {
  const { report } = await kiln.run({ op: 'brdf', size: '8x8', verify: true, strict: true, ...job }, []);
  expect([report.format, report.verify.status]).toEqual([format, 'pass']);
});

test('bands of rows on the threads make one table', async () => {
  const { report } = await table({ size: 80, format: 'rg32float' });
  expect(report.verify.status).toBe('pass');
});

test("someone else's table is judged at its own size and format", async () => {
  const candidate = (await kiln.run({ op: 'brdf', size: 8, format: 'rg32float' }, [])).bytes().slice();
  const judge = async () => (await kiln.engine.verify({ op: 'brdf' }, [], { parts: { candidate } })).status;
  expect(await judge()).toBe('pass');
  new DataView(candidate.buffer).setFloat32(candidate.length - 4, 0.001, true);
  expect(await judge()).toBe('fail');
});

test.each([
  [{ op: 'brdf' }, 1, 'brdf takes no input: give an empty list'],
  [{ op: 'brdf', size: '64x32' }, 0, 'use a whole number from 1 to 1024'],
  [{ op: 'brdf', format: 'r16float' }, 0, 'format=r16float cannot hold the table'],
  [{ op: 'brdf', format: 'bc4' }, 0, 'format=bc4-r-unorm cannot hold the table'],
  [{ op: 'brdf', format: 'rg16uint' }, 0, 'cannot hold the table'],
  [{ op: 'brdf', format: 'rgba8unorm-srgb' }, 0, 'cannot hold the table'],
  [{ op: 'brdf', size: 6, format: 'bc5', target: 'bevy' }, 0, /make both sides multiples of 4$/],
  [{ op: 'brdf', role: 'data' }, 0, 'brdf has no option "role"; it is an option of'],
  [{ op: 'pipeline', steps: [{ op: 'brdf' }] }, 1, 'brdf takes no input, so it cannot be a step'],
])('%j with %d inputs is refused', async (job, count, message) => {
  await expect(kiln.run(job, Array(count).fill(pngOf(1, [[0, 0, 0, 255]])))).rejects.toThrow(message);
});

test.each(['desktop', 'mobile', 'web', 'web-small'] as const)(
  'preset=%s keeps its halves',
  async (preset) => {
    const { options } = await kiln.engine.plan({ op: 'brdf', preset }, []);
    expect([options.format, options.encode]).toEqual(['rg16float', undefined]);
  },
);
