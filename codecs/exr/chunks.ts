import { levelSize, type Size } from '../../core/texture.ts';
import { viewOf } from '../file-bytes.ts';
import { brokenFile, unsupportedFile } from '../refusals.ts';
import { LABEL, type ExrHeader, type Part, type Window } from './header.ts';

/** In the order of their codes, with the scanlines in a chunk. */
export const COMPRESSIONS = [
  { name: 'none', lines: 1 },
  { name: 'rle', lines: 1 },
  { name: 'zip', lines: 1 },
  { name: 'zip', lines: 16 },
  { name: 'piz', lines: 32 },
  { name: 'pxr24', lines: 16 },
  { name: 'b44', lines: 32 },
  { name: 'b44', lines: 32 },
  { name: 'dwa', lines: 32 },
  { name: 'dwa', lines: 256 },
] as const;

export type Compression = (typeof COMPRESSIONS)[number];

/** A tile or a group of scanlines, placed within its level. */
export interface Chunk extends Window {
  level: number;
  data: Uint8Array;
}

export function compressionOf({ compression }: Part): Compression {
  const known = COMPRESSIONS.at(compression);
  if (known) return known;
  const name = compression === 10 || compression === 11 ? 'HTJ2K' : `number ${compression}`;
  throw unsupportedFile(LABEL, `uses compression ${name}`, 'save it with ZIP, PIZ or DWA');
}

/** The size of the largest chunk. */
export function chunkSize(part: Part): Size {
  const { width, height } = part.tiling ?? { width: Infinity, height: compressionOf(part).lines };
  return { width: Math.min(width, part.dataWindow.width), height: Math.min(height, part.dataWindow.height) };
}

/** Follows an entry of the offset table, and checks that the chunk there starts with `coordinates`. */
function chunkData(bytes: Uint8Array, entry: number, coordinates: number[]): Uint8Array {
  const view = viewOf(bytes);
  if (entry + 8 > bytes.length) throw brokenFile(LABEL, 'it ends inside its table of chunks');
  const offset = Number(view.getBigUint64(entry, true));
  if (offset === 0) throw brokenFile(LABEL, 'it was not written to its end');
  const start = offset + 4 * coordinates.length + 4;
  const end = start > bytes.length ? start : start + view.getUint32(start - 4, true);
  if (end > bytes.length) throw brokenFile(LABEL, `a chunk ends at byte ${end} of ${bytes.length}`);
  if (coordinates.some((value, index) => view.getInt32(offset + 4 * index, true) !== value)) {
    throw brokenFile(LABEL, 'a chunk is not where its table says');
  }
  return bytes.subarray(start, end);
}

/** The chunks of a part's first levels. The table lists them by level and row, however they were written. */
export function* chunksOf(
  bytes: Uint8Array,
  header: ExrHeader,
  part: Part,
  levelCount: number,
): Generator<Chunk> {
  const step = chunkSize(part);
  const partNumber = header.multipart ? [part.index] : [];
  let entry = header.end + part.tableOffset;
  for (let level = 0; level < levelCount; level++) {
    const { width, height } = levelSize(part.dataWindow, level);
    for (let y = 0; y < height; y += step.height) {
      for (let x = 0; x < width; x += step.width, entry += 8) {
        const place = part.tiling ? [x / step.width, y / step.height, level, level] : [part.dataWindow.y + y];
        const data = chunkData(bytes, entry, [...partNumber, ...place]);
        yield {
          level,
          x,
          y,
          width: Math.min(step.width, width - x),
          height: Math.min(step.height, height - y),
          data,
        };
      }
    }
  }
}

/** Finds a truncated file before anything is inflated. */
export function checkChunks(bytes: Uint8Array, header: ExrHeader, part: Part, levelCount: number): void {
  let total = 0;
  for (const { data } of chunksOf(bytes, header, part, levelCount)) total += data.length;
  if (total > bytes.length) throw brokenFile(LABEL, 'its chunks overlap');
}
