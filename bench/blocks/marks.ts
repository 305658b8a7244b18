// The quality that each effort must reach: what other encoders give on the measuring set. Their blocks were decoded by
// SwiftShader, which rounds the interpolation of BC1 to BC5 down.

import type { BlockFormatName } from '../../core/formats.ts';
import type { Effort } from '../../core/steps/blocks.ts';
import type { CropName } from './crops.ts';

export interface Mark {
  encoder: string;
  /** In dB, for each crop of its family. */
  psnr: number[];
}

/** Formats that are measured together. */
export interface Family {
  crops: [CropName, BlockFormatName][];
  marks: Record<Effort, Mark>;
}

/** How far below a mark a PSNR may be, in dB. */
export const SLACK = { mean: 0.1, crop: 0.4 };

function inFormat(format: BlockFormatName, ...crops: CropName[]): Family['crops'] {
  return crops.map((crop) => [crop, format]);
}

export const FAMILIES = {
  bc7: {
    crops: inFormat('bc7-rgba-unorm', 'photo', 'bark', 'leather', 'orm', 'leaf', 'decal'),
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
} satisfies Record<string, Family>;

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value) / values.length;
}

function signed(decibels: number): string {
  return `${decibels < 0 ? '' : '+'}${decibels.toFixed(2)}`;
}

/** Whether these figures reach a mark, and by how much. */
export function verdict(psnr: number[], mark: Mark): string {
  const gains = psnr.map((value, crop) => value - mark.psnr[crop]);
  const [overall, worst] = [mean(gains), Math.min(...gains)];
  const reached = overall >= -SLACK.mean && worst >= -SLACK.crop;
  return `${reached ? 'reached' : 'missed'}: mean ${signed(overall)}, worst ${signed(worst)}`;
}
