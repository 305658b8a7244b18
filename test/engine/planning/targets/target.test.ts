import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { encodePng } from '../../../../fixtures/png.ts';
import { useEngine } from '../../../support/engine.ts';
import { KTX } from '../../../support/ktx.ts';

const suite = useEngine({ oneShot: true });

const flat = (width, height, options = {}) =>
  encodePng({ width, height, samples: Array(4 * width * height).fill(200), ...options });
const SQUARE = flat(8, 8);
const ODD = flat(30, 21);
const HEIGHTS = flat(8, 8, { depth: 16, colorType: 'grey' });
const FACES = Array(6).fill(SQUARE);

const plan = (job, inputs = [SQUARE]) => suite.engine.plan({ op: 'mips', ...job }, inputs);

test.for([
  [{ target: 'three' }, SQUARE, 'rgba8unorm-srgb'],
  [{ target: 'three' }, HEIGHTS, 'rgba32float'],
  [{ target: 'bevy' }, HEIGHTS, 'rgba16unorm'],
  [{ target: 'godot', role: 'data' }, SQUARE, 'rgba16float'],
  [{ target: 'godot', op: 'pack' }, SQUARE, 'rgb9e5ufloat'],
  [{ target: 'godot', format: 'bc7-rgba-unorm' }, ODD, 'bc7-rgba-unorm'],
  [{ target: 'godot', format: 'bc6h-rgb-float' }, ODD, 'bc6h-rgb-float'],
  [{ target: 'bevy', op: 'envmap', faceSize: 4, format: 'bc6h' }, flat(8, 4), 'bc6h-rgb-ufloat'],
  [{ target: 'three', rawFormat: 'bgra8unorm', rawWidth: 1, rawHeight: 1 }, new Uint8Array(4), 'rgba8unorm'],
  [{ target: 'gltf', op: 'pack' }, SQUARE, 'rgba8unorm-srgb'],
] as const)('%j chooses a format that loads (%#)', async ([job, input, format]) => {
  const { options, warnings } = await plan(job, [input]);
  expect([options.format, options.target, warnings]).toEqual([format, job.target, []]);
});

test.for([
  [
    { target: 'godot', format: 'rg11b10ufloat' },
    [SQUARE],
    /cannot load rg11b10ufloat; use format=rgba16float/,
  ],
  [{ target: 'three', format: 'bc6h' }, [SQUARE], /cannot load bc6h-rgb-ufloat; use format=rgb9e5ufloat$/],
  [{ target: 'three', format: 'bc6h-rgb-float' }, [SQUARE], /use format=rgba16float$/],
  [
    { target: 'godot', format: 'bc4s' },
    [SQUARE],
    /cannot load bc4-r-snorm; use format=r16float and role=data$/,
  ],
  [{ target: 'godot', format: 'bc5s', role: 'normal' }, [SQUARE], /use format=bc5-rg-unorm$/],
  [{ target: 'godot', levels: 2 }, [SQUARE], /give levels=4 or levels=1/],
  [{ target: 'three', format: 'rgba16unorm' }, [SQUARE], /use format=rgba32float and role=data/],
  [{ target: 'three', format: 'r16unorm' }, [HEIGHTS], /use format=rgba32float and role=data/],
  [{ target: 'three', format: 'r8uint' }, [SQUARE], /cannot load r8uint; use one of/],
  [{ target: 'bevy', format: 'rgb10a2unorm' }, [SQUARE], /cannot load rgb10a2unorm/],
  [{ target: 'bevy', encode: 'uastc' }, [ODD], /30×21.*size=multiple:4/],
  [{ target: 'gltf', format: 'bc7-rgba-unorm' }, [SQUARE], /only UASTC/],
  [{ target: 'gltf', encode: 'none' }, [SQUARE], /only UASTC/],
  [{ target: 'gltf', container: 'raw' }, [SQUARE], /use ktx2/],
  [{ target: 'gltf', size: '6x6' }, [SQUARE], /multiples of 4/],
  [{ target: 'bevy', encode: 'uastc', onlyLevel: 1 }, [ODD], /15×10.*multiples of 4$/],
  [{ target: 'gltf', op: 'pack' }, [ODD], /multiples of 4$/],
  [{ target: 'gltf' }, FACES, /cannot load arrays/],
  [{ target: 'gltf', cube: true }, FACES, /cannot load cubes; leave out target/],
  [{ target: 'gltf', op: 'pack', cube: true }, FACES, /cannot load cubes/],
  [{ target: 'gltf', levels: 3 }, [flat(64, 64)], /stops after 3 levels; give levels=7 or levels=1/],
  [{ target: 'gltf', op: 'pipeline', steps: [{ op: 'mips', levels: 2 }] }, [SQUARE], /stops after 2/],
  [{ target: 'gltf', flipY: true }, [SQUARE], /bottom up/],
  [{ target: 'gltf', outputAlpha: 'premultiplied' }, [SQUARE], /outputAlpha=straight/],
] as const)('%j is refused', async ([job, inputs, message]) => {
  await expect(plan(job, [...inputs])).rejects.toMatchObject({
    code: 'bad-option',
    message: expect.stringMatching(message),
  });
});

