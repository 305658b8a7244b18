// A comparison in words.

import type { ChannelFigures, CompareReport } from '../../core/compare-report.ts';
import { describeExtent } from '../../core/texture.ts';

const COLUMNS = [24, 10, 10];

function cellsOf({ psnr, ssim, maxError }: ChannelFigures): string[] {
  return [psnr === null ? 'inf' : psnr.toFixed(2), ssim.toFixed(5), String(Number(maxError.toPrecision(5)))];
}

export function summaryOf(report: CompareReport): string {
  const [psnr, ssim, maxError] = cellsOf(report);
  const mean = report.meanAngleError === undefined ? '' : `, mean ${report.meanAngleError.toFixed(3)}`;
  return `PSNR ${psnr} dB, SSIM ${ssim}, max error ${maxError} ${report.unit}${mean}`;
}

export function tableOf({ levels, channels }: CompareReport): string[] {
  const rows = [
    ['', 'PSNR', 'SSIM', 'max error'],
    ...(levels.length > 1 ? levels : []).map((level) => [
      `level ${level.level} (${describeExtent(level).replaceAll('x', '×')})`,
      ...cellsOf(level),
    ]),
    ...Object.entries(channels).map(([name, figures]) => [`channel ${name}`, ...cellsOf(figures)]),
  ];
  return rows.map((cells) => `  ${cells.map((cell, column) => cell.padEnd(COLUMNS[column] ?? 0)).join('')}`);
}
