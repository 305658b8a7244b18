import { containerNames, DEFAULT_CONTAINER } from '../containers.ts';
import { apiNames } from '../format-names.ts';
import { FORMAT_CHOICES } from '../formats.ts';
import {
  choice,
  flag,
  flagOr,
  formatOption,
  integer,
  names,
  number,
  pattern,
  formatChoice,
} from '../option-types.ts';
import { PRESET_NAMES } from '../presets.ts';
import { SIZE_RULE } from '../sizes.ts';
import { EFFORTS, ETC1S_QUALITY } from '../steps/blocks.ts';
import type { Part, Values } from './operation.ts';

const BACKEND_NAMES = ['gpu', 'cpu', 'reference'] as const;
export type BackendName = (typeof BACKEND_NAMES)[number];

const ROLES = ['color', 'data', 'normal'] as const;
export type Role = (typeof ROLES)[number];

/** How a job runs. None of these changes the recipe. */
export const runOptions = {
  backend: choice(['auto', ...BACKEND_NAMES], {
    description: 'What computes the result. A backend asked for by name never falls back.',
    defaultText: 'auto',
  }),
  verify: flagOr('full', {
    description:
      'Check the result against the CPU oracle before anything is returned. full: check every texel, even in steps that are slow to check.',
  }),
  strict: flag({ description: 'Fail the job on any warning, except those listed in allow.' }),
  allow: names(0, 64, {
    description:
      'Warning codes that do not fail a strict job, such as target-layers. They are still reported.',
  }),
  maxBytes: integer(1, Number.MAX_SAFE_INTEGER, {
    description: 'Refuse the job, before any work, if its texels would take more memory than this.',
  }),
};

const DEPTH_FORMATS = {
  d16_unorm: 'depth16unorm',
  x8_d24_unorm_pack32: 'depth24plus',
  d24_unorm_s8_uint: 'depth24plus-stencil8',
  d32_sfloat: 'depth32float',
  d32_sfloat_s8_uint: 'depth32float-stencil8',
} as const;

/** How the input is read. */
export const inputOptions = {
  role: choice(ROLES, {
    description:
      'What the values mean. color: 8- and 16-bit values are sRGB, floats are linear. ' +
      'data: no transfer function, and channels are independent. normal: vectors, which mips keeps at unit length.',
    defaultText: 'color; data for 16-bit input and for non-sRGB normalized or integer formats',
  }),
  inputAlpha: choice(['auto', 'straight', 'premultiplied'], {
    description: "Whether the input's colour is already multiplied by alpha. auto: what the file says.",
    defaultText: 'auto',
  }),
  orient: choice(['stored', 'exif'], {
    description: 'exif: turn the image as its EXIF orientation says.',
    defaultText: 'stored',
  }),
  icc: choice(['ignore', 'convert'], {
    description: 'convert: turn a picture into sRGB, using its ICC profile or its colour tags.',
    defaultText: 'ignore, with a warning',
  }),
  flipY: flag({ description: 'Store the bottom row first.', defaultText: "the input's own order" }),
  cube: flag({
    description:
      'The inputs or layers are cube faces, in the order +X −X +Y −Y +Z −Z. A 6:1 or 1:6 strip and a 4:3 or 3:4 cross are cut into faces.',
    defaultText: 'what the file says',
  }),
  array: flag({
    description: 'The inputs are the layers of an array, even if there is only one.',
    defaultText: 'true for several inputs',
  }),
  volume: flag({
    description:
      'The inputs or layers are the slices of a 3D texture. false: read the slices of a volume as layers.',
    defaultText: 'what the file says',
  }),
  channels: names(1, 4, {
    description: 'Which channels of an EXR file to read, by their full names.',
    defaultText: 'R, G, B and A, or the only layer',
  }),
  rawFormat: formatChoice(
    [...FORMAT_CHOICES, 'uastc-4x4-unorm', 'uastc-4x4-unorm-srgb', ...Object.values(DEPTH_FORMATS)],
    {
      description: 'Format of an input that has no header: a texel, block or depth format, by its full name.',
    },
    { ...apiNames(FORMAT_CHOICES), ...DEPTH_FORMATS, d32_float: 'depth32float' },
  ),
  rawWidth: integer(1, 2 ** 31, { description: 'Width of a raw input.' }),
  rawHeight: integer(1, 2 ** 31, { description: 'Height of a raw input.' }),
  rawDepth: integer(1, 2 ** 31, { description: 'Slices in a raw input that is a volume.' }),
  rawLayers: integer(1, 2 ** 31, { description: 'Layers in a raw input.', defaultText: '1' }),
  rawRowPitch: integer(1, 2 ** 31, {
    description: 'Bytes from one row of a raw input to the next.',
    defaultText: 'tightly packed',
  }),
};

export type InputJob = Values<typeof inputOptions>;

const { cube, volume, channels, rawFormat, rawWidth, rawHeight, rawDepth, rawLayers, rawRowPitch } =
  inputOptions;

