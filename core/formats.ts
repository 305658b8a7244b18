/** How a channel's bits become a number. In `srgb` the colour is sRGB-encoded and alpha is `unorm`. */
export type Encoding = 'unorm' | 'srgb' | 'snorm' | 'uint' | 'sint' | 'float' | 'ufloat' | 'shared-exponent';

/** Those that a kernel encodes, a block at a time. */
export type EncodedCodec = 'bc1' | 'bc3' | 'bc4' | 'bc5' | 'bc6h' | 'bc7' | 'etc2' | 'eac' | 'astc' | 'uastc';

export type BlockCodec = EncodedCodec | 'bc2' | 'etc1s' | 'uastc-hdr';

/** Every format stores blocks. That of a texel format is one texel. */
export interface Format {
  name: FormatName;
  /** Empty for UASTC and ETC1S, which Vulkan does not know: a loader transcodes them. */
  vkName: string;
  vkFormat: number;
  blockWidth: number;
  blockHeight: number;
  /** Bytes a block. */
  bytes: number;
  /** How a block format is compressed. */
  codec?: BlockCodec;
  /** Its blocks are read and copied, but never made. */
  readOnly?: true;
  /** The format that its blocks decode to, which the fields below describe. For a texel format, that is itself. */
  texels: TexelFormatName;
  encoding: Encoding;
  channels: number;
  /** Width of each channel, in RGBA order. `shared-exponent` keeps its exponent in the top 5 bits. */
  bits: readonly number[];
  /** Position of each channel's lowest bit in the little-endian texel, in RGBA order. */
  offsets: readonly number[];
}

type TexelRow = readonly [vkName: string, vkFormat: number, encoding: Encoding];

// A Vulkan name spells out the layout: channels from the lowest byte up, or from the highest bit down
// in a PACK32 format.
const TEXEL_ROWS = {
  r8unorm: ['R8_UNORM', 9, 'unorm'],
  r8snorm: ['R8_SNORM', 10, 'snorm'],
  r8uint: ['R8_UINT', 13, 'uint'],
  r8sint: ['R8_SINT', 14, 'sint'],
  rg8unorm: ['R8G8_UNORM', 16, 'unorm'],
  rg8snorm: ['R8G8_SNORM', 17, 'snorm'],
  rg8uint: ['R8G8_UINT', 20, 'uint'],
  rg8sint: ['R8G8_SINT', 21, 'sint'],
  rgba8unorm: ['R8G8B8A8_UNORM', 37, 'unorm'],
  rgba8snorm: ['R8G8B8A8_SNORM', 38, 'snorm'],
  rgba8uint: ['R8G8B8A8_UINT', 41, 'uint'],
  rgba8sint: ['R8G8B8A8_SINT', 42, 'sint'],
  'rgba8unorm-srgb': ['R8G8B8A8_SRGB', 43, 'srgb'],
  bgra8unorm: ['B8G8R8A8_UNORM', 44, 'unorm'],
  'bgra8unorm-srgb': ['B8G8R8A8_SRGB', 50, 'srgb'],
  rgb10a2unorm: ['A2B10G10R10_UNORM_PACK32', 64, 'unorm'],
  rgb10a2uint: ['A2B10G10R10_UINT_PACK32', 68, 'uint'],
  r16unorm: ['R16_UNORM', 70, 'unorm'],
  r16snorm: ['R16_SNORM', 71, 'snorm'],
  r16uint: ['R16_UINT', 74, 'uint'],
  r16sint: ['R16_SINT', 75, 'sint'],
  r16float: ['R16_SFLOAT', 76, 'float'],
  rg16unorm: ['R16G16_UNORM', 77, 'unorm'],
  rg16snorm: ['R16G16_SNORM', 78, 'snorm'],
  rg16uint: ['R16G16_UINT', 81, 'uint'],
  rg16sint: ['R16G16_SINT', 82, 'sint'],
  rg16float: ['R16G16_SFLOAT', 83, 'float'],
  rgba16unorm: ['R16G16B16A16_UNORM', 91, 'unorm'],
  rgba16snorm: ['R16G16B16A16_SNORM', 92, 'snorm'],
  rgba16uint: ['R16G16B16A16_UINT', 95, 'uint'],
  rgba16sint: ['R16G16B16A16_SINT', 96, 'sint'],
  rgba16float: ['R16G16B16A16_SFLOAT', 97, 'float'],
  r32uint: ['R32_UINT', 98, 'uint'],
  r32sint: ['R32_SINT', 99, 'sint'],
  r32float: ['R32_SFLOAT', 100, 'float'],
  rg32uint: ['R32G32_UINT', 101, 'uint'],
  rg32sint: ['R32G32_SINT', 102, 'sint'],
  rg32float: ['R32G32_SFLOAT', 103, 'float'],
  rgba32uint: ['R32G32B32A32_UINT', 107, 'uint'],
  rgba32sint: ['R32G32B32A32_SINT', 108, 'sint'],
  rgba32float: ['R32G32B32A32_SFLOAT', 109, 'float'],
  rg11b10ufloat: ['B10G11R11_UFLOAT_PACK32', 122, 'ufloat'],
  rgb9e5ufloat: ['E5B9G9R9_UFLOAT_PACK32', 123, 'shared-exponent'],
} as const satisfies Record<string, TexelRow>;

