// The formats that each engine's KTX2 loader takes. All of them take UASTC, and every block format of ours.

import { TEXEL_FORMAT_NAMES, type FormatName } from '../../core/formats.ts';

const FLOATS: FormatName[] = ['r16float', 'rg16float', 'rgba16float', 'r32float', 'rg32float', 'rgba32float'];

export const LOADED_FORMATS: Record<'three' | 'bevy' | 'godot', FormatName[]> = {
  // examples/jsm/loaders/KTX2Loader.js, r188.
  three: [
    'rgba8unorm-srgb',
    'rgba8unorm',
    'r8unorm',
    'rg8unorm',
    'rgba16unorm',
    ...FLOATS,
    'rgb9e5ufloat',
    'rg11b10ufloat',
  ],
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
