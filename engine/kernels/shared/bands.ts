import type { Counts } from '../../../core/steps/counts.ts';
import { imageBytes, type Image } from '../../../core/texture.ts';
import { type Band, type Pass, type Rows, type Stage } from './pass.ts';

export interface BandLimits {
  /** Of each input, and of all outputs together. */
  bytes: number;
  /** In the unit of `Pass.cost`. */
  work: number;
}

/** Cuts a pass into bands of rows within the limits, or as near to them as its alignment allows. */
export function bandRows(pass: Pass, limits: BandLimits): Rows[] {
  const { width, height } = pass.outputs[0];
  const written = pass.outputs.reduce((sum, output) => sum + imageBytes(output), 0);
  const read = Math.max(...pass.inputs.map(imageBytes)) * (pass.rereads ?? 1);
  const bytes = Math.max(written, read);
  const share = Math.min(
    limits.bytes / bytes,
    limits.work / (width * height * (pass.bandingCost ?? pass.cost)),
    (pass.maxRows ?? height) / height,
  );
  if (share >= 1) return [{ first: 0, count: height }];

  const step = Math.max(1, Math.floor((height * share) / pass.rowAlignment)) * pass.rowAlignment;
  const bands: Rows[] = [];
  for (let first = 0; first < height; first += step)
    bands.push({ first, count: Math.min(step, height - first) });
  return bands;
}

/** Some rows of an image as ascending runs, and where each of them lies once the runs are packed together. */
export function packRows(
  rows: Iterable<number>,
  height: number,
): { sourceRows: Rows[]; places: Uint32Array } {
  const named = new Uint8Array(height);
  let [top, bottom] = [height, 0];
  for (const row of rows) {
    named[row] = 1;
    top = Math.min(top, row);
    bottom = Math.max(bottom, row);
  }
  const sourceRows: Rows[] = [];
  const places = new Uint32Array(height);
  for (let row = top, count = 0; row <= bottom; row++) {
    if (!named[row]) continue;
    places[row] = count++;
    if (named[row - 1]) sourceRows[sourceRows.length - 1].count++;
    else sourceRows.push({ first: row, count: 1 });
  }
  return { sourceRows, places };
}

/** Workgroups of 128 for a kernel that strides over its items. */
export function striding(items: number): Stage['workgroups'] {
  return [Math.min(Math.ceil(items / 128), 65535), 1];
}

/** Every run of a kernel that a band takes, in order. */
export function bandStages({ kernel, outputs }: Pass, band: Band): Stage[] {
  const { params, workgroups = striding(outputs[0].width * band.regions[0].count), laterStages = [] } = band;
  return [{ kernel, params, workgroups }, ...laterStages];
}

export function rowsOf(image: Image, { first, count }: Rows): Uint8Array {
  return image.data.subarray(
    imageBytes({ ...image, height: first }),
    imageBytes({ ...image, height: first + count }),
  );
}

/** What a band reads of an input, as views. */
export function sourcePieces(image: Image, band: Band): Uint8Array[] {
  return band.sourceRows.map((rows) => rowsOf(image, rows));
}

export function readCounts(pass: Pass, bytes: Uint8Array): Counts {
  if (pass.readCounts) return pass.readCounts(bytes);
  const { buffer, byteOffset } = bytes;
  const [nan, infinite, clamped] = new Uint32Array(buffer, byteOffset, 3);
  return { nan, infinite, clamped, maxRelativeError: new Float32Array(buffer, byteOffset + 12, 1)[0] };
}
