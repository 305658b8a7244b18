// The quality that each effort must reach: what other encoders give on the measuring set. Most were decoded by
// SwiftShader, which rounds the interpolation of BC1 to BC5 down.

import type { FormatName } from '../../core/formats.ts';
import type { Effort } from '../../core/steps/blocks.ts';
import type { CropName } from './crops.ts';

export interface Mark {
  encoder: string;
  /** In dB, for each crop of its family. */
  psnr: number[];
  /** Where it was not SwiftShader. */
  decoder?: 'oracle';
}

/** Formats that are measured together. */
export interface Family {
  crops: [CropName, FormatName][];
  marks: Record<Effort, Mark>;
  /** The most time that `cpu` may take, as a multiple of its peer's. */
  timeLimits?: Partial<Record<Effort, number>>;
}

/** How far below a mark a PSNR may be, in dB. */
const SLACK = { mean: 0.1, crop: 0.4 };

/** How far a transcode of our UASTC may be below that of Basis Universal's. */
export const TRANSCODE_SLACK = { mean: 0.3, crop: 0.3 };

const COLOR_CROPS: CropName[] = ['photo', 'bark', 'leather', 'orm', 'leaf', 'decal'];

function inFormat(format: FormatName, ...crops: CropName[]): Family['crops'] {
  return crops.map((crop) => [crop, format]);
}

/** Measured with the astcenc of Debian 12. */
function debianAstcenc(preset: string, psnr: number[]): Mark {
  return { encoder: `astcenc 4.2 ${preset}`, psnr, decoder: 'oracle' };
}

const BASIS_DEFAULT: Mark = {
  encoder: 'Basis level 2',
  psnr: [44.36, 44.4, 51.89, 43.75, 37.46, 38.85],
  decoder: 'oracle',
};

const TRANSCODED_ETC2: Mark = {
  encoder: 'our UASTC, transcoded by Basis',
  psnr: [36.5, 36.25, 40.21, 30.49, 33.94, 28.03],
  decoder: 'oracle',
};

export const FAMILIES = {
  bc7: {
    crops: inFormat('bc7-rgba-unorm', ...COLOR_CROPS),
    marks: {
      fast: { encoder: 'Basis bc7f', psnr: [44.99, 44.76, 51.53, 45.27, 38.08, 40.6] },
      normal: { encoder: 'bc7e basic', psnr: [45.85, 45.53, 52.8, 46.37, 38.6, 41.3] },
      best: { encoder: 'bc7e slowest', psnr: [46.15, 45.84, 53.2, 46.74, 38.91, 41.65] },
    },
  },
  'bc1+bc3': {
    crops: [
      ...inFormat('bc1-rgba-unorm', 'photo', 'bark', 'leather', 'orm'),
      ...inFormat('bc3-rgba-unorm', 'leaf', 'decal'),
    ],
    marks: {
      fast: { encoder: 'Basis', psnr: [36.51, 35.29, 41.62, 36.96, 36.56, 33.05] },
      normal: { encoder: 'rgbcx level 10', psnr: [36.97, 35.82, 42.54, 37.3, 36.87, 33.24] },
      best: { encoder: 'rgbcx level 18', psnr: [37.05, 35.9, 42.75, 37.37, 37.04, 33.3] },
    },
  },
  'bc4+bc5': {
    crops: [...inFormat('bc4-r-unorm', 'ao', 'rough'), ...inFormat('bc5-rg-unorm', 'nbark', 'nleather')],
    marks: {
      fast: { encoder: 'Basis', psnr: [39.99, 47.63, 42.4, 47.25] },
      normal: { encoder: 'rgbcx radius 3', psnr: [41.32, 49.29, 43.89, 48.83] },
      best: { encoder: 'rgbcx radius 16', psnr: [41.76, 49.48, 44.18, 49.06] },
    },
  },
  bc6h: {
    crops: inFormat('bc6h-rgb-ufloat', 'venice', 'ilm'),
    marks: {
      fast: { encoder: 'ISPC veryfast', psnr: [58.8, 54.96] },
      normal: { encoder: 'ISPC fast', psnr: [61.09, 57.51] },
      best: { encoder: 'ISPC veryslow', psnr: [61.32, 57.88] },
    },
  },
  'astc-4x4': {
    crops: inFormat('astc-4x4-unorm', ...COLOR_CROPS),
    marks: {
      fast: { encoder: 'astcenc 5.6 fast', psnr: [44.88, 45.14, 51.86, 44.17, 38.53, 40.59] },
      normal: { encoder: 'astcenc 5.6 medium', psnr: [45.51, 45.47, 52.92, 46.37, 39.19, 41.01] },
      best: debianAstcenc('thorough', [45.66, 45.49, 53.12, 46.69, 39.43, 41.14]),
    },
    timeLimits: { normal: 3 },
  },
  'astc-6x6': {
    crops: inFormat('astc-6x6-unorm', ...COLOR_CROPS),
    marks: {
      fast: debianAstcenc('fast', [38.53, 36.89, 43.94, 37.91, 32.55, 32.97]),
      normal: { encoder: 'astcenc 5.6 medium', psnr: [39.23, 37.16, 44.77, 39.5, 33.16, 33.28] },
      best: debianAstcenc('thorough', [39.47, 37.19, 45.53, 40.16, 33.39, 33.44]),
    },
    timeLimits: { normal: 3 },
  },
  'astc-8x8': {
    crops: inFormat('astc-8x8-unorm', ...COLOR_CROPS),
    marks: {
      fast: debianAstcenc('fast', [34.86, 33.14, 39.61, 34.37, 29.37, 29.72]),
      normal: { encoder: 'astcenc 5.6 medium', psnr: [35.89, 33.71, 40.55, 36.03, 29.97, 30.01] },
      best: debianAstcenc('thorough', [36.14, 33.75, 41.25, 36.7, 30.13, 30.14]),
    },
    timeLimits: { normal: 3 },
  },
  etc2: {
    crops: [
      ...inFormat('etc2-rgb8unorm', 'photo', 'bark', 'leather', 'orm'),
      ...inFormat('etc2-rgba8unorm', 'leaf', 'decal'),
    ],
    marks: { fast: TRANSCODED_ETC2, normal: TRANSCODED_ETC2, best: TRANSCODED_ETC2 },
  },
  uastc: {
    crops: inFormat('uastc-4x4-unorm', ...COLOR_CROPS),
    marks: {
      fast: { encoder: 'Basis level 1', psnr: [44.24, 44.26, 51.27, 43.63, 37.21, 38.65], decoder: 'oracle' },
      normal: BASIS_DEFAULT,
      best: BASIS_DEFAULT,
    },
    timeLimits: { fast: 0.5 },
  },
} satisfies Record<string, Family>;

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value) / values.length;
}

function signed(decibels: number): string {
  return `${decibels < 0 ? '' : '+'}${decibels.toFixed(2)}`;
}

/** Whether these figures reach a mark, and by how much. */
export function verdict(psnr: number[], mark: number[], slack = SLACK): string {
  const gains = psnr.map((value, crop) => value - mark[crop]);
  const [overall, worst] = [mean(gains), Math.min(...gains)];
  const reached = overall >= -slack.mean && worst >= -slack.crop;
  return `${reached ? 'reached' : 'missed'}: mean ${signed(overall)}, worst ${signed(worst)}`;
}