export type TexelFormatName = keyof typeof TEXEL_ROWS;

type BlockRow = readonly [
  vkName: string,
  vkFormat: number,
  codec: BlockCodec,
  texels: TexelFormatName,
  blockWidth: number,
  blockHeight: number,
  bytes: number,
];

// WebGPU has no names for UASTC, ETC1S or BC1 without alpha, so theirs follow its pattern. The bytes of ETC1S are those
// that it is transcoded to.
const BLOCK_ROWS = {
  'bc1-rgb-unorm': ['BC1_RGB_UNORM_BLOCK', 131, 'bc1', 'rgba8unorm', 4, 4, 8],
  'bc1-rgb-unorm-srgb': ['BC1_RGB_SRGB_BLOCK', 132, 'bc1', 'rgba8unorm-srgb', 4, 4, 8],
  'bc1-rgba-unorm': ['BC1_RGBA_UNORM_BLOCK', 133, 'bc1', 'rgba8unorm', 4, 4, 8],
  'bc1-rgba-unorm-srgb': ['BC1_RGBA_SRGB_BLOCK', 134, 'bc1', 'rgba8unorm-srgb', 4, 4, 8],
  'bc3-rgba-unorm': ['BC3_UNORM_BLOCK', 137, 'bc3', 'rgba8unorm', 4, 4, 16],
  'bc3-rgba-unorm-srgb': ['BC3_SRGB_BLOCK', 138, 'bc3', 'rgba8unorm-srgb', 4, 4, 16],
  'bc4-r-unorm': ['BC4_UNORM_BLOCK', 139, 'bc4', 'r8unorm', 4, 4, 8],
  'bc4-r-snorm': ['BC4_SNORM_BLOCK', 140, 'bc4', 'r8snorm', 4, 4, 8],
  'bc5-rg-unorm': ['BC5_UNORM_BLOCK', 141, 'bc5', 'rg8unorm', 4, 4, 16],
  'bc5-rg-snorm': ['BC5_SNORM_BLOCK', 142, 'bc5', 'rg8snorm', 4, 4, 16],
  'bc6h-rgb-ufloat': ['BC6H_UFLOAT_BLOCK', 143, 'bc6h', 'rgba16float', 4, 4, 16],
  'bc6h-rgb-float': ['BC6H_SFLOAT_BLOCK', 144, 'bc6h', 'rgba16float', 4, 4, 16],
  'bc7-rgba-unorm': ['BC7_UNORM_BLOCK', 145, 'bc7', 'rgba8unorm', 4, 4, 16],
  'bc7-rgba-unorm-srgb': ['BC7_SRGB_BLOCK', 146, 'bc7', 'rgba8unorm-srgb', 4, 4, 16],
  'etc2-rgb8unorm': ['ETC2_R8G8B8_UNORM_BLOCK', 147, 'etc2', 'rgba8unorm', 4, 4, 8],
  'etc2-rgb8unorm-srgb': ['ETC2_R8G8B8_SRGB_BLOCK', 148, 'etc2', 'rgba8unorm-srgb', 4, 4, 8],
  'etc2-rgba8unorm': ['ETC2_R8G8B8A8_UNORM_BLOCK', 151, 'etc2', 'rgba8unorm', 4, 4, 16],
  'etc2-rgba8unorm-srgb': ['ETC2_R8G8B8A8_SRGB_BLOCK', 152, 'etc2', 'rgba8unorm-srgb', 4, 4, 16],
  'eac-r11unorm': ['EAC_R11_UNORM_BLOCK', 153, 'eac', 'r16unorm', 4, 4, 8],
  'eac-rg11unorm': ['EAC_R11G11_UNORM_BLOCK', 155, 'eac', 'rg16unorm', 4, 4, 16],
  'uastc-4x4-unorm': ['', 0, 'uastc', 'rgba8unorm', 4, 4, 16],
  'uastc-4x4-unorm-srgb': ['', 0, 'uastc', 'rgba8unorm-srgb', 4, 4, 16],
  'etc1s-rgba-unorm': ['', 0, 'etc1s', 'rgba8unorm', 4, 4, 16],
  'etc1s-rgba-unorm-srgb': ['', 0, 'etc1s', 'rgba8unorm-srgb', 4, 4, 16],
  'etc1s-rgb-unorm': ['', 0, 'etc1s', 'rgba8unorm', 4, 4, 8],
  'etc1s-rgb-unorm-srgb': ['', 0, 'etc1s', 'rgba8unorm-srgb', 4, 4, 8],
} as const satisfies Record<string, BlockRow>;

