// The options that each preset gives each kind of texture. A test holds the table in docs/compression.md to this one.

export const PRESET_NAMES = ['desktop', 'mobile', 'web', 'web-small'] as const;

export type PresetName = (typeof PRESET_NAMES)[number];

/** `exact` is whatever compression would spoil, such as integers or a Hi-Z. */
export type TextureKind = 'color' | 'normal' | 'oneChannel' | 'twoChannels' | 'data' | 'hdr' | 'exact';

export interface PresetOptions {
  format?: 'bc4' | 'bc5' | 'bc6h' | 'bc7' | 'astc-4x4' | 'astc-6x6' | 'rgb9e5ufloat';
  encode?: 'uastc' | 'etc1s';
  quality?: number;
  zstd?: number;
}

const ASTC_4X4: PresetOptions = { format: 'astc-4x4' };

function forWeb(quality: number): Record<TextureKind, PresetOptions> {
  const uastc: PresetOptions = { encode: 'uastc', quality, zstd: 18 };
  return {
    color: uastc,
    normal: uastc,
    oneChannel: uastc,
    twoChannels: uastc,
    data: uastc,
    hdr: { format: 'rgb9e5ufloat', zstd: 9 },
    exact: { zstd: 9 },
  };
}

export const PRESETS: Record<PresetName, Record<TextureKind, PresetOptions>> = {
  desktop: {
    color: { format: 'bc7' },
    normal: { format: 'bc5' },
    oneChannel: { format: 'bc4' },
    twoChannels: { format: 'bc5' },
    data: { format: 'bc7' },
    hdr: { format: 'bc6h' },
    exact: {},
  },
  mobile: {
    color: { format: 'astc-6x6' },
    normal: ASTC_4X4,
    oneChannel: ASTC_4X4,
    twoChannels: ASTC_4X4,
    data: ASTC_4X4,
    hdr: { format: 'rgb9e5ufloat' },
    exact: {},
  },
  web: forWeb(60),
  'web-small': { ...forWeb(40), color: { encode: 'etc1s' } },
};
