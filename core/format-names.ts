// The names that people and other tools have for our formats. All are in lower case here.

import {
  ASTC_SIZES,
  FORMAT_CHOICES,
  FORMATS,
  type AstcSize,
  type BlockCodec,
  type FormatName,
} from './formats.ts';

export type ShortName = 'bc1' | 'bc3' | 'bc7' | 'etc2-rgb' | 'etc2-rgba' | `astc-${AstcSize}`;

/** Each is sRGB where the job's texels are colour. */
export const SHORT_NAMES = {
  bc1: 'bc1-rgba-unorm',
  bc3: 'bc3-rgba-unorm',
  bc7: 'bc7-rgba-unorm',
  'etc2-rgb': 'etc2-rgb8unorm',
  'etc2-rgba': 'etc2-rgba8unorm',
  ...Object.fromEntries(ASTC_SIZES.map((size) => [`astc-${size}`, `astc-${size}-unorm`])),
} as Record<ShortName, FormatName>;

/** texconv's, the four-character codes of DDS, and names without a format's encoding. */
export const TOOL_NAMES: Record<string, FormatName | ShortName> = {
  dxt1: 'bc1',
  dxt5: 'bc3',
  bptc: 'bc7',
  astc: 'astc-4x4',
  ...Object.fromEntries(ASTC_SIZES.map((size) => [`astc_${size}`, `astc-${size}` as const])),
  bc4: 'bc4-r-unorm',
  bc4u: 'bc4-r-unorm',
  ati1: 'bc4-r-unorm',
  bc4s: 'bc4-r-snorm',
  bc5: 'bc5-rg-unorm',
  bc5u: 'bc5-rg-unorm',
  ati2: 'bc5-rg-unorm',
  '3dc': 'bc5-rg-unorm',
  bc5s: 'bc5-rg-snorm',
  bc6h: 'bc6h-rgb-ufloat',
  bc6: 'bc6h-rgb-ufloat',
  bptc_float: 'bc6h-rgb-ufloat',
  etc2: 'etc2-rgba',
  'eac-r11': 'eac-r11unorm',
  'eac-rg11': 'eac-rg11unorm',
  rgba: 'rgba8unorm',
  bgra: 'bgra8unorm',
  fp16: 'rgba16float',
  fp32: 'rgba32float',
};

/** The DXGI names that do not follow from Vulkan's. DXGI's BC1 is the one with alpha. */
const DXGI_NAMES: Partial<Record<FormatName, string>> = {
  rgb10a2unorm: 'R10G10B10A2_UNORM',
  rgb10a2uint: 'R10G10B10A2_UINT',
  rg11b10ufloat: 'R11G11B10_FLOAT',
  rgb9e5ufloat: 'R9G9B9E5_SHAREDEXP',
  'bc1-rgba-unorm': 'BC1_UNORM',
  'bc1-rgba-unorm-srgb': 'BC1_UNORM_SRGB',
  'bc6h-rgb-ufloat': 'BC6H_UF16',
  'bc6h-rgb-float': 'BC6H_SF16',
};

const NOT_WRITTEN: [name: RegExp, advice: string][] = [
  [/^rgba?8$/, 'use rgba8unorm-srgb for colour, or rgba8unorm for data'],
  [/^uastc/, 'UASTC is asked for with encode=uastc'],
  [/^(etc1s|basis-?lz)/, 'ETC1S is asked for with encode=etc1s'],
  [/bc2|^dxt[234]/, 'texkiln does not write BC2, or DXT2 to DXT4; use bc3'],
  [/astc.*(float|hdr)/, 'texkiln does not write HDR ASTC; use bc6h or rgb9e5ufloat'],
  [/astc[-_]?\d+x\d/, `use astc- and a block size: ${ASTC_SIZES.join(', ')}`],
  [/^(vk_format_)?etc/, 'of ETC, texkiln writes etc2-rgb and etc2-rgba'],
  [/^(vk_format_)?eac/, 'of EAC, texkiln writes the unsigned eac-r11 and eac-rg11'],
  [/^(vk_format_)?pvrtc/, 'texkiln does not write PVRTC; use encode=uastc, which a loader transcodes to it'],
];

/** Undefined for a texel format. */
export function codecNamed(name: FormatName | ShortName | undefined): BlockCodec | undefined {
  return name && FORMATS[name in SHORT_NAMES ? SHORT_NAMES[name as ShortName] : (name as FormatName)].codec;
}

export function dxgiName(name: FormatName): string {
  const { vkName } = FORMATS[name];
  return (
    DXGI_NAMES[name] ??
    vkName.replace('_BLOCK', '').replace('_SRGB', '_UNORM_SRGB').replace('SFLOAT', 'FLOAT')
  );
}

/** Vulkan's and DXGI's names for these formats, with and without their prefixes. */
export function apiNames<Name extends FormatName>(formats: Name[]): Record<string, Name> {
  return Object.fromEntries(
    formats.flatMap((name) => {
      const [{ vkName }, dxgi] = [FORMATS[name], dxgiName(name)];
      return [vkName, `VK_FORMAT_${vkName}`, dxgi, `DXGI_FORMAT_${dxgi}`].map((alias) => [
        alias.toLowerCase(),
        name,
      ]);
    }),
  );
}

export const FORMAT_ALIASES: Record<string, FormatName | ShortName> = {
  ...apiNames(FORMAT_CHOICES),
  ...TOOL_NAMES,
};

/** What to do instead, for the name of a real format that we do not write. */
export function adviceOnFormat(name: string): string | undefined {
  return NOT_WRITTEN.find(([pattern]) => pattern.test(name))?.[1];
}
