// A DDS file's shape, and where its images lie: each layer with all its levels, and a volume's slices inside a level.

import {
  describeExtent,
  fullChainLength,
  levelExtent,
  type Extent,
  type TextureHeader,
} from '../../core/texture.ts';
import { brokenFile, unsupportedFile } from '../refusals.ts';
import { storedRows, type TexelLayout } from '../texel-layout.ts';
import { CAPS2, DIMENSION, FLAGS, isDx10, LABEL, MISC_CUBE, type Header } from './header.ts';

export type DdsShape = Extent & Pick<TextureHeader, 'levelCount' | 'layers' | 'cube' | 'array'>;

export interface Surfaces {
  shape: DdsShape;
  /** Bytes of each level of one layer. */
  layerBytes: number[];
  /** Some rows end in bytes that are no texel's. */
  padded: boolean;
}

function extentOf(header: Header): Extent {
  const { width, depth, dimension, caps2, flags } = header;
  const height = dimension === DIMENSION.line ? Math.max(header.height, 1) : header.height;
  const isVolume = isDx10(header)
    ? dimension === DIMENSION.volume
    : caps2 & CAPS2.volume || flags & FLAGS.depth;
  return { width, height, ...(isVolume && depth > 1 && { depth }) };
}

function shapeOf(header: Header): DdsShape {
  const { caps2, miscFlags } = header;
  const extent = extentOf(header);
  const size = describeExtent(extent);
  const cube = (caps2 & CAPS2.cube) !== 0 || (miscFlags & MISC_CUBE) !== 0;
  // Many writers give 0 for 1.
  const [elements, levelCount] = [header.arraySize || 1, header.levelCount || 1];
  if (extent.width === 0 || extent.height === 0) throw brokenFile(LABEL, `its size is ${size}`);
  if (cube && extent.width !== extent.height) throw brokenFile(LABEL, `it is a cube with faces of ${size}`);
  if (extent.depth && (cube || elements > 1))
    throw brokenFile(LABEL, 'it is a volume, and also a cube or an array');
  if (levelCount > fullChainLength(extent))
    throw brokenFile(LABEL, `it has ${levelCount} levels, more than ${size} allows`);
  if (cube && !isDx10(header) && ![0, CAPS2.allFaces].includes(caps2 & CAPS2.allFaces))
    throw unsupportedFile(LABEL, 'is a cube that lacks some of its faces', 'save it with all six');
  return { ...extent, levelCount, layers: elements * (cube ? 6 : 1), cube, array: elements > 1 };
}

function layerBytesOf(shape: DdsShape, texel: TexelLayout, rowAlignment: number): number[] {
  return Array.from({ length: shape.levelCount }, (_, level) => {
    const extent = levelExtent(shape, level);
    const { pitch, rows } = storedRows(texel, extent);
    return rowAlignment * Math.ceil(pitch / rowAlignment) * rows * (extent.depth ?? 1);
  });
}

function sum(values: number[]): number {
  return values.reduce((a, b) => a + b, 0);
}

/** Old writers count a cube's faces as an array, or leave a number in an unused count of levels. The length shows both. */
function corrected(header: Header, texel: TexelLayout, length: number): Header {
  const bytesOf = (shape: DdsShape): number => shape.layers * sum(layerBytesOf(shape, texel, 1));
  const unflagged = header.flags & FLAGS.levelCount ? undefined : { ...header, levelCount: 1 };
  if (unflagged && bytesOf(shapeOf(unflagged)) === length) return unflagged;
  const oneCube = { ...header, arraySize: 1 };
  return header.arraySize === 6 && shapeOf(oneCube).cube && bytesOf(shapeOf(oneCube)) === length
    ? oneCube
    : header;
}

/** `length` is the bytes after the headers. Some old writers pad rows to 4 bytes, which only that length shows. */
export function findSurfaces(header: Header, texel: TexelLayout, length: number): Surfaces {
  const shape = shapeOf(corrected(header, texel, length));
  const [tight, aligned] = [1, 4].map((alignment) => layerBytesOf(shape, texel, alignment));
  const needed = shape.layers * sum(tight);
  if (length < needed) {
    const images = `${shape.layers} × ${shape.levelCount} levels from ${describeExtent(shape)}`;
    throw brokenFile(LABEL, `its ${images} need ${needed} bytes, and it has ${length}`);
  }
  const padded = length > needed && length === shape.layers * sum(aligned);
  return { shape, layerBytes: padded ? aligned : tight, padded };
}

/** Views of the bytes of `images[level][layer]`. */
export function cutSurfaces({ shape, layerBytes }: Surfaces, data: Uint8Array): Uint8Array[][] {
  return layerBytes.map((bytes, level) => {
    const { depth } = levelExtent(shape, level);
    const [start, length] = [sum(layerBytes.slice(0, level)), bytes / (depth ?? 1)];
    const stride = depth ? length : sum(layerBytes);
    return Array.from(
      { length: depth ?? shape.layers },
      (_, index) => new Uint8Array(data.buffer, data.byteOffset + start + index * stride, length),
    );
  });
}
