// Draws each format and role that target=three allows in its material slots, beside the source PNG.

import { describe, expect, test } from 'vitest';
import { FORMAT_CHOICES, FORMATS } from '../../core/formats.ts';
import { LOADED_FORMATS, UNLOADED_BLOCKS } from '../../engine/planning/targets/formats.ts';
import { encodeExr } from '../../fixtures/exr.ts';
import { encodePng } from '../../fixtures/png.ts';
import { useEngine } from '../support/engine.ts';
import { RENDERERS, useThree } from './three-driver.ts';

const suite = useEngine({ oneShot: true });
const three = useThree();

/** The four quarters of each picture. No channel is like another, so a slot that reads the wrong one shows it. */
const QUARTERS = {
  color: [
    [200, 60, 50, 255],
    [50, 180, 70, 160],
    [60, 80, 220, 90],
    [128, 128, 128, 0],
  ],
  data: [
    [90, 228, 150, 255],
    [240, 150, 60, 255],
    [160, 190, 230, 255],
    [60, 250, 110, 255],
  ],
  grey: [228, 150, 190, 250].map((value) => [value, value, value, 255]),
  normal: [
    [128, 128, 255, 255],
    [204, 128, 230, 255],
    [128, 51, 230, 255],
    [77, 191, 225, 255],
  ],
};
const opaque = (quarters) => quarters.map((texel) => texel.with(3, 255));

/** By role, each slot and the most that a code of the texture moves a code of its picture. Highlights go as roughness⁻⁴. */
const SLOTS = {
  color: { map: 1 },
  data: { aoMap: 1.5, alphaMap: 1, roughnessMap: 3, metalnessMap: 2 },
  normal: { normalMap: 1.5 },
};

function texelsOf(quarters, width = 16, height = 16): number[][] {
  return Array.from(
    { length: width * height },
    (_, at) => quarters[Number(at % width >= width / 2) + 2 * Number(at / width >= height / 2)],
  );
}

const png = (quarters, width = 16, height = 16) =>
  encodePng({ width, height, samples: texelsOf(quarters, width, height).flat() });

function png16(quarters, colorType: 'grey' | 'rgb') {
  const samples = texelsOf(quarters).flatMap((texel) => texel.slice(0, colorType === 'rgb' ? 3 : 1));
  return encodePng({
    width: 16,
    height: 16,
    depth: 16,
    colorType,
    samples: samples.map((code) => 257 * code),
  });
}

/** Linear light, premultiplied if `names` has alpha. */
function exr(quarters, names) {
  const light = (code) => ((code / 255 + 0.055) / 1.055) ** 2.4;
  const channel = (index) =>
    Float32Array.from(
      texelsOf(quarters),
      (texel) => ((index < 3 ? light(texel[index]) : 1) * texel[3]) / 255,
    );
  return encodeExr({
    width: 16,
    height: 16,
    channels: Object.fromEntries(names.map((name, index) => [name, channel(index)])),
  });
}

/** The most that a result's format moves a flat colour, in 8-bit codes. */
function errorOf({ format, encode }, role) {
  const { codec = encode, encoding } = FORMATS[format];
  // 5 bits of blue, between two endpoints or as a mantissa, or ETC2's 6. The other codecs and rgb9e5 lose a bit.
  const coarse = ['bc1', 'bc3', 'etc2'].includes(codec) || format === 'rg11b10ufloat';
  const own = coarse ? 2 : Number(codec !== undefined || format === 'rgb9e5ufloat');
  // Light is rounded to a linear code, which is 3.4 sRGB codes at 50.
  if (role === 'color' && encoding === 'unorm') return 3.4 * (own + 0.5);
  return own;
}

const references = new Map<string, Promise<number[][]>>();

/** The slots in which a result is not drawn as the PNG of `quarters` is. Level 1 is drawn too. */
async function wrongSlots(setup, result, role, quarters) {
  const { options, levels } = result.report;
  const error = errorOf(options, role);
  const wrong = new Set<string>();
  for (const [slot, gain] of Object.entries<number>(SLOTS[role])) {
    for (const { width, height } of levels.slice(0, 2)) {
      const draw = (bytes) => three.draw(setup, 'slot', bytes, slot, width, height);
      const key = JSON.stringify([setup, slot, quarters, width, height]);
      if (!references.has(key)) references.set(key, draw(png(quarters, width, height)));
      const expected = (await references.get(key)).flat();
      const drawn = (await draw(result.bytes())).flat();
      const worst = Math.max(...expected.map((code, at) => Math.abs(code - drawn[at])));
      // One code for the rounding of the two pictures.
      if (!(worst <= 1 + gain * error)) wrong.add(slot);
    }
  }
  return [...wrong];
}

const run = (job, input) =>
  suite.run({ op: 'mips', target: 'three', flipY: true, backend: 'cpu', ...job }, [input]);
const targetWarnings = ({ report }) =>
  report.warnings.map(({ code }) => code).filter((code) => code.startsWith('target-'));

