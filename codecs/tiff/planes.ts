// libvips refuses or misreads many files that store each channel apart. It reads any one plane as a grey page.

import type { PictureTags } from '../pictures/picture-type.ts';
import { brokenFile } from '../refusals.ts';
import { numberBytes, PHOTOMETRIC, TAG, type Directory, type Field } from './directory.ts';
import { LABEL, type Layout } from './layout.ts';

const SHORT = 3;
const SHARED = [
  TAG.width,
  TAG.height,
  TAG.compression,
  TAG.fillOrder,
  TAG.rowsPerStrip,
  TAG.predictor,
  TAG.tileWidth,
  TAG.tileHeight,
  TAG.jpegTables,
];
/** These list one plane after another. */
const BY_PLANE = [TAG.stripOffsets, TAG.stripBytes, TAG.tileOffsets, TAG.tileBytes];

/** A number is one SHORT. */
type Entry = [tag: number, Field | number];

function entriesOf({ fields }: Directory, { photometric, bits, channels }: Layout, plane: number): Entry[] {
  const entries: Entry[] = [
    [TAG.bits, bits],
    [
      TAG.photometric,
      plane === 0 && photometric === PHOTOMETRIC.whiteIsZero ? photometric : PHOTOMETRIC.blackIsZero,
    ],
    [TAG.channels, 1],
    // As integers, the bits of halves come through.
    [TAG.sampleFormat, bits === 32 ? 3 : 1],
  ];
  for (const [tag, field] of fields) {
    if (SHARED.includes(tag)) entries.push([tag, field]);
    const count = Math.floor(field.count / channels);
    if (BY_PLANE.includes(tag))
      entries.push([tag, { ...field, count, offset: field.offset + plane * count * field.size }]);
  }
  return entries.toSorted(([a], [b]) => a - b);
}

function writeEntry(bytes: Uint8Array, directory: Directory, [tag, field]: Entry): Uint8Array[] {
  const { wordBytes } = directory;
  const number = (value: number, size: number): Uint8Array => numberBytes(directory, value, size);
  const slot = new Uint8Array(wordBytes);
  if (typeof field === 'number') {
    slot.set(number(field, 2));
    return [number(tag, 2), number(SHORT, 2), number(1, wordBytes), slot];
  }
  const { type, count, size, offset } = field;
  slot.set(
    count * size <= wordBytes ? bytes.subarray(offset, offset + count * size) : number(offset, wordBytes),
  );
  return [number(tag, 2), number(type, 2), number(count, wordBytes), slot];
}

/** The pages are appended, so libtiff would take them for the lost end of a file that was cut. */
function checkEnds({ values }: Directory, { tiled }: Layout, fileBytes: number): void {
  const [offsets, sizes] = (
    tiled ? [TAG.tileOffsets, TAG.tileBytes] : [TAG.stripOffsets, TAG.stripBytes]
  ).map((tag) => values(tag));
  if (sizes.some((size, index) => offsets[index] + size > fileBytes))
    throw brokenFile(LABEL, 'a plane reaches past its end');
}

/** Makes a page of each colour plane and of the alpha plane, in place of the file's own pages. */
export function planesAsPages(
  bytes: Uint8Array,
  directory: Directory,
  layout: Layout,
): PictureTags['planes'] {
  checkEnds(directory, layout, bytes.length);
  const { wordBytes } = directory;
  const { channels, colorChannels, alphaIndex } = layout;
  const planes = Array.from({ length: colorChannels }, (_, plane) => plane);
  if (channels > colorChannels) planes.push(colorChannels + alphaIndex);
  let appended: Uint8Array = new Uint8Array();
  for (const plane of planes) {
    const entries = entriesOf(directory, layout, plane);
    const count = numberBytes(directory, entries.length, wordBytes === 8 ? 8 : 2);
    appended = Buffer.concat([
      appended,
      count,
      ...entries.flatMap((entry) => writeEntry(bytes, directory, entry)),
    ]);
    const next = plane === planes.at(-1) ? 0 : bytes.length + appended.length + wordBytes;
    appended = Buffer.concat([appended, numberBytes(directory, next, wordBytes)]);
  }
  const patches = [{ offset: wordBytes, bytes: numberBytes(directory, bytes.length, wordBytes) }];
  return { patches, appended, count: planes.length };
}
