// The texels of a bitmap with a palette.

import { brokenFile } from '../refusals.ts';
import { LABEL, type BmpHeader } from './header.ts';

const ESCAPE = { endOfRow: 0, endOfBitmap: 1, skip: 2 };

function rowStart({ width, height, topDown }: BmpHeader, row: number): number {
  return width * (topDown ? row : height - 1 - row);
}

/** The colour of index number `place` among those that start at byte `at`. The first is in the highest bits. */
function colorAt({ data, bits, palette }: BmpHeader, at: number, place: number): number {
  const bit = place * bits;
  const index = (data[at + (bit >> 3)] >> (8 - bits - (bit & 7))) & ((1 << bits) - 1);
  if (index >= palette.length)
    throw brokenFile(LABEL, `a texel has colour ${index} of a palette of ${palette.length}`);
  return palette[index];
}

function readRows(header: BmpHeader, texels: Int32Array): void {
  for (let row = 0; row < header.height; row++) {
    const start = rowStart(header, row);
    for (let x = 0; x < header.width; x++) texels[start + x] = colorAt(header, row * header.pitch, x);
  }
}

/** Texels that are skipped have the first colour. Some writers code a row's padding too, which is dropped. */
function readRuns(header: BmpHeader, texels: Int32Array): void {
  const { width, height, bits, pitch, data } = header;
  texels.fill(header.palette[0]);
  let [at, x, row] = [0, 0, 0];
  const need = (bytes: number): void => {
    if (at + bytes > data.length) throw brokenFile(LABEL, `its runs end in row ${row} of ${height}`);
  };
  const put = (count: number, from: number, period: number): void => {
    if ((x + count) * bits > 8 * pitch) throw brokenFile(LABEL, `a run reaches past the end of row ${row}`);
    const start = rowStart(header, row) + x;
    for (let place = 0; place < Math.min(count, width - x); place++)
      texels[start + place] = colorAt(header, from, place % period);
    x += count;
  };
  while (row < height - 1 || (row < height && x < width)) {
    need(2);
    const count = data[at++];
    const code = data[at++];
    if (count > 0) {
      put(count, at - 1, 8 / bits);
    } else if (code === ESCAPE.endOfRow) {
      [x, row] = [0, row + 1];
    } else if (code === ESCAPE.endOfBitmap) {
      return;
    } else if (code === ESCAPE.skip) {
      need(2);
      x += data[at++];
      row += data[at++];
    } else {
      need(Math.ceil((code * bits) / 8));
      put(code, at, code);
      at += 2 * Math.ceil((code * bits) / 16);
    }
  }
}

export function readIndices(header: BmpHeader, texels: Int32Array): void {
  (header.runLength ? readRuns : readRows)(header, texels);
}