/** In the order of Vulkan's and DXGI's numbers. */
export const ASTC_SIZES = [
  '4x4',
  '5x4',
  '5x5',
  '6x5',
  '6x6',
  '8x5',
  '8x6',
  '8x8',
  '10x5',
  '10x6',
  '10x8',
  '10x10',
  '12x10',
  '12x12',
] as const;

export type AstcSize = (typeof ASTC_SIZES)[number];

export type BlockFormatName = keyof typeof BLOCK_ROWS | `astc-${AstcSize}-unorm${'' | '-srgb'}`;

// UASTC's `rrrg` keeps its second channel in alpha.
const READ_ONLY_ROWS = {
  'bc2-rgba-unorm': ['BC2_UNORM_BLOCK', 135, 'bc2', 'rgba8unorm', 4, 4, 16],
  'bc2-rgba-unorm-srgb': ['BC2_SRGB_BLOCK', 136, 'bc2', 'rgba8unorm-srgb', 4, 4, 16],
  'etc2-rgb8a1unorm': ['ETC2_R8G8B8A1_UNORM_BLOCK', 149, 'etc2', 'rgba8unorm', 4, 4, 8],
  'etc2-rgb8a1unorm-srgb': ['ETC2_R8G8B8A1_SRGB_BLOCK', 150, 'etc2', 'rgba8unorm-srgb', 4, 4, 8],
  'eac-r11snorm': ['EAC_R11_SNORM_BLOCK', 154, 'eac', 'r16snorm', 4, 4, 8],
  'eac-rg11snorm': ['EAC_R11G11_SNORM_BLOCK', 156, 'eac', 'rg16snorm', 4, 4, 16],
  'etc1s-r-unorm': ['', 0, 'etc1s', 'r8unorm', 4, 4, 8],
  'etc1s-rg-unorm': ['', 0, 'etc1s', 'rg8unorm', 4, 4, 16],
  'astc-4x4-float': ['ASTC_4x4_SFLOAT_BLOCK', 1_000_066_000, 'astc', 'rgba16float', 4, 4, 16],
  'astc-6x6-float': ['ASTC_6x6_SFLOAT_BLOCK', 1_000_066_004, 'astc', 'rgba16float', 6, 6, 16],
  'uastc-4x4-float': ['ASTC_4x4_SFLOAT_BLOCK', 1_000_066_000, 'uastc-hdr', 'rgba16float', 4, 4, 16],
  'uastc-4x4-r-unorm': ['', 0, 'uastc', 'r8unorm', 4, 4, 16],
  'uastc-4x4-rg-unorm': ['', 0, 'uastc', 'rg8unorm', 4, 4, 16],
  'uastc-4x4-rrrg-unorm': ['', 0, 'uastc', 'rg8unorm', 4, 4, 16],
} as const satisfies Record<string, BlockRow>;

export type FormatName = TexelFormatName | BlockFormatName | keyof typeof READ_ONLY_ROWS;

export const TEXEL_FORMAT_NAMES = Object.keys(TEXEL_ROWS) as TexelFormatName[];

