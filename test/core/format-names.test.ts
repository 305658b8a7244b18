import { expect, test } from 'vitest';
import { parseJob } from '../../core/job.ts';
import { pngOf, useEngine } from '../support/engine.ts';

const kiln = useEngine();
const picture = pngOf(1, [[128, 128, 255, 255]]);
const deep = pngOf(1, [[1, 2, 3, 65535]], { depth: 16 });

test.each([
  ['BC7_UNORM_SRGB', 'bc7-rgba-unorm-srgb'],
  ['DXGI_FORMAT_BC1_UNORM', 'bc1-rgba-unorm'],
  ['BC1_UNORM_SRGB', 'bc1-rgba-unorm-srgb'],
  ['BC1_RGB_SRGB_BLOCK', 'bc1-rgb-unorm-srgb'],
  ['BC5_UNORM', 'bc5-rg-unorm'],
  ['ATI2', 'bc5-rg-unorm'],
  ['bc4', 'bc4-r-unorm'],
  ['DXT5', 'bc3'],
  ['bc6h', 'bc6h-rgb-ufloat'],
  ['BC6H_UF16', 'bc6h-rgb-ufloat'],
  ['DXGI_FORMAT_BC6H_SF16', 'bc6h-rgb-float'],
  ['VK_FORMAT_BC6H_SFLOAT_BLOCK', 'bc6h-rgb-float'],
  ['BC5_SNORM', 'bc5-rg-snorm'],
  ['BC4S', 'bc4-r-snorm'],
  ['R8G8B8A8_UNORM', 'rgba8unorm'],
  ['B8G8R8A8_UNORM_SRGB', 'bgra8unorm-srgb'],
  ['R16G16B16A16_FLOAT', 'rgba16float'],
  ['R10G10B10A2_UNORM', 'rgb10a2unorm'],
  ['R11G11B10_FLOAT', 'rg11b10ufloat'],
  ['R9G9B9E5_SHAREDEXP', 'rgb9e5ufloat'],
  ['FP32', 'rgba32float'],
])('%s is %s', (name, format) => {
  expect(parseJob({ op: 'mips', format: name })).toMatchObject({ format });
});

test('a raw input takes the same names', () => {
  for (const [name, rawFormat] of [
    ['R32_FLOAT', 'r32float'],
    ['D32_FLOAT', 'depth32float'],
  ])
    expect(parseJob({ op: 'mips', rawFormat: name })).toMatchObject({ rawFormat });
});

test.each([
  [{ format: 'bc7' }, picture, 'bc7-rgba-unorm-srgb'],
  [{ format: 'bc7', role: 'normal' }, picture, 'bc7-rgba-unorm'],
  [{ format: 'bc7' }, deep, 'bc7-rgba-unorm'],
  [{ format: 'bc7', role: 'color' }, deep, 'bc7-rgba-unorm-srgb'],
  [{ format: 'bc1' }, picture, 'bc1-rgba-unorm-srgb'],
  [{ format: 'bc1', role: 'data' }, picture, 'bc1-rgba-unorm'],
  [{ format: 'DXT5' }, picture, 'bc3-rgba-unorm-srgb'],
  [{ format: 'bc5', role: 'normal' }, picture, 'bc5-rg-unorm'],
  [{ format: 'astc-4x4', op: 'pack' }, picture, 'astc-4x4-unorm-srgb'],
  [
    {
      op: 'pipeline',
      steps: [
        { op: 'mips', role: 'data' },
        { op: 'pack', format: 'bc7' },
      ],
    },
    picture,
    'bc7-rgba-unorm',
  ],
])('%j takes sRGB or not from the role', async (job, input, format) => {
  const result = await kiln.run({ op: 'mips', ...job }, [input]);
  expect(result.report).toMatchObject({ format, options: { format } });
});

test('a short name gives the file of the full one', async () => {
  const [short, full] = await Promise.all(
    ['bc7', 'bc7-rgba-unorm-srgb'].map((format) => kiln.run({ op: 'mips', format }, [picture])),
  );
  expect(short.bytes()).toEqual(full.bytes());
});

test.each([
  ['rgba8srgb', /did you mean rgba8unorm-srgb\?$/],
  ['rgba16f', /did you mean rgba16float\?$/],
  ['rgba8unrom', /did you mean rgba8unorm\?$/],
  ['BC7_UNROM', /did you mean bc7_unorm\?$/],
  ['jpeg', /"jpeg": the command "texkiln formats" lists/],
  ['BC2_UNORM', /does not write BC2/],
  ['astc-7x7', /use astc- and a block size: 4x4, 5x4, /],
  ['ASTC_6x6_SFLOAT_BLOCK', /does not write HDR ASTC/],
  ['etc2-rgb8a1unorm', /writes etc2-rgb and etc2-rgba/],
  ['eac-r11snorm', /writes the unsigned eac-r11/],
  ['PVRTC1_4BPP', /use encode=uastc/],
  ['uastc', /asked for with encode=uastc/],
])('the wrong name %s gets advice, and no list', (format, advice) => {
  expect(() => parseJob({ op: 'mips', format })).toThrow(advice);
});

test('the report says that a file is UASTC', async () => {
  expect((await kiln.run({ op: 'mips', encode: 'uastc' }, [picture])).report.format).toBe(
    'uastc-4x4-unorm-srgb',
  );
});

test.each([
  [{ role: 'normal', format: 'bc4' }, /^bc4-r-unorm cannot hold normals.*such as rg8unorm$/],
  [{ role: 'normal', format: 'BC7_UNORM_SRGB' }, /^bc7-rgba-unorm-srgb cannot hold normals/],
  [{ reduction: 'minmax', format: 'bc4' }, /and bc4-r-unorm has one/],
  [{ op: 'hiz', depth: 'standard', format: 'bc7' }, /format=bc7-rgba-unorm is lossy/],
])('an error for %j names the format that was asked for', async (job, message) => {
  await expect(kiln.run({ op: 'mips', ...job }, [picture])).rejects.toThrow(message);
});

test('so does a warning', async () => {
  const { warnings } = (await kiln.run({ op: 'mips', role: 'color', format: 'BC7_UNORM' }, [picture])).report;
  expect(warnings).toMatchObject([
    { code: 'linear-colour', message: expect.stringMatching(/^bc7-rgba-unorm holds/) },
  ]);
});