test.for([
  [{}, 32, 24],
  [{ size: 'max:14', role: 'data' }, 16, 12],
  [{ inputAlpha: 'premultiplied' }, 32, 24],
  [{ levels: 1 }, 32, 24],
  [{ size: '32x24', onlyLevel: 1 }, 16, 12],
] as const)('target=gltf with %j is what KHR_texture_basisu takes', async ([job, width, height]) => {
  const result = await suite.run({ op: 'mips', target: 'gltf', ...job }, [ODD]);
  expect(result.report.levels[0]).toMatchObject({ width, height });
  const verdict = spawnSync(KTX, ['validate', '--gltf-basisu', '-'], {
    input: result.bytes(),
    encoding: 'utf8',
  });
  expect(verdict.status, verdict.stdout).toBe(0);
});

test.for([
  [{ cube: true }, ['target-layers']],
  [{ cube: true, format: 'bc7-rgba-unorm-srgb' }, []],
  [{ format: 'bc7-rgba-unorm-srgb' }, ['target-layers']],
  [{ encode: 'uastc' }, []],
  [{ container: 'raw' }, ['no-effect']],
] as const)('six layers for three with %j warn of %j', async ([job, codes]) => {
  const { warnings } = await plan({ target: 'three', ...job }, FACES);
  expect(warnings.map(({ code }) => code)).toEqual(codes);
});

test("envmap's cube for glTF says that no material takes it", async () => {
  const { warnings } = await plan({ op: 'envmap', target: 'gltf', kind: 'specular', faceSize: 32 }, [
    flat(16, 8),
  ]);
  expect(warnings.map(({ code }) => code)).toEqual(['target-layers']);
});

test.for([
  [{}, flat(8, 1), /1D texture of 8×1.*as size=8x2 does$/],
  [{ op: 'pack' }, flat(1, 1), /two texels high$/],
  [{ onlyLevel: 2 }, flat(8, 4), /give a lower onlyLevel$/],
] as const)('one row for bevy with %j is warned of', async ([job, input, message]) => {
  const { warnings } = await plan({ target: 'bevy', ...job }, [input]);
  expect(warnings).toEqual([{ code: 'target-size', message: expect.stringMatching(message) }]);
});

test.for([
  [{ target: 'bevy', size: '8x2' }, flat(8, 1)],
  [{ target: 'bevy' }, flat(1, 8)],
  [{ target: 'three' }, flat(8, 1)],
] as const)('a thin image with %j is a 2D texture', async ([job, input]) => {
  expect((await plan(job, [input])).warnings).toEqual([]);
});

test('a bottom-up input is turned upright for glTF', async () => {
  const flipped = await suite.run({ op: 'mips', flipY: true }, [SQUARE]);
  expect((await plan({ target: 'gltf' }, [flipped.bytes()])).options.flipY).toBe(false);
});