function texelFormat(name: TexelFormatName): Format {
  const [vkName, vkFormat, encoding] = TEXEL_ROWS[name];
  const fields = [...vkName.split('_')[0].matchAll(/([RGBAE])(\d+)/g)];
  if (vkName.endsWith('PACK32')) fields.reverse();
  const bits: number[] = [];
  const offsets: number[] = [];
  let position = 0;
  for (const [, letter, width] of fields) {
    const channel = 'RGBA'.indexOf(letter);
    if (channel >= 0) {
      bits[channel] = Number(width);
      offsets[channel] = position;
    }
    position += Number(width);
  }
  const block = { blockWidth: 1, blockHeight: 1, bytes: position / 8 };
  return { name, vkName, vkFormat, ...block, texels: name, encoding, channels: bits.length, bits, offsets };
}

function blockFormat([name, row]: [string, BlockRow]): Format {
  const [vkName, vkFormat, codec, texels, blockWidth, blockHeight, bytes] = row;
  return {
    ...texelFormat(texels),
    name: name as FormatName,
    vkName,
    vkFormat,
    blockWidth,
    blockHeight,
    bytes,
    codec,
  };
}

function astcRows(size: AstcSize, index: number): [string, BlockRow][] {
  const [width, height] = size.split('x').map(Number);
  const vkFormat = 157 + 2 * index;
  return [
    [`astc-${size}-unorm`, [`ASTC_${size}_UNORM_BLOCK`, vkFormat, 'astc', 'rgba8unorm', width, height, 16]],
    [
      `astc-${size}-unorm-srgb`,
      [`ASTC_${size}_SRGB_BLOCK`, vkFormat + 1, 'astc', 'rgba8unorm-srgb', width, height, 16],
    ],
  ];
}

export const FORMATS = Object.fromEntries(
  [
    ...TEXEL_FORMAT_NAMES.map(texelFormat),
    ...[...Object.entries(BLOCK_ROWS), ...ASTC_SIZES.flatMap(astcRows)].map(blockFormat),
    ...Object.entries(READ_ONLY_ROWS).map((row): Format => ({ ...blockFormat(row), readOnly: true })),
  ].map((format) => [format.name, format]),
) as Record<FormatName, Format>;

/** What a job's `format` may be. UASTC and ETC1S are asked for with `encode`. */
export const FORMAT_CHOICES: FormatName[] = Object.values(FORMATS)
  .filter(({ vkName, readOnly }) => vkName && !readOnly)
  .map(({ name }) => name);

/** Whether this codec, or this value of `encode`, is one that a loader transcodes. */
export function isTranscoded(codec: unknown): codec is 'uastc' | 'etc1s' {
  return codec === 'uastc' || codec === 'etc1s';
}

/** The block format that a job's resolved options give its result, if it has one. ETC1S is taken to have alpha. */
export function blockFormatOf({ format, encode }: Record<string, unknown>): Format | undefined {
  return Object.values(FORMATS).find(({ name, codec, texels }) =>
    isTranscoded(encode) ? codec === encode && texels === format : codec !== undefined && name === format,
  );
}

/** The GPU gives an alpha that the texels or blocks hold, and not simply 1. */
export function storesAlpha({ channels, codec, name }: Format): boolean {
  return channels === 4 && codec !== 'uastc-hdr' && !/-rgb(-|8unorm)/.test(name);
}

export function isFloat({ encoding }: Format): boolean {
  return encoding === 'float' || encoding === 'ufloat' || encoding === 'shared-exponent';
}

export function isInteger({ encoding }: Format): boolean {
  return encoding === 'uint' || encoding === 'sint';
}

export function isSigned({ encoding }: Format): boolean {
  return encoding === 'snorm' || encoding === 'sint' || encoding === 'float';
}

/** The highest code of the first channel of a format that is not float. In a normalised one it stands for 1. */
export function highestCode(format: Format): number {
  return 2 ** (format.bits[0] - Number(isSigned(format))) - 1;
}

function layoutOf({ codec, name, bits, offsets }: Format, encoding: Encoding): string {
  return `${encoding} ${codec ? name.replace('-srgb', '') : `${bits.join()}@${offsets.join()}`}`;
}

const BY_LAYOUT = new Map(
  Object.values(FORMATS).map((format) => [layoutOf(format, format.encoding), format]),
);

/** The format that reads the same bits in another encoding, if the table has one. */
export function reinterpreted(format: Format, encoding: Encoding): Format | undefined {
  return BY_LAYOUT.get(layoutOf(format, encoding));
}

/** The r, rg or rgba format of an encoding and channel width that has room for `channels` channels. */
export function plainFormat(encoding: Encoding, bits: number, channels: number): Format {
  return FORMATS[`${['r', 'rg', 'rgba', 'rgba'][channels - 1]}${bits}${encoding}` as FormatName];
}
