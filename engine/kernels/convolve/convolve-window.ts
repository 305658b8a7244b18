// What both strategies read: a band with the kernel's reach around it. The host resolves the wrap into an
// index for each column and row of that window, so the kernels know neither wraps nor bands.

import { FORMATS } from '../../../core/formats.ts';
import type { ConvolveStep, ConvolveWrap } from '../../../core/steps/convolve.ts';
import { imageBytes } from '../../../core/texture.ts';
import { packRows } from '../shared/bands.ts';
import { pack } from '../shared/pack.ts';
import type { Band, Rows, Stage } from '../shared/pass.ts';
import { ConvolveParams } from '../structs.generated.ts';

const OUTSIDE = -1;

/** The parameters of one stage of a band, from those that are its own. */
export type StageParams = (own: Partial<Pick<ConvolveParams, 'direct' | 'fft'>>) => Uint32Array;

function indices({ first, count }: Rows, side: number, size: number, wrap: ConvolveWrap): number[] {
  return Array.from({ length: count + side - 1 }, (_, index) => {
    const at = first + index - (side >> 1);
    if (wrap === 'repeat') return ((at % size) + size) % size;
    const nearest = Math.min(Math.max(at, 0), size - 1);
    return wrap === 'clamp' || nearest === at ? nearest : OUTSIDE;
  });
}

/** The source and the results of a band of this many rows. */
export function windowBytes(step: ConvolveStep, rows: number): number {
  const read = Math.min(rows + step.kernel.height - 1, step.height);
  return imageBytes({ ...step, height: read + Math.min(rows, step.height) });
}

/**
 * The band that `makeStages` makes. Weights are divided by a power of two, until their magnitudes sum to at most
 * 1 / `headroom`, and results are multiplied by it again: so no partial sum overflows.
 */
export function windowBand(
  step: ConvolveStep,
  rows: Rows,
  offset: number,
  headroom: number,
  makeStages: (params: StageParams) => Stage[],
): Omit<Band, 'regions'> {
  const { width, height, kernel, wrap } = step;
  const { channels } = FORMATS[step.format];
  let total = 0;
  for (let at = 0; at < kernel.weights.length; at++) total += Math.abs(kernel.weights[at]);
  const gain = headroom * 2 ** Math.ceil(Math.log2(Math.max(total, 1)));

  const windowColumns = indices({ first: 0, count: width }, kernel.width, width, wrap);
  const windowRows = indices(rows, kernel.height, height, wrap);
  const { sourceRows, places } = packRows(
    windowRows.filter((row) => row !== OUTSIDE),
    height,
  );
  const starts = Int32Array.from([
    ...windowColumns.map((column) => (column === OUTSIDE ? OUTSIDE : column * channels)),
    ...windowRows.map((row) => (row === OUTSIDE ? OUTSIDE : places[row] * width * channels)),
  ]);
  const [{ params, workgroups }, ...laterStages] = makeStages((own) =>
    pack(ConvolveParams, {
      direct: { firstColumn: 0, endColumn: 0, firstRow: 0 },
      fft: { size: [0, 0], firstPlane: 0, chunksAcross: 0, ofKernel: false },
      ...own,
      size: [width, rows.count],
      kernelSize: [kernel.width, kernel.height],
      channels,
      finite: step.finite,
      firstWord: offset / 4,
      gain,
      inverseGain: 1 / gain,
      starts,
    }),
  );
  return { sourceRows, params, workgroups, laterStages };
}
