// The words for a build's summary, which the terminal, the Markdown and the JUnit file share.

import type { BuildReport } from '../../assets/build.ts';
import type { BudgetVerdict, Totals } from '../../assets/summary.ts';
import { counted } from '../../core/counted.ts';

const UNITS = ['kB', 'MB', 'GB', 'TB'];

/** Such as `512 B` or `1.25 MB`. */
export function sizeText(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  const rounded = Number(bytes.toPrecision(3));
  const power = Math.min(Math.floor(Math.log10(rounded) / 3), UNITS.length);
  return `${rounded / 1000 ** power} ${UNITS[power - 1]}`;
}

export function countsText({ counts, seconds, errors }: BuildReport): string {
  const all = { ...counts, failed: counts.failed + errors.length };
  const parts = Object.entries(all).flatMap(([status, count]) => (count > 0 ? `${count} ${status}` : []));
  return `${parts.join(', ')} in ${seconds.toFixed(2)} s${counts.stale > 0 ? '; run texkiln build' : ''}`;
}

/** Each variant's totals, and then those of all outputs. */
export function namedTotals({ variants, totals }: BuildReport): [name: string, Totals][] {
  return [...Object.entries(variants), ['total', totals]];
}

export function totalsText({ outputs, bytes, gpuBytes, lowestPsnr }: Totals): string {
  const sizes = `${counted(outputs, 'output')}, ${sizeText(bytes)}, ${sizeText(gpuBytes)} on the GPU`;
  return lowestPsnr ? `${sizes}, lowest PSNR ${lowestPsnr.psnr} dB in ${lowestPsnr.output}` : sizes;
}

export function changesText({ changes }: BuildReport): string {
  const parts = Object.entries(changes).flatMap(([how, { length }]) =>
    length > 0 ? `${length} ${how}` : [],
  );
  return parts.join(', ') || 'no change';
}

export function overBudgetText({ scope, measure, limit, total }: BudgetVerdict): string {
  const unit = measure === 'bytes' ? 'bytes' : 'bytes on the GPU';
  return `${scope} takes ${total} ${unit}, ${sizeText(total - limit)} over its budget of ${limit}; shrink the largest outputs, or raise ${measure}`;
}
