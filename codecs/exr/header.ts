// "OpenEXR File Layout": the version field, each part's attributes, and where its offset table lies.

import type { Size } from '../../core/texture.ts';
import { textAt, viewOf } from '../file-bytes.ts';
import { brokenFile, unsupportedFile } from '../refusals.ts';

export const LABEL = 'OpenEXR';
export const MAGIC = 'v/1\x01';
export const VERSION = 2;
/** In the order of their codes. */
export const SAMPLE_TYPES = ['uint', 'half', 'float'] as const;
const FLAG = { tiled: 0x200, deep: 0x800, multipart: 0x1000 };
const LEVEL_MODES = ['one', 'mipmap', 'ripmap'] as const;
const MAX_NAME_BYTES = 255;
/** Attributes and channels of all parts. Renders have a few thousand at most, and the bound keeps the walk short. */
const MAX_NAMES = 40_000;

export type SampleType = (typeof SAMPLE_TYPES)[number];

export interface Channel {
  name: string;
  type: SampleType;
  /** Bytes a sample. */
  bytes: number;
  /** Lossy compressions treat such a channel's values by another curve. */
  perceptuallyLinear: boolean;
  subsampled: boolean;
}

export interface Window extends Size {
  x: number;
  y: number;
}

export interface Tiling extends Size {
  levels: (typeof LEVEL_MODES)[number];
  roundUp: boolean;
}

export interface Part {
  index: number;
  /** Only in a multipart file. */
  name?: string;
  channels: Channel[];
  compression: number;
  dataWindow: Window;
  displayWindow: Window;
  tiling?: Tiling;
  deep: boolean;
  /** Its `envmap` attribute says that it holds the faces of a cube. */
  cubeMap: boolean;
  chromaticities?: number[];
  colorInteropId?: string;
  /** Counted from the end of the last header. */
  tableOffset: number;
}

export interface ExrHeader {
  parts: Part[];
  multipart: boolean;
  end: number;
}

interface Cursor {
  bytes: Uint8Array;
  at: number;
  names: number;
}

function take(cursor: Cursor, length: number): Uint8Array {
  if (cursor.at + length > cursor.bytes.length) throw brokenFile(LABEL, 'its header reaches past its end');
  return cursor.bytes.subarray(cursor.at, (cursor.at += length));
}

function utf8(bytes: Uint8Array): string {
  return Buffer.from(bytes.subarray(0, MAX_NAME_BYTES)).toString();
}

/** An empty name ends a list. */
function takeName(cursor: Cursor): string {
  const length = cursor.bytes.subarray(cursor.at, cursor.at + MAX_NAME_BYTES + 1).indexOf(0);
  if (length < 0) throw brokenFile(LABEL, 'a name in its header has no end');
  if (++cursor.names > MAX_NAMES) throw brokenFile(LABEL, `its header has over ${MAX_NAMES} names`);
  return utf8(take(cursor, length + 1).subarray(0, length));
}

function takeAttributes(cursor: Cursor): Map<string, Uint8Array> {
  const attributes = new Map<string, Uint8Array>();
  for (let name = takeName(cursor); name; name = takeName(cursor)) {
    takeName(cursor);
    attributes.set(name, take(cursor, viewOf(take(cursor, 4)).getUint32(0, true)));
  }
  return attributes;
}

function readChannels(bytes: Uint8Array, file: Cursor): Channel[] {
  const cursor = { bytes, at: 0, names: file.names };
  const channels: Channel[] = [];
  for (let name = takeName(cursor); name; name = takeName(cursor)) {
    const fields = viewOf(take(cursor, 16));
    const type = SAMPLE_TYPES.at(fields.getUint32(0, true));
    if (!type) throw brokenFile(LABEL, 'a channel has an unknown type');
    channels.push({
      name,
      type,
      bytes: type === 'half' ? 2 : 4,
      perceptuallyLinear: fields.getUint8(4) !== 0,
      subsampled: fields.getInt32(8, true) !== 1 || fields.getInt32(12, true) !== 1,
    });
  }
  if (channels.length === 0) throw brokenFile(LABEL, 'it has no channels');
  file.names = cursor.names;
  return channels;
}

function readWindow(bytes: Uint8Array): Window {
  const [x, y, right, bottom] = [0, 4, 8, 12].map((at) => viewOf(bytes).getInt32(at, true));
  if (right < x || bottom < y) throw brokenFile(LABEL, 'a window is empty');
  return { x, y, width: right - x + 1, height: bottom - y + 1 };
}

function readTiling(bytes: Uint8Array): Tiling {
  const view = viewOf(bytes);
  const [width, height, mode] = [view.getUint32(0, true), view.getUint32(4, true), view.getUint8(8)];
  const levels = LEVEL_MODES.at(mode & 15);
  if (!levels || width === 0 || height === 0) throw brokenFile(LABEL, 'its tile description is invalid');
  return { width, height, levels, roundUp: mode >> 4 === 1 };
}

/** Reads the next part's header, and the number of its chunks where the file has several parts. */
function takePart(cursor: Cursor, flags: number): Omit<Part, 'index' | 'tableOffset'> & { chunks: number } {
  const attributes = takeAttributes(cursor);
  const required = (name: string): Uint8Array => {
    const value = attributes.get(name);
    if (!value) throw brokenFile(LABEL, `its header has no ${name}`);
    return value;
  };
  const multipart = (flags & FLAG.multipart) !== 0;
  const type = multipart ? textAt(required('type'), 0, 16) : '';
  const chromaticities = attributes.get('chromaticities');
  const colorInteropId = attributes.get('colorInteropID');
  return {
    name: multipart ? utf8(required('name')) : undefined,
    channels: readChannels(required('channels'), cursor),
    compression: viewOf(required('compression')).getUint8(0),
    dataWindow: readWindow(required('dataWindow')),
    displayWindow: readWindow(required('displayWindow')),
    tiling: type === 'tiledimage' || flags & FLAG.tiled ? readTiling(required('tiles')) : undefined,
    deep: multipart ? type.startsWith('deep') : (flags & FLAG.deep) !== 0,
    chromaticities:
      chromaticities && Array.from({ length: 8 }, (_, i) => viewOf(chromaticities).getFloat32(4 * i, true)),
    colorInteropId: colorInteropId && utf8(colorInteropId),
    cubeMap: attributes.get('envmap')?.[0] === 1,
    chunks: multipart ? viewOf(required('chunkCount')).getUint32(0, true) : 0,
  };
}

export function readHeader(bytes: Uint8Array): ExrHeader {
  const flags = viewOf(bytes).getUint32(4, true);
  if ((flags & 0xff) !== VERSION) {
    throw unsupportedFile(LABEL, `has format version ${flags & 0xff}`, `save it as version ${VERSION}`);
  }
  const multipart = (flags & FLAG.multipart) !== 0;
  const cursor = { bytes, at: 8, names: 0 };
  const parts: Part[] = [];
  // An empty header follows the last of several parts.
  const another = (): boolean => parts.length === 0 || (multipart && bytes[cursor.at] !== 0);
  let tableOffset = 0;
  while (another()) {
    const { chunks, ...part } = takePart(cursor, flags);
    parts.push({ ...part, index: parts.length, tableOffset });
    tableOffset += 8 * chunks;
  }
  return { parts, multipart, end: cursor.at + Number(multipart) };
}
