// The formats that each engine's KTX2 loader takes. All of them take UASTC, and all but Bevy's take ETC1S.

import {
  ASTC_SIZES,
  isInteger,
  isTranscoded,
  plainFormat,
  reinterpreted,
  TEXEL_FORMAT_NAMES,
  type AstcSize,
  type Format,
  type FormatName,
} from '../../../core/formats.ts';
import type { Role } from '../../../core/operations/shared-options.ts';

export type EngineName = 'three' | 'bevy' | 'godot';

const FLOATS: FormatName[] = ['r16float', 'rg16float', 'rgba16float', 'r32float', 'rg32float', 'rgba32float'];

export const LOADED_FORMATS: Record<EngineName, FormatName[]> = {
  // examples/jsm/loaders/KTX2Loader.js, r188. It also takes rgba16unorm, which is black without an optional GPU feature.
  three: ['rgba8unorm-srgb', 'rgba8unorm', 'r8unorm', 'rg8unorm', ...FLOATS, 'rgb9e5ufloat', 'rg11b10ufloat'],
  // crates/bevy_image/src/ktx2.rs
  bevy: TEXEL_FORMAT_NAMES.filter((name) => !name.startsWith('rgb10a2')),
  // modules/ktx/texture_loader_ktx.cpp. It has no case for rgba8unorm, takes rg8unorm as grey and alpha,
  // and takes 8-bit integers as normalized.
  godot: [
    'rgba8unorm-srgb',
    'r8unorm',
    'r16unorm',
    'rg16unorm',
    'rgba16unorm',
    'r16uint',
    'rg16uint',
    'rgba16uint',
    ...FLOATS,
    'rgb9e5ufloat',
  ],
};

/** For a loader that takes only 4×4 blocks and one larger size. */
function unloadedAstc(larger: AstcSize): Partial<Record<FormatName, FormatName>> {
  const others = ASTC_SIZES.filter((size) => size !== '4x4' && size !== larger);
  const nearest = (size: AstcSize): AstcSize =>
    ASTC_SIZES.indexOf(size) > ASTC_SIZES.indexOf(larger) ? larger : '4x4';
  return Object.fromEntries(
    others.flatMap((size) =>
      ['unorm', 'unorm-srgb'].map((kind) => [`astc-${size}-${kind}`, `astc-${nearest(size)}-${kind}`]),
    ),
  );
}

/** The block formats that a loader has no case for, each with the nearest format that it does load. */
export const UNLOADED_BLOCKS: Record<EngineName, Partial<Record<FormatName, FormatName>>> = {
  three: {
    'bc6h-rgb-ufloat': 'rgb9e5ufloat',
    'bc6h-rgb-float': 'rgba16float',
    'etc2-rgb8unorm': 'astc-4x4-unorm',
    'etc2-rgba8unorm': 'astc-4x4-unorm',
    ...unloadedAstc('6x6'),
  },
  bevy: {},
  godot: { 'bc4-r-snorm': 'r16float', 'bc5-rg-snorm': 'rg16float', ...unloadedAstc('8x8') },
};

/** The smallest loaded format that keeps a format's values apart. A half float has 11 significant bits. */
export function substitute(format: Format, engine: EngineName, role: unknown): FormatName | undefined {
  if (isInteger(format)) return undefined;
  if (format.encoding === 'srgb') return 'rgba8unorm-srgb';
  const { name, encoding, bits, channels } = format;
  if (encoding === 'unorm' && bits[0] === 8 && LOADED_FORMATS[engine].includes('rgba8unorm'))
    return 'rgba8unorm';
  // Only data, such as heights, needs all 16 bits. Every GPU filters halves, and not every one filters float32.
  if (name === 'rgba16unorm' && role !== 'data') return 'rgba16float';
  return plainFormat('float', bits[0] <= 11 ? 16 : 32, channels).name;
}

/** The format of the same kind with R, G and B. 8-bit colour is sRGB. */
export function widened(format: Format, role: Role): FormatName {
  const { codec, encoding, bits, channels } = format;
  const srgb = role === 'color' && encoding === 'unorm' && bits[0] === 8;
  if (codec && encoding === 'snorm') return 'rgba16float';
  if (codec === 'eac') return role === 'color' ? 'etc2-rgb8unorm-srgb' : 'astc-4x4-unorm';
  if (codec && channels < 3) return srgb ? 'bc7-rgba-unorm-srgb' : 'bc7-rgba-unorm';
  if (!srgb) return plainFormat(encoding, bits[0], 4).name;
  return codec && !isTranscoded(codec) ? reinterpreted(format, 'srgb')!.name : 'rgba8unorm-srgb';
}
