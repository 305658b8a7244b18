// What both strategies read: a band with the kernel's reach around it. The host resolves the wrap into an
// index for each column and row of that window, so the kernels know neither wraps nor bands.

import { FORMATS } from '../../../core/formats.ts';
import type { ConvolveStep, ConvolveWrap } from '../../../core/steps/convolve.ts';
import { floatBits, layOut, type Band, type Rows, type Stage } from '../shared/pass.ts';

const OUTSIDE = -1;

/** The words that differ between the stages of a band: `Params.stage` in convolve-window.wgsl. */
export type StageWords = [number, number, number, number];
export type StageParams = (words: StageWords) => Uint32Array;

function indices({ first, count }: Rows, side: number, size: number, wrap: ConvolveWrap): number[] {
  return Array.from({ length: count + side - 1 }, (_, index) => {
    const at = first + index - (side >> 1);
    if (wrap === 'repeat') return ((at % size) + size) % size;
    const nearest = Math.min(Math.max(at, 0), size - 1);
    return wrap === 'clamp' || nearest === at ? nearest : OUTSIDE;
  });
}

function runsOf(ascending: number[]): Rows[] {
  const runs: Rows[] = [];
  for (const row of ascending) {
    const last = runs.at(-1);
    if (last && last.first + last.count === row) last.count++;
    else runs.push({ first: row, count: 1 });
  }
  return runs;
}

/**
 * The band that `stagesOf` makes. Weights are divided by a power of two, until their magnitudes sum to at most
 * 1 / `headroom`, and results are multiplied by it again: so no partial sum overflows.
 */
export function windowBand(
  step: ConvolveStep,
  rows: Rows,
  headroom: number,
  stagesOf: (params: StageParams) => Stage[],
): Band {
  const { width, height, kernel, wrap } = step;
  const { channels } = FORMATS[step.format];
  const regions = layOut([step], [rows]);
  const total = kernel.weights.reduce((sum, weight) => sum + Math.abs(weight), 0);
  const gain = headroom * 2 ** Math.ceil(Math.log2(Math.max(total, 1)));

  const windowColumns = indices({ first: 0, count: width }, kernel.width, width, wrap);
  const windowRows = indices(rows, kernel.height, height, wrap);
  const named = [...new Set(windowRows)].filter((row) => row !== OUTSIDE).toSorted((a, b) => a - b);
  const rowStarts = new Map(named.map((row, index) => [row, index * width * channels]));
  const sizes = [width, rows.count, kernel.width, kernel.height];
  const shared = Uint32Array.from([
    ...sizes,
    channels,
    regions[0].offset / 4,
    floatBits(gain),
    floatBits(1 / gain),
    ...windowColumns.map((column) => (column === OUTSIDE ? OUTSIDE : column * channels)),
    ...windowRows.map((row) => rowStarts.get(row) ?? OUTSIDE),
  ]);
  const [first, ...laterStages] = stagesOf((words) => {
    const params = new Uint32Array(words.length + shared.length);
    params.set(words);
    params.set(shared, words.length);
    return params;
  });
  return {
    sourceRows: runsOf(named),
    regions,
    params: first.params,
    workgroups: first.workgroups,
    laterStages,
  };
}
