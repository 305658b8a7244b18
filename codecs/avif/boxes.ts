// The boxes of the ISO base media file format.

import { textAt, viewOf } from '../file-bytes.ts';

/** Keeps a walk short. A grid of tiles has a few hundred boxes at most. */
const MAX_BOXES = 10_000;

export interface Box {
  type: string;
  /** Where its header starts in its parent. */
  offset: number;
  contents: Uint8Array;
}

export function boxesIn(parent: Uint8Array): Box[] {
  const view = viewOf(parent);
  const boxes: Box[] = [];
  for (let offset = 0; offset + 8 <= parent.length && boxes.length < MAX_BOXES;) {
    const declared = view.getUint32(offset);
    const size = declared === 1 ? Number(view.getBigUint64(offset + 8)) : declared || parent.length - offset;
    const contents = parent.subarray(offset + (declared === 1 ? 16 : 8), offset + size);
    boxes.push({ type: textAt(parent, offset + 4, 4), offset, contents });
    offset += size;
  }
  return boxes;
}

/** The contents of the first box of a type. */
export function contentsOf(boxes: Pick<Box, 'type' | 'contents'>[], type: string): Uint8Array | undefined {
  return boxes.find((box) => box.type === type)?.contents;
}

/** Reads one big-endian number after another, each of a given number of bits. */
export function fieldsOf(bytes: Uint8Array): (bits: number) => number {
  const view = viewOf(bytes);
  let position = 0;
  return (bits) => {
    let value = 0;
    for (const end = position + bits; position < end; position++)
      value = 2 * value + ((view.getUint8(position >> 3) >> (7 - (position & 7))) & 1);
    return value;
  };
}

export function bigEndian(value: number, bytes: number): Buffer {
  const field = Buffer.alloc(bytes);
  field.writeUIntBE(value, 0, bytes);
  return field;
}

export function writeBox({ type, contents }: Pick<Box, 'type' | 'contents'>): Buffer {
  return Buffer.concat([bigEndian(8 + contents.length, 4), Buffer.from(type, 'latin1'), contents]);
}
