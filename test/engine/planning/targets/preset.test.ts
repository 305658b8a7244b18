import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { blockFormatOf } from '../../../../core/formats.ts';
import { PRESET_NAMES, PRESETS } from '../../../../core/presets.ts';
import { ETC1S_QUALITY } from '../../../../core/steps/blocks.ts';
import { noise } from '../../../../fixtures/content.ts';
import { encodePng } from '../../../../fixtures/png.ts';
import { useEngine } from '../../../support/engine.ts';
import { validKtx2 } from '../../../support/ktx.ts';

const kiln = useEngine();

function png(width, height, colorType = 'rgb', depth = 8) {
  const length = width * height * { grey: 1, rgb: 3, rgba: 4 }[colorType];
  const samples = [...noise(width, height, 1)].slice(0, length);
  return [{}, encodePng({ width, height, colorType, depth, samples } as any)] as const;
}

function raw(rawFormat, Values, channels, width = 16) {
  const values = Values.from({ length: width * 8 * channels }, (_, at) => at % 7);
  return [{ rawFormat, rawWidth: width, rawHeight: 8 }, new Uint8Array(values.buffer)] as const;
}

const INPUTS = {
  rgb: png(16, 8),
  rgba: png(16, 8, 'rgba'),
  rgb16: png(16, 8, 'rgb', 16),
  grey: png(16, 8, 'grey'),
  grey16: png(16, 8, 'grey', 16),
  '12x12': png(12, 12),
  '10x6': png(10, 6),
  rg: raw('rg8unorm', Uint8Array, 2),
  float: raw('rgba32float', Float32Array, 4),
  float10x8: raw('rgba32float', Float32Array, 4, 10),
  uint: raw('r16uint', Uint16Array, 1),
  snorm: raw('rg8snorm', Int8Array, 2),
};

/** `op name=value …`, with the options that read the input. */
function jobOf(line, input): [any, Uint8Array[]] {
  const [op, ...settings] = line.split(' ');
  const [reading, bytes] = INPUTS[input];
  return [{ op, ...reading, ...Object.fromEntries(settings.map((setting) => setting.split('='))) }, [bytes]];
}

async function planned(line, input) {
  const { options, warnings } = await kiln.engine.plan(...jobOf(line, input));
  const format = blockFormatOf(options)?.name ?? (options.format as string);
  return { options, format, warnings: warnings.map(({ code }) => code) };
}

const [UASTC, UASTC_SRGB, ETC1S] = ['uastc-4x4-unorm', 'uastc-4x4-unorm-srgb', 'etc1s-rgba-unorm-srgb'];
const COLOR = ['bc7-rgba-unorm-srgb', 'astc-6x6-unorm-srgb', UASTC_SRGB, ETC1S];
const HDR = ['bc6h-rgb-ufloat', 'rgb9e5ufloat', 'rgb9e5ufloat', 'rgb9e5ufloat'];
const data = (desktop) => [desktop, 'astc-4x4-unorm', UASTC, UASTC];
const always = (format) => Array(4).fill(format);

