// `minPsnr`. It shapes no bytes, so whatever keeps results must check a kept one again.

import { TexkilnError } from './errors.ts';
import { blockFormatOf, type Format } from './formats.ts';
import type { Report } from './report.ts';
import type { Size } from './texture.ts';

/** A smaller level is a handful of blocks that each span much of the picture, so its figure is a matter of luck. */
export const LEAST_JUDGED_TEXELS = 16 * 16;

type Measured = Pick<Report, 'options' | 'figures'> & { levels: Size[] };

function finerThan({ codec, blockWidth }: Format): string {
  if (codec === 'bc1' || codec === 'bc3') return 'format=bc7';
  return blockWidth > 4 ? 'format=astc-4x4' : 'an uncompressed format';
}

function remedyFor(options: Report['options']): string {
  const blocks = blockFormatOf(options)!;
  if (blocks.codec === 'etc1s')
    return `${options.quality === 100 ? '' : 'raise quality, '}use encode=uastc, or lower minPsnr`;
  const remedies = [
    Number(options.quality) < 100 && 'raise quality',
    options.effort && options.effort !== 'best' && 'give effort=best',
    options.target !== 'gltf' && `use ${finerThan(blocks)}`,
  ].filter((remedy) => typeof remedy === 'string');
  return remedies.length > 0 ? `${remedies.join(', ')}, or lower minPsnr` : 'lower minPsnr';
}

/** The worst level that `minPsnr` applies to, and its figure. */
export function worstLevel(psnrByLevel: (number | null)[], levels: Size[]): [index: number, psnr: number] {
  const judged = levels.map(({ width, height }, index) =>
    index === 0 || width * height >= LEAST_JUDGED_TEXELS ? (psnrByLevel[index] ?? Infinity) : Infinity,
  );
  const psnr = Math.min(...judged);
  return [judged.indexOf(psnr), psnr];
}

/** Fails on the worst level that is below `minPsnr`. It judges the figures as the report rounds them. */
export function checkMinPsnr(
  { minPsnr }: { minPsnr?: number },
  { options, figures, levels }: Measured,
): void {
  const psnrByLevel = figures.psnrByLevel as (number | null)[] | undefined;
  if (minPsnr === undefined || !psnrByLevel) return;
  const [index, psnr] = worstLevel(psnrByLevel, levels);
  if (psnr >= minPsnr) return;
  const level = Number(options.onlyLevel ?? 0) + index;
  const { width, height } = levels[index];
  throw new TexkilnError(
    'low-psnr',
    `level ${level} (${width}×${height}) has a PSNR of ${psnr} dB, below minPsnr=${minPsnr}; ${remedyFor(options)}`,
    { data: { level, psnr, psnrByLevel } },
  );
}