const ALLOWED = [
  ...[
    ...LOADED_FORMATS.three,
    ...FORMAT_CHOICES.filter((name) => FORMATS[name].codec && !UNLOADED_BLOCKS.three[name]),
  ].map((format) => ({
    format,
  })),
  ...['rgba8unorm', 'rgba8unorm-srgb'].map((format) => ({ format, encode: 'uastc' })),
];
const CASES = ALLOWED.flatMap((job) => Object.keys(SLOTS).map((role) => ({ ...job, role })));
const holdsNoNormals = ({ channels, encoding }) => channels === 1 || encoding === 'srgb';

test('the target refuses every format that is not drawn here', async () => {
  for (const format of FORMAT_CHOICES.filter((name) => !ALLOWED.some((job) => job.format === name)))
    await expect(run({ format }, png(QUARTERS.data))).rejects.toThrow(`cannot load ${format}`);
});

describe.for(RENDERERS)('%s', (renderer) => {
  test.for(CASES)('%j is drawn wrongly exactly if the target warns', async (job) => {
    const format = FORMATS[job.format];
    const hasAlpha = format.channels === 4 && format.codec !== 'bc1' && !job.format.startsWith('etc2-rgb8');
    const quarters = hasAlpha ? QUARTERS[job.role] : opaque(QUARTERS[job.role]);
    if (job.role === 'normal' && holdsNoNormals(format))
      return expect(run(job, png(quarters))).rejects.toThrow('cannot hold normals');
    // Each quarter is whole blocks, in level 1 too.
    const side = 4 * Math.max(format.blockWidth, 4);
    const result = await run(job, png(quarters, side, side));
    const wrong = await wrongSlots({ renderer }, result, job.role, quarters);
    expect(wrong.length > 0, `wrong in [${wrong.join()}]`).toBe(targetWarnings(result).length > 0);
  });

  const [color, grey] = [opaque(QUARTERS.color), QUARTERS.grey];
  const DEFAULTS = [
    ['16-bit colour', { role: 'color' }, png16(color, 'rgb'), color],
    ['16-bit colour through color', { op: 'color' }, png16(color, 'rgb'), color],
    ['16-bit data', { role: 'data' }, png16(QUARTERS.data, 'rgb'), QUARTERS.data],
    ['16-bit normals', { role: 'normal' }, png16(QUARTERS.normal, 'rgb'), QUARTERS.normal],
    ['one-channel data', { role: 'data' }, png16(grey, 'grey'), grey],
    ['one-channel colour', { role: 'color' }, png16(grey, 'grey'), grey],
    ['a grey EXR', {}, exr(grey, ['Y']), grey],
    ['a premultiplied EXR', {}, exr(QUARTERS.color, ['R', 'G', 'B', 'A']), QUARTERS.color],
    [
      'Display P3 that is converted back',
      { op: 'pipeline', steps: [{ op: 'color', to: 'display-p3', format: 'rgba16float' }, { op: 'color' }] },
      png(color),
      color,
    ],
    ['a chain that stops early', { levels: 2 }, png(color), color],
    [
      'sides that are no multiples of 4',
      { role: 'data', format: 'rgba16float', levels: 1 },
      png(QUARTERS.data, 10, 6),
      QUARTERS.data,
    ],
    [
      'blocks that level 1 cuts',
      { encode: 'uastc' },
      png(Array(4).fill(color[0]), 12, 20),
      Array(4).fill(color[0]),
    ],
  ] as const;

  test.for(DEFAULTS)('%s is drawn right, with no warning', async ([, job, input, quarters]) => {
    const result = await run({ ...job, strict: true }, input);
    expect(await wrongSlots({ renderer }, result, job['role'] ?? 'color', quarters)).toEqual([]);
  });

  // These show that the comparison fails when it should. They have no target, which would mend or refuse them.
  test.for([
    ['black', { swizzle: '000a' }, 'color', ['map']],
    ['upside down', { flipY: false }, 'color', ['map']],
    ['sRGB taken as linear', { role: 'data' }, 'color', ['map']],
    ['dark edges', { outputAlpha: 'premultiplied' }, 'color', ['map']],
    ['data taken as sRGB', { role: 'color' }, 'data', Object.keys(SLOTS.data)],
    ['channels that moved', { swizzle: 'gbra' }, 'data', Object.keys(SLOTS.data)],
    ['no blue', { format: 'rg8unorm' }, 'data', ['metalnessMap']],
    ['Y flipped', { normalY: 'flip' }, 'normal', ['normalMap']],
    ['signed normals', { format: 'rgba16float', normalRange: 'signed' }, 'normal', ['normalMap']],
  ] as const)('a wrong picture is told from the right one: %s', async ([, job, role, slots]) => {
    const result = await run({ target: undefined, role, ...job }, png(QUARTERS[role]));
    expect(await wrongSlots({ renderer }, result, role, QUARTERS[role])).toEqual(slots);
  });
});

test('WebGL draws float32 on a GPU that cannot filter it', async () => {
  const result = await run({ role: 'data' }, png16(QUARTERS.grey, 'grey'));
  expect(result.report.options.format).toBe('rgba32float');
  const setup = { renderer: 'webgl', without: 'OES_texture_float_linear' };
  expect(await wrongSlots(setup, result, 'data', QUARTERS.grey)).toEqual([]);
});
