import { isDeepStrictEqual } from 'node:util';
import type { Revision } from '../../core/revisions.ts';
import type { ReadOptions } from '../codec.ts';
import { hasSignature, textAt, viewOf } from '../file-bytes.ts';
import { cicpTags, type ColorTags } from '../pictures/color-tags.ts';
import { joinTags, type CodeRange, type PictureTags, type PictureType } from '../pictures/picture-type.ts';
import { narrowRange } from '../pictures/range.ts';
import { brokenFile, unsupportedFile } from '../refusals.ts';
import { boxesIn, contentsOf, type Box } from './boxes.ts';
import {
  IDENTITY,
  isCodePoints,
  readCodePoints,
  streamCodePoints,
  writeCodePoints,
  type CodePoints,
} from './code-points.ts';
import { dataOf, propertiesOf, readItems, withProperties, type Items } from './items.ts';
import { alphaOf, layerOf, mendedTransforms, type Layer } from './layers.ts';

const LABEL = 'AVIF';
const MAJOR_BRAND = 8;
const YCGCO = 8;
const YCGCO_RE = 16;
/** Matrix coefficients that libheif lacks, or takes for others. */
const UNREAD_MATRICES: Partial<Record<number, string>> = {
  10: 'constant-luminance YCbCr',
  11: 'YDzDx',
  13: 'constant-luminance YCbCr',
  14: 'ICtCp',
  15: 'IPT-C2',
  17: 'YCgCo-Ro',
};

function hasBrand(bytes: Uint8Array, brand: string): boolean {
  const length = Math.min(viewOf(bytes).getUint32(0), 256);
  return textAt(bytes.subarray(0, length), MAJOR_BRAND, length).includes(brand);
}

/** Beside a profile, the code points only say how to decode YCbCr. */
function colorTags(colors: Pick<Box, 'type' | 'contents'>[], points: CodePoints | undefined): ColorTags {
  return points && colors.every(isCodePoints) ? cicpTags(points.primaries, points.transfer) : {};
}

/** Whether `avif-cicp/1` changes this file's conversion: before it, the first `colr` of any item gave the tags. */
function differsFromFirst(tags: ColorTags, { shared }: Items): boolean {
  const colors = shared.filter(({ type }) => type === 'colr');
  const first = colors.find(isCodePoints);
  const [own, other] = [tags, colorTags(colors, first && readCodePoints(first))].map(
    ({ space, transfer = 'srgb' }) => space ?? transfer,
  );
  return !isDeepStrictEqual(own, other);
}

/** libheif reaches black and white by itself in YCbCr alone. */
function rangeToStretch({ matrix, fullRange }: CodePoints, { grey, bits }: Layer): CodeRange | undefined {
  if (!fullRange) return grey || [IDENTITY, YCGCO, YCGCO_RE].includes(matrix) ? narrowRange(bits) : undefined;
  // This colour has two bits fewer than its samples, and is shifted up.
  return matrix === YCGCO_RE && !grey ? { black: 0, white: 2 ** bits - 4 } : undefined;
}

function itemTags(bytes: Uint8Array, items: Items, { profile }: ReadOptions): PictureTags {
  const [color, alpha] = [layerOf(items, items.primary), alphaOf(items)];
  const inStream = ({ coded }: Layer): CodePoints | undefined =>
    streamCodePoints(dataOf(bytes, items, coded[0]));
  const colors = [color.id, color.coded[0]]
    .flatMap((item) => propertiesOf(items, item))
    .filter(({ type }) => type === 'colr');
  const stated = colors.find(isCodePoints);
  const points = stated ? readCodePoints(stated) : inStream(color);
  const matrix = points && !color.grey && UNREAD_MATRICES[points.matrix];
  if (matrix)
    throw unsupportedFile(LABEL, `stores its colour as ${matrix}`, 'save it as ordinary YCbCr, or as RGB');

  const tags = colorTags(colors, points);
  const revisions: Revision[] = profile === 'apply' && differsFromFirst(tags, items) ? ['avif-cicp/1'] : [];
  const changed = mendedTransforms(items, color, alpha);
  if (changed.size > 0) revisions.push('avif-transform/1');

  const ranges: PictureTags['ranges'] = [];
  const range = points && rangeToStretch(points, color);
  if (range) {
    // Told that the range is full, libheif gives the codes as they are.
    const full = writeCodePoints({ ...points, fullRange: true });
    for (const item of new Set([color.id, ...color.coded])) {
      const own = changed.get(item) ?? propertiesOf(items, item);
      changed.set(item, [full, ...own.filter((property) => !isCodePoints(property))]);
    }
    ranges[0] = ranges[1] = ranges[2] = range;
  }
  if (alpha && inStream(alpha)?.fullRange === false) ranges[3] = narrowRange(color.bits);
  if (ranges.length > 0) revisions.push('avif-range/1');

  const extent = contentsOf(propertiesOf(items, color.id), 'ispe');
  return {
    ...tags,
    ...(changed.size > 0 && withProperties(bytes, items, changed)),
    size: extent && { width: viewOf(extent).getUint32(4), height: viewOf(extent).getUint32(8) },
    premultiplied: items.references.some(({ type }) => type === 'prem'),
    ranges,
    revisions,
  };
}

export const avif: PictureType = {
  name: 'avif',
  label: LABEL,
  failOn: 'warning',
  unlimited: false,
  recognises: (bytes) =>
    hasSignature(bytes, 'ftyp', 4) && (hasBrand(bytes, 'avif') || hasBrand(bytes, 'avis')),
  readTags(bytes: Uint8Array, options: ReadOptions): PictureTags {
    const file = boxesIn(bytes);
    const items = readItems(file);
    if (!items) {
      if (contentsOf(file, 'moov'))
        throw unsupportedFile(LABEL, 'is a sequence with no still image', 'save one frame of it');
      if (contentsOf(file, 'mini'))
        throw unsupportedFile(LABEL, 'has a minimized header', 'save it with a full one');
      throw brokenFile(LABEL, 'it names no image');
    }
    // libvips goes by the major brand alone, and does not know that of a sequence.
    const rebrand = { patches: [{ offset: MAJOR_BRAND, bytes: Buffer.from('avif') }] };
    return joinTags(
      itemTags(bytes, items, options),
      { animated: hasBrand(bytes, 'avis') },
      !hasSignature(bytes, 'avif', MAJOR_BRAND) && rebrand,
    );
  },
};