test.for([
  ['mips', 'rgb', COLOR],
  ['mips', 'rgba', COLOR],
  ['mips', 'grey', COLOR],
  ['mips role=color', 'rgb16', COLOR],
  ['pack', 'rgb', COLOR],
  ['color', 'rgb', COLOR],
  ['convolve kernel=box:3', 'rgb', COLOR],
  ['pipeline steps=[{"op":"mips"},{"op":"pack"}]', 'rgb', COLOR],
  ['mips role=normal', 'rgb', data('bc5-rg-unorm')],
  ['mips role=normal', 'float', data('bc5-rg-unorm')],
  ['mips role=normal alpha=independent', 'rgba', data('bc7-rgba-unorm')],
  ['mips role=normal swizzle=1g0r', 'rgb', data('bc7-rgba-unorm')],
  ['mips role=data', 'rgb', data('bc7-rgba-unorm')],
  ['mips role=data', 'grey', data('bc4-r-unorm')],
  ['mips role=data swizzle=000r', 'grey', data('bc7-rgba-unorm')],
  ['pack', 'grey16', data('bc4-r-unorm')],
  ['mips', 'rg', data('bc5-rg-unorm')],
  ['mips', 'float', HDR],
  ['pack', 'float', HDR],
  ['envmap faceSize=4', 'rgb', HDR],
  ['envmap faceSize=4 role=data', 'float', HDR],
  ['atlas tileSize=6', 'float', HDR],
  ['atlas kind=diffuse', 'float', HDR],
  ['atlas tileSize=8', 'float', always('rgb9e5ufloat')],
  ['pipeline steps=[{"op":"atlas","tileSize":8},{"op":"pack"}]', 'float', always('rgb9e5ufloat')],
  ['probes grid=1x1x1', 'float', always('rgb9e5ufloat')],
  ['mips alpha=weighted', 'float', always('rgba32float')],
  ['mips bleed=true', 'float', always('rgba32float')],
  ['pack bleed=true', 'float', HDR],
  ['pack role=data', 'float', always('rgba32float')],
  ['mips', 'uint', always('r16uint')],
  ['mips', 'snorm', always('rg8snorm')],
  ['mips role=data reduction=max', 'rgb', always('rgba8unorm')],
  ['mips volume=true', 'rgb', always('rgba8unorm-srgb')],
  ['hiz depth=standard', 'grey16', always('r32float')],
  ['pipeline steps=[{"op":"hiz","depth":"standard"},{"op":"pack"}]', 'grey16', always('r32float')],
  [
    'pipeline steps=[{"op":"mips","role":"data","reduction":"max"},{"op":"pack"}]',
    'rgb',
    always('rgba8unorm'),
  ],
  ['pipeline steps=[{"op":"envmap","faceSize":4,"role":"color"},{"op":"pack"}]', 'rgb16', HDR],
] as const)('%s of %s gets its format in each preset', async ([line, input, formats]) => {
  const plans = await Promise.all(PRESET_NAMES.map((preset) => planned(`${line} preset=${preset}`, input)));
  expect(plans.map(({ format }) => format)).toEqual(formats);
  expect(plans.map(({ options }) => options.preset)).toEqual(PRESET_NAMES);
});

test.for([
  ['mips preset=mobile target=three', 'rgb', 'astc-4x4-unorm-srgb', 'same'],
  ['mips preset=mobile target=three', '12x12', 'astc-6x6-unorm-srgb', 'same'],
  ['mips preset=mobile target=bevy', '10x6', 'astc-4x4-unorm-srgb', '12x8'],
  ['mips preset=mobile target=godot', '12x12', 'astc-4x4-unorm-srgb', 'same'],
  ['mips preset=desktop target=godot', '10x6', 'bc7-rgba-unorm-srgb', 'same'],
  ['mips preset=web target=three size=max:5', 'rgb', UASTC_SRGB, '8x4'],
  ['mips preset=web target=three size=same', '10x6', 'rgba8unorm-srgb', 'same'],
  ['pack preset=desktop target=bevy', '10x6', 'rgba8unorm-srgb', undefined],
  ['mips preset=desktop target=three role=data', 'grey', 'bc7-rgba-unorm', 'same'],
  ['mips preset=desktop target=godot role=data', 'grey', 'bc4-r-unorm', 'same'],
  ['mips preset=desktop target=three', 'float10x8', 'rgb9e5ufloat', 'same'],
  ['mips preset=web-small target=bevy', 'rgb', UASTC_SRGB, 'same'],
  ['mips preset=web-small container=raw', 'rgb', UASTC_SRGB, 'same'],
  ['mips preset=web-small target=gltf', '10x6', ETC1S, '12x8'],
  ['mips preset=desktop target=gltf', 'rgb', UASTC_SRGB, 'same'],
  ['mips preset=desktop container=dds', 'rgb', 'bc7-rgba-unorm-srgb', 'same'],
] as const)('%s of %s is %s, of size %s, with no warning', async ([line, input, format, size]) => {
  const plan = await planned(line, input);
  expect([plan.format, plan.options.size, plan.warnings]).toEqual([format, size, []]);
});

