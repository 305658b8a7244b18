// Formats that store 4×4 texels in a block. Steps never make one: a finished level is compressed into it.

import type { FormatName } from './formats.ts';

export type BlockCodec = 'bc1' | 'bc3' | 'bc4' | 'bc5' | 'bc7' | 'astc' | 'uastc';

export interface BlockFormat {
  /** Empty for UASTC, which Vulkan does not know: a loader transcodes it. */
  vkName: string;
  vkFormat: number;
  codec: BlockCodec;
  /** The format of the texels that are compressed. */
  texels: FormatName;
}

export const BLOCK_SIDE = 4;

type Row = readonly [vkName: string, vkFormat: number, codec: BlockCodec, texels: FormatName];

// WebGPU has no names for the two BC1 formats without alpha, so theirs follow its pattern.
const ROWS = {
  'bc1-rgb-unorm': ['BC1_RGB_UNORM_BLOCK', 131, 'bc1', 'rgba8unorm'],
  'bc1-rgb-unorm-srgb': ['BC1_RGB_SRGB_BLOCK', 132, 'bc1', 'rgba8unorm-srgb'],
  'bc1-rgba-unorm': ['BC1_RGBA_UNORM_BLOCK', 133, 'bc1', 'rgba8unorm'],
  'bc1-rgba-unorm-srgb': ['BC1_RGBA_SRGB_BLOCK', 134, 'bc1', 'rgba8unorm-srgb'],
  'bc3-rgba-unorm': ['BC3_UNORM_BLOCK', 137, 'bc3', 'rgba8unorm'],
  'bc3-rgba-unorm-srgb': ['BC3_SRGB_BLOCK', 138, 'bc3', 'rgba8unorm-srgb'],
  'bc4-r-unorm': ['BC4_UNORM_BLOCK', 139, 'bc4', 'r8unorm'],
  'bc5-rg-unorm': ['BC5_UNORM_BLOCK', 141, 'bc5', 'rg8unorm'],
  'bc7-rgba-unorm': ['BC7_UNORM_BLOCK', 145, 'bc7', 'rgba8unorm'],
  'bc7-rgba-unorm-srgb': ['BC7_SRGB_BLOCK', 146, 'bc7', 'rgba8unorm-srgb'],
  'astc-4x4-unorm': ['ASTC_4x4_UNORM_BLOCK', 157, 'astc', 'rgba8unorm'],
  'astc-4x4-unorm-srgb': ['ASTC_4x4_SRGB_BLOCK', 158, 'astc', 'rgba8unorm-srgb'],
} as const satisfies Record<string, Row>;

export type BlockFormatName = keyof typeof ROWS;

export const BLOCK_FORMAT_NAMES = Object.keys(ROWS) as BlockFormatName[];

export const BLOCK_FORMATS = Object.fromEntries(
  Object.entries(ROWS).map(([name, [vkName, vkFormat, codec, texels]]) => [
    name,
    { vkName, vkFormat, codec, texels },
  ]),
) as Record<BlockFormatName, BlockFormat>;

export function isBlockFormat(name: unknown): name is BlockFormatName {
  return typeof name === 'string' && Object.hasOwn(ROWS, name);
}

/** What a job's resolved options compress its levels into, if anything. */
export function blockFormatOf({ format, encode }: Record<string, unknown>): BlockFormat | undefined {
  if (encode === 'uastc') return { vkName: '', vkFormat: 0, codec: 'uastc', texels: format as FormatName };
  return isBlockFormat(format) ? BLOCK_FORMATS[format] : undefined;
}

export function blockBytes({ codec }: BlockFormat): number {
  return codec === 'bc1' || codec === 'bc4' ? 8 : 16;
}

/** Bytes of an image. A block that the edge cuts is stored whole. */
export function compressedBytes(format: BlockFormat, width: number, height: number): number {
  return Math.ceil(width / BLOCK_SIDE) * Math.ceil(height / BLOCK_SIDE) * blockBytes(format);
}
