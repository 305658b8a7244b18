import { refuse } from '../../core/errors.ts';
import { FORMATS, type FormatName } from '../../core/formats.ts';
import type { SourceInfo } from '../../core/source.ts';
import {
  createImage,
  describeExtent,
  imageBytes,
  imageCount,
  rowBytes,
  type Image,
  type Shape,
} from '../../core/texture.ts';
import type { DepthFormatName, RawLayout, Reader, ReadOptions } from '../codec.ts';
import { viewOf } from '../file-bytes.ts';
import { plainSource } from '../plain-source.ts';
import { inSlices } from '../slices.ts';
import { describeLayout, ownLayout } from '../texel-layout.ts';

/** Each has the size of its depth format's texel. */
const DEPTH_FORMATS: Partial<Record<string, FormatName>> = {
  depth16unorm: 'r16unorm',
  depth24plus: 'r32float',
  'depth24plus-stencil8': 'r32float',
  depth32float: 'r32float',
  'depth32float-stencil8': 'r32float',
} satisfies Record<DepthFormatName, FormatName>;
const FARTHEST_DEPTH24 = 0xff_ffff;
/** WebGPU and Direct3D 12 pad the rows of a readback to this many bytes. */
const READBACK_ALIGNMENT = 256;

function shapeOf({ format, width, height }: RawLayout): Shape {
  return { format: DEPTH_FORMATS[format] ?? (format as FormatName), width, height };
}

/** A row of a block format is a row of blocks. */
function rowCount(layout: RawLayout): number {
  return Math.ceil(layout.height / FORMATS[shapeOf(layout).format].blockHeight);
}

/** The lengths with and without padding after the last row. */
function fittingLengths(layout: RawLayout, pitch: number): number[] {
  const padded = pitch * rowCount(layout) * imageCount(layout, 0);
  return [...new Set([padded, padded - pitch + rowBytes(shapeOf(layout))])];
}

function remedyFor(length: number, layout: RawLayout): string {
  const readbackPitch = Math.ceil(rowBytes(shapeOf(layout)) / READBACK_ALIGNMENT) * READBACK_ALIGNMENT;
  const check = fittingLengths(layout, readbackPitch).includes(length)
    ? `a rawRowPitch of ${readbackPitch} would fit`
    : 'check rawFormat, rawWidth, rawHeight, rawDepth, rawLayers and rawRowPitch';
  // By its length alone, a dump with interleaved stencil cannot be told from one with padded rows.
  return layout.format === 'depth32float-stencil8'
    ? `${check} (depth32float-stencil8 means the depth aspect alone, 4 bytes a texel, without stencil)`
    : check;
}

function checkLayout(length: number, layout: RawLayout): void {
  const { format, width, layers } = layout;
  const row = rowBytes(shapeOf(layout));
  const { rowPitch = row } = layout;
  if (rowPitch < row) {
    refuse(
      `rawRowPitch ${rowPitch} is less than the ${row} bytes of a row of ${width} ${format} texels; give it in bytes`,
    );
  }
  const lengths = fittingLengths(layout, rowPitch);
  if (lengths.includes(length)) return;
  const size = `${layers > 1 ? `${layers} layers of ` : ''}${describeExtent(layout)} ${format}`;
  refuse(
    `the raw input has ${length} bytes, but ${lengths.join(' or ')} are needed for ${size} ` +
      `with rows ${rowPitch} bytes apart; ${remedyFor(length, layout)}`,
  );
}

/** The nearest float32 differs for every 24-bit depth, so order and equality are kept. */
function depth24ToFloats(row: Uint8Array): void {
  const view = viewOf(row);
  for (let at = 0; at < row.length; at += 4) {
    view.setFloat32(at, (view.getUint32(at, true) & FARTHEST_DEPTH24) / FARTHEST_DEPTH24, true);
  }
}

async function readLayer(bytes: Uint8Array, layout: RawLayout, layer: number): Promise<Image> {
  const shape = shapeOf(layout);
  const row = rowBytes(shape);
  const { rowPitch = row } = layout;
  const stored = bytes.subarray(layer * rowPitch * rowCount(layout));
  const depth24 = layout.format.startsWith('depth24');
  if (rowPitch === row && !depth24) {
    return { ...shape, data: new Uint8Array(stored.buffer, stored.byteOffset, imageBytes(shape)) };
  }
  const image = createImage(shape);
  const copyRows = (start: number, end: number): void => {
    for (let y = start; y < end; y++)
      image.data.set(stored.subarray(y * rowPitch, y * rowPitch + row), y * row);
    if (depth24) depth24ToFloats(image.data.subarray(start * row, end * row));
  };
  await inSlices(rowCount(layout), copyRows, shape.width);
  return image;
}

function layoutIn({ raw }: ReadOptions): RawLayout {
  if (raw) return raw;
  refuse('a raw input needs rawFormat, rawWidth and rawHeight');
}

/** Headerless texels or blocks, as `options.raw` describes them. Tight layers are views of the input. */
export const rawReader: Reader = {
  blocking: false,
  recognises: () => false,
  async inspect(bytes: Uint8Array, options: ReadOptions): Promise<SourceInfo> {
    const layout = layoutIn(options);
    checkLayout(bytes.length, layout);
    const shape = shapeOf(layout);
    return {
      ...plainSource('raw', shape),
      ...(layout.depth && { depth: layout.depth }),
      layers: layout.layers,
      array: layout.layers > 1,
      primaries: layout.format in DEPTH_FORMATS ? 'unspecified' : 'bt709',
      declaresFormat: true,
      ...describeLayout(ownLayout(shape.format)),
    };
  },
  async decode(bytes: Uint8Array, info: SourceInfo, options: ReadOptions): Promise<Image[][]> {
    const layers: Image[] = [];
    for (let layer = 0; layer < imageCount(info, 0); layer++)
      layers.push(await readLayer(bytes, layoutIn(options), layer));
    return [layers];
  },
};