/** Those that say what images a file holds, for the commands that take its texels as they are stored. */
export const fileOptions = {
  cube,
  volume,
  channels,
  rawFormat,
  rawWidth,
  rawHeight,
  rawDepth,
  rawLayers,
  rawRowPitch,
};

/** The sizes of a chain. */
export const chainOptions = {
  size: pattern(
    SIZE_RULE,
    'same, half, pow2, pow2-nearest, max:N, multiple:N, WxH or WxHxD, such as 512x256',
    {
      description:
        'Size of level 0: same, half, pow2 (rounded down), pow2-nearest, max:N (the longer side at most N), multiple:N (rounded up), WxH, or WxHxD for a volume.',
      defaultText: 'same',
    },
  ),
  levels: integer(1, 16, {
    description: 'Number of levels, level 0 included.',
    defaultText: 'the full chain',
  }),
  oddSizes: choice(
    ['area', 'bilinear', 'spd'],
    {
      description:
        "How an odd size is halved. area: by overlap, which keeps the image's mean. " +
        'bilinear: as a render pass does. spd: 2×2 means, dropping the last row and column.',
      defaultText: 'area',
    },
    { box: 'area', exact: 'bilinear' },
  ),
};

/** For a texture whose texels are not all covered. */
export const bleedOptions = {
  bleed: flag({
    description:
      'Give each uncovered texel the colour of the nearest covered texel. Alpha or a mask says which texels are covered.',
    defaultText: 'false; true if bleedRadius is given',
  }),
  bleedRadius: integer(1, 65536, {
    description: 'How far colour bleeds in each level, in texels. A diagonal step counts as 2.',
    defaultText: 'no limit',
  }),
};

export const maskPart: Part = {
  description:
    "An image of the input's size that is black where texels are uncovered. Smaller levels leave those texels out, and bleed fills them.",
  image: true,
};

export const maxLuminance = number(1e-6, 1e30, {
  description:
    'Dim each input texel that is brighter than this, and keep its hue. The report says how much energy was removed.',
  defaultText: 'no limit',
});

/** How a texture is written. */
export const outputOptions = {
  preset: choice(PRESET_NAMES, {
    description:
      'Choose format, quality and zstd for a platform, among the formats that the target can load. Options that you give override the preset.',
  }),
  format: formatOption({
    description:
      'Texel or block format of the result, by its WebGPU, Vulkan or DXGI name. The short names bc1, bc3, bc7 and astc-4x4 to astc-12x12 choose sRGB for colour.',
    defaultText: 'a format that holds the input unchanged',
  }),
  outputAlpha: choice(['same', 'straight', 'premultiplied'], {
    description: "Whether the result's colour is multiplied by alpha, in linear light.",
    defaultText: 'same as the input; straight for colour in PNG, premultiplied for colour in EXR',
  }),
  nonFinite: choice(['clamp', 'error', 'keep'], {
    description: 'What happens to NaN and Inf. clamp: NaN becomes 0 and ±Inf ±65504, with a warning.',
    defaultText: 'clamp',
  }),
  container: choice(containerNames(), {
    description: `File type of the result. raw: levels largest first, tightly packed, layers inside a level. ${containerNames(({ levels }) => levels === 'one').join(' and ')} hold one level.`,
    defaultText: DEFAULT_CONTAINER,
  }),
  onlyLevel: integer(0, 15, { description: 'Return this level alone.' }),
  onlyLayer: integer(0, 2 ** 20, {
    description: 'Return this layer or face alone, or this slice of one level of a volume.',
  }),
  encode: choice(['none', 'uastc', 'etc1s'], {
    description:
      'Compress to a format of Basis Universal, which a loader transcodes for its GPU. uastc has the better picture, and etc1s the smaller file.',
    defaultText: 'none; uastc for target gltf',
  }),
  effort: choice(EFFORTS, {
    description: 'How far the block encoder searches. More effort takes longer, and loses less.',
    defaultText: 'normal',
  }),
  quality: integer(0, 100, {
    description:
      'Lower quality gives a smaller file. Below 100, blocks are chosen so that zstd or an archive shrinks them more. For ETC1S it also sets the size of the codebooks.',
    defaultText: `100; ${ETC1S_QUALITY} for ETC1S`,
  }),
  minPsnr: number(0, 200, {
    description:
      'Fail if compression leaves a level with a lower PSNR, in dB. Mip levels of fewer than 256 texels are exempt.',
  }),
  zstd: integer(1, 22, {
    description: 'Supercompress a KTX2 file with Zstandard at this level.',
    defaultText: 'none; 9 for UASTC, and for BCn and ASTC with quality below 100',
  }),
  target: choice(['three', 'bevy', 'godot', 'gltf'], {
    description:
      'The engine that will draw the result. texkiln picks defaults that suit it, warns of options that would draw wrongly, and refuses what the engine cannot load.',
  }),
};

/** `format`, for the operations that write packed HDR by default. */
export const packedFormat = formatOption({
  description:
    'Texel or block format of the result, by its WebGPU, Vulkan or DXGI name. bc6h is compressed HDR.',
  defaultText: 'rgb9e5ufloat; pack keeps the format of a DDS or compressed input',
});
