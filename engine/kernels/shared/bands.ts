import type { Counts } from '../../../core/steps/counts.ts';
import { imageBytes, rowBytes, type Image } from '../../../core/texture.ts';
import type { Band, Pass, Rows } from './pass.ts';

export interface BandLimits {
  /** Of each input, and of all outputs together. */
  bytes: number;
  /** Source texels read. */
  work: number;
}

/** Cuts a pass into bands of rows within the limits, or as near to them as its alignment allows. */
export function bandRows(pass: Pass, limits: BandLimits): Rows[] {
  const { width, height } = pass.outputs[0];
  const written = pass.outputs.reduce((sum, output) => sum + imageBytes(output), 0);
  const bytes = Math.max(written, ...pass.inputs.map(imageBytes));
  const share = Math.min(limits.bytes / bytes, limits.work / (width * height * pass.cost));
  if (share >= 1) return [{ first: 0, count: height }];

  const step = Math.max(1, Math.floor((height * share) / pass.rowAlignment)) * pass.rowAlignment;
  const bands: Rows[] = [];
  for (let first = 0; first < height; first += step)
    bands.push({ first, count: Math.min(step, height - first) });
  return bands;
}

export function rowsOf(image: Image, { first, count }: Rows): Uint8Array {
  return image.data.subarray(first * rowBytes(image), (first + count) * rowBytes(image));
}

/** What a band reads of an input, as views. */
export function sourcePieces(image: Image, band: Band): Uint8Array[] {
  return band.sourceRows.map((rows) => rowsOf(image, rows));
}

export function readCounts({ buffer, byteOffset }: Uint8Array): Counts {
  const [nan, infinite, clamped] = new Uint32Array(buffer, byteOffset, 3);
  return { nan, infinite, clamped, maxRelativeError: new Float32Array(buffer, byteOffset + 12, 1)[0] };
}
