// The formats of the DX10 header.

import { ASTC_SIZES, type FormatName } from '../../core/formats.ts';
import { masksNamed } from '../bit-masks.ts';
import { unsupportedFile } from '../refusals.ts';
import { firstChannels, maskedLayout, ownLayout, type TexelLayout } from '../texel-layout.ts';
import { LABEL } from './header.ts';

export const DXGI_NUMBERS: Partial<Record<FormatName, number>> = {
  rgba32float: 2,
  rgba32uint: 3,
  rgba32sint: 4,
  rgba16float: 10,
  rgba16unorm: 11,
  rgba16uint: 12,
  rgba16snorm: 13,
  rgba16sint: 14,
  rg32float: 16,
  rg32uint: 17,
  rg32sint: 18,
  rgb10a2unorm: 24,
  rgb10a2uint: 25,
  rg11b10ufloat: 26,
  rgba8unorm: 28,
  'rgba8unorm-srgb': 29,
  rgba8uint: 30,
  rgba8snorm: 31,
  rgba8sint: 32,
  rg16float: 34,
  rg16unorm: 35,
  rg16uint: 36,
  rg16snorm: 37,
  rg16sint: 38,
  r32float: 41,
  r32uint: 42,
  r32sint: 43,
  rg8unorm: 49,
  rg8uint: 50,
  rg8snorm: 51,
  rg8sint: 52,
  r16float: 54,
  r16unorm: 56,
  r16uint: 57,
  r16snorm: 58,
  r16sint: 59,
  r8unorm: 61,
  r8uint: 62,
  r8snorm: 63,
  r8sint: 64,
  rgb9e5ufloat: 67,
  // DXGI's BC1 is the one with alpha, so it comes first.
  'bc1-rgba-unorm': 71,
  'bc1-rgba-unorm-srgb': 72,
  'bc1-rgb-unorm': 71,
  'bc1-rgb-unorm-srgb': 72,
  'bc2-rgba-unorm': 74,
  'bc2-rgba-unorm-srgb': 75,
  'bc3-rgba-unorm': 77,
  'bc3-rgba-unorm-srgb': 78,
  'bc4-r-unorm': 80,
  'bc4-r-snorm': 81,
  'bc5-rg-unorm': 83,
  'bc5-rg-snorm': 84,
  bgra8unorm: 87,
  'bgra8unorm-srgb': 91,
  'bc6h-rgb-ufloat': 95,
  'bc6h-rgb-float': 96,
  'bc7-rgba-unorm': 98,
  'bc7-rgba-unorm-srgb': 99,
};

/** Those that are only read. 40 and 55 are depth. */
const OTHER_LAYOUTS: Partial<Record<number, () => TexelLayout>> = {
  6: () => firstChannels('rgba32float', 3),
  7: () => firstChannels('rgba32uint', 3),
  8: () => firstChannels('rgba32sint', 3),
  40: () => ownLayout('r32float'),
  55: () => ownLayout('r16unorm'),
  65: () => maskedLayout(masksNamed('A8')),
  85: () => maskedLayout(masksNamed('R5G6B5')),
  86: () => maskedLayout(masksNamed('A1R5G5B5')),
  88: () => maskedLayout(masksNamed('X8R8G8B8')),
  93: () => maskedLayout(masksNamed('X8R8G8B8'), true),
  115: () => maskedLayout(masksNamed('A4R4G4B4')),
  191: () => maskedLayout(masksNamed('R4G4B4A4')),
};

/** Each TYPELESS format of 8-bit channels or of blocks, and its unsigned kind. Wider ones might be floats or not. */
export const TYPELESS: Partial<Record<number, number>> = {
  23: 24,
  27: 28,
  48: 49,
  60: 61,
  70: 71,
  73: 74,
  76: 77,
  79: 80,
  82: 83,
  90: 87,
  92: 88,
  94: 95,
  97: 98,
};
const WIDE_TYPELESS = [1, 5, 9, 15, 33, 39, 53];

/** Direct3D dropped ASTC, but NVIDIA's tools write its numbers: four for each size, of which two are these. */
const FIRST_ASTC = 134;

function astcFormat(number: number): FormatName | undefined {
  const size = ASTC_SIZES[Math.floor((number - FIRST_ASTC) / 4)];
  const kind = ['unorm', 'unorm-srgb'][(number - FIRST_ASTC) % 4];
  return size && kind ? (`astc-${size}-${kind}` as FormatName) : undefined;
}

function refuseFormat(number: number): never {
  if (WIDE_TYPELESS.includes(number))
    throw unsupportedFile(
      LABEL,
      `has the TYPELESS DXGI format ${number}, which may be floats or integers`,
      'save it with a type',
    );
  const isVideo = [68, 69].includes(number) || (number >= 100 && number <= 132);
  const kind = isVideo ? ', which is for video' : '';
  throw unsupportedFile(
    LABEL,
    `has DXGI format ${number}${kind}`,
    'convert it with texconv to RGBA or a BC format',
  );
}

export function dxgiLayout(given: number): TexelLayout {
  const number = TYPELESS[given] ?? given;
  const name =
    (Object.keys(DXGI_NUMBERS) as FormatName[]).find((format) => DXGI_NUMBERS[format] === number) ??
    astcFormat(number);
  return name ? ownLayout(name) : (OTHER_LAYOUTS[number]?.() ?? refuseFormat(number));
}
