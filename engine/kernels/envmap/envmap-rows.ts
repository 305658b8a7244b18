import type { Rows } from '../shared/pass.ts';

/** The rows of an input that are marked, as runs, and where each one lies once they are packed together. */
export function packRows(marked: Uint8Array): { sourceRows: Rows[]; places: Uint32Array } {
  const sourceRows: Rows[] = [];
  const places = new Uint32Array(marked.length);
  let count = 0;
  for (const [row, mark] of marked.entries()) {
    if (!mark) continue;
    places[row] = count++;
    if (marked[row - 1]) sourceRows[sourceRows.length - 1].count++;
    else sourceRows.push({ first: row, count: 1 });
  }
  return { sourceRows, places };
}