test('no preset makes an engine refuse or misdraw what it takes without one', async () => {
  const roles = ['color', 'data', 'normal'];
  const lines = ['three', 'bevy', 'godot', 'gltf'].flatMap((target) =>
    roles.map((role) => `mips target=${target} role=${role}`),
  );
  for (const input of ['rgba', 'grey', 'grey16', '10x6', 'float10x8']) {
    for (const line of lines.filter((each) => input !== 'grey16' || !each.includes('normal'))) {
      const without = await planned(line, input);
      for (const preset of PRESET_NAMES) {
        const { warnings } = await planned(`${line} preset=${preset}`, input);
        const added = warnings.filter(
          (code) => code !== 'precision-lost' && !without.warnings.includes(code),
        );
        expect(added, `${line} ${preset} ${input}`).toEqual([]);
      }
    }
  }
});

const { quality, zstd } = PRESETS.web.data;

test.for([
  ['preset=web', { encode: 'uastc', quality, zstd }],
  ['preset=web quality=7 zstd=2', { encode: 'uastc', quality: 7, zstd: 2 }],
  ['preset=web format=bc7', { format: 'bc7-rgba-unorm-srgb', quality, zstd }],
  ['preset=web format=rgba16float', { format: 'rgba16float', ...PRESETS.web.exact }],
  ['preset=web encode=none', { format: 'rgba8unorm-srgb', ...PRESETS.web.exact }],
  ['preset=web-small encode=uastc', PRESETS['web-small'].data],
  ['preset=web encode=etc1s', { encode: 'etc1s', quality: ETC1S_QUALITY }],
  ['preset=web format=etc2-rgb8unorm', { format: 'etc2-rgb8unorm', zstd }],
  ['preset=web-small quality=7 zstd=2', { encode: 'etc1s', quality: 7 }],
  ['preset=desktop encode=uastc', { encode: 'uastc', zstd: 9 }],
  ['preset=mobile format=bc1', { format: 'bc1-rgba-unorm-srgb' }],
] as const)('in %s, what is given wins', async ([line, expected]) => {
  const { options, warnings } = await planned(`mips ${line}`, 'rgb');
  expect([options, warnings]).toMatchObject([expected, []]);
  expect(['encode', 'zstd'].filter((name) => name in options !== name in expected)).toEqual([]);
});

test.for(PRESET_NAMES)("%s gives the blocks of the report's options", async (preset) => {
  for (const [line, input] of [
    ['mips', 'rgba'],
    ['mips role=normal target=three', '10x6'],
    ['pack', 'float'],
  ]) {
    const [job, inputs] = jobOf(`${line} backend=cpu`, input);
    const chosen = await kiln.run({ ...job, preset, verify: true }, inputs);
    const { preset: _preset, ...options } = chosen.report.options;
    const spelled = await kiln.run({ ...job, ...options }, inputs);
    const [first, second] = [chosen, spelled].map((result) => validKtx2(result.bytes()));
    expect([first.levels, first.globalData], line).toEqual([second.levels, second.globalData]);
  }
});

test.for([
  ['mips preset=desktop role=normal', 'rgba', true],
  ['mips preset=desktop role=normal alpha=opaque', 'rgba', false],
  ['mips preset=desktop role=normal', 'rgb', false],
  ['mips preset=web', 'float', true],
] as const)('whether %s of %s warns that alpha is dropped is %s', async ([line, input, warns]) => {
  const { report } = await kiln.run(...jobOf(`${line} backend=cpu`, input));
  expect(report.warnings.some(({ code }) => code === 'alpha-dropped')).toBe(warns);
});

test.for([
  ['bc7', 'color'],
  ['bc5-rg-snorm', 'data'],
])('pack with a preset copies %s, which it has no reason to change', async ([format, role]) => {
  const made = await kiln.run(...jobOf(`mips format=${format} role=${role} backend=cpu`, 'rgb'));
  const { recipe } = await kiln.engine.plan({ op: 'pack', preset: 'desktop' }, [made.bytes()]);
  expect(recipe).toBe('texkiln.pack/1+copy/1');
});

test.for(['pack', 'mips'])('%s copies no blocks that the GPUs of its preset cannot read', async (op) => {
  const made = await kiln.run(...jobOf('mips format=bc5-rg-snorm role=data backend=cpu', 'rgb'));
  const plans = await Promise.all(
    PRESET_NAMES.map((preset) => kiln.engine.plan({ op, preset, levels: 1 } as any, [made.bytes()])),
  );
  expect(plans.map(({ options }) => options.format)).toEqual([
    'bc5-rg-snorm',
    'rg8snorm',
    'rg8snorm',
    'rg8snorm',
  ]);
});

test.for(PRESET_NAMES)("%s leaves brdf's table in half floats", async (preset) => {
  const { options } = await kiln.engine.plan({ op: 'brdf', preset }, []);
  expect([options.format, options.encode]).toEqual(['rg16float', undefined]);
});

test('a chain that a preset left exact can be updated', async () => {
  const [job, inputs] = jobOf('mips role=data reduction=max backend=cpu preset=web', 'rgb');
  const chain = (await kiln.run(job, inputs)).bytes();
  const updated = await kiln.run({ op: 'update', backend: 'cpu', preset: 'web' }, inputs, {
    parts: { chain },
  });
  expect(validKtx2(updated.bytes()).levels).toEqual(validKtx2(chain).levels);
});

test('a picture takes no preset, and DDS only the blocks of desktop', async () => {
  expect(await planned('mips preset=web container=png levels=1', 'rgb')).toMatchObject({
    format: 'rgba8unorm-srgb',
    warnings: ['no-effect'],
  });
  await expect(planned('mips preset=mobile container=dds', 'rgb')).rejects.toThrow(
    'use ktx2, or preset=desktop',
  );
});

test.for(['{"op":"hiz","depth":"standard"}', '{"op":"mips","reduction":"max"}'])(
  'a format that is given wins after the step %s, with a warning',
  async (step) => {
    const line = `pipeline preset=desktop format=bc4 steps=[${step},{"op":"pack"}]`;
    const { format, warnings } = await planned(line, 'grey16');
    expect([format, warnings]).toEqual(['bc4-r-unorm', ['not-conservative']]);
  },
);

test('a deep image for glTF is not sent to a format that glTF refuses', async () => {
  const { warnings } = await kiln.engine.plan(...jobOf('mips preset=web target=gltf', 'grey16'));
  expect(warnings.map(({ message }) => message)).toEqual([
    expect.stringMatching(/; KHR_texture_basisu has no format that avoids this/),
  ]);
});

test('options for blocks do not warn where the preset writes none', async () => {
  expect((await planned('mips preset=web effort=best minPsnr=30', 'float')).warnings).toEqual([]);
});

test("the manual's table is the code's", () => {
  const manual = readFileSync(new URL('../../../../docs/compression.md', import.meta.url), 'utf8');
  const [head, , ...rows] = /^\| texture .*(\n\|.*)+/m
    .exec(manual)[0]
    .split('\n')
    .map((line) =>
      line
        .split('|')
        .slice(2, -1)
        .map((cell) => cell.replaceAll('`', '').trim()),
    );
  const spelled = (options) =>
    Object.entries(options)
      .map((entry) => entry.join('='))
      .join(' ');
  const kinds = Object.keys(PRESETS.desktop);
  expect(head).toEqual(PRESET_NAMES);
  expect(rows).toEqual(kinds.map((kind) => PRESET_NAMES.map((preset) => spelled(PRESETS[preset][kind]))));
});
