// A cube's faces, cut from one picture as it is read: a strip of six, or a cross.

import { inSlices } from '../../codecs/slices.ts';
import { refuse, TexkilnError } from '../../core/errors.ts';
import { FORMATS } from '../../core/formats.ts';
import type { InputJob } from '../../core/operations/shared-options.ts';
import type { SourceInfo } from '../../core/source.ts';
import { createImage, rowBytes, type Image } from '../../core/texture.ts';

export interface FaceLayout {
  columns: number;
  rows: number;
  /** The cell of each of +X −X +Y −Y +Z −Z, counted row by row. */
  cells: number[];
  /** The face that lies upside down. */
  turned?: number;
}

const IN_ORDER = [0, 1, 2, 3, 4, 5];

const LAYOUTS: FaceLayout[] = [
  { columns: 6, rows: 1, cells: IN_ORDER },
  { columns: 1, rows: 6, cells: IN_ORDER },
  // −X +Z +X −Z from left to right, with +Y above +Z and −Y below it.
  { columns: 4, rows: 3, cells: [6, 4, 1, 9, 5, 7] },
  // The same, with −Z below −Y.
  { columns: 3, rows: 4, cells: [5, 3, 1, 7, 4, 10], turned: 5 },
];

/** OpenEXR's cube has its Z axis the other way, so its faces only meet once the last two change places. */
const OPENEXR_CUBE: FaceLayout = { columns: 1, rows: 6, cells: [0, 1, 2, 3, 5, 4] };

/** Where the faces lie in a file, if the job asks for a cube and the file has the proportions of one. */
export function faceLayoutOf(info: SourceInfo, { cube, orient }: InputJob): FaceLayout | undefined {
  const layouts = info.openExrCube ? [OPENEXR_CUBE, ...LAYOUTS] : LAYOUTS;
  const fits = ({ columns, rows }: FaceLayout): boolean =>
    info.width % columns === 0 && info.height === (info.width / columns) * rows;
  const layout = cube && !info.depth ? layouts.find(fits) : undefined;
  if (layout && orient === 'exif' && info.orientation !== 1)
    refuse('orient=exif cannot turn a strip or a cross before it is cut; turn it in a job of its own first');
  return layout;
}

/** The header of the faces. A level is kept as long as every face of it is whole. */
export function facesHeader(info: SourceInfo, { columns }: FaceLayout): SourceInfo {
  const side = info.width / columns;
  const levelCount = Math.min(info.levelCount, 1 + Math.log2(side & -side));
  const message = `the faces of levels ${levelCount} and up share texels, so those levels are not read; make them again with mips`;
  const warnings =
    levelCount < info.levelCount ? [...info.warnings, { code: 'levels-ignored', message }] : info.warnings;
  return { ...info, width: side, height: side, layers: 6 * info.layers, cube: true, levelCount, warnings };
}

async function cutFace(picture: Image, layout: FaceLayout, face: number, bottomUp: boolean): Promise<Image> {
  const side = picture.width / layout.columns;
  const image = createImage({ format: picture.format, width: side, height: side });
  const { bytes } = FORMATS[picture.format];
  const length = rowBytes(image);
  const fromTop = Math.floor(layout.cells[face] / layout.columns);
  const top = side * (bottomUp ? layout.rows - 1 - fromTop : fromTop);
  const corner = top * rowBytes(picture) + (layout.cells[face] % layout.columns) * length;

  const copyRows = (start: number, end: number): void => {
    for (let y = start; y < end; y++) {
      const row = picture.data.subarray(corner + y * rowBytes(picture)).subarray(0, length);
      if (face !== layout.turned) {
        image.data.set(row, y * length);
        continue;
      }
      for (let from = 0, to = (side - y) * length - bytes; from < length; from += bytes, to -= bytes)
        for (let byte = 0; byte < bytes; byte++) image.data[to + byte] = row[from + byte];
    }
  };
  await inSlices(side, copyRows, side);
  return image;
}

function isFlat({ format, data }: Image): boolean {
  const { bytes } = FORMATS[format];
  return Buffer.compare(data.subarray(bytes), data.subarray(0, -bytes)) === 0;
}

/** Some programs put the arms of a wide cross on another column, where the faces are in another order too. */
async function checkArms(
  picture: Image,
  layout: FaceLayout,
  faces: Image[],
  bottomUp: boolean,
): Promise<void> {
  if (layout.columns !== 4 || !isFlat(faces[2]) || !isFlat(faces[3])) return;
  for (const column of [0, 2, 3]) {
    const arms = { ...layout, cells: [column, 8 + column] };
    if (
      isFlat(await cutFace(picture, arms, 0, bottomUp)) ||
      isFlat(await cutFace(picture, arms, 1, bottomUp))
    )
      continue;
    throw new TexkilnError(
      'bad-request',
      `the cross has its top and bottom faces in column ${column + 1} of 4, and they must be in column 2, at +Z; move them, or give six files`,
    );
  }
}

/** Turns `images[level][layer]` of a file into those of its faces, whose header is given. */
export async function cutFaces(
  images: Image[][],
  layout: FaceLayout,
  header: SourceInfo,
): Promise<Image[][]> {
  const levels = images.slice(0, header.levelCount).map((): Image[] => []);
  for (const [level, faces] of levels.entries()) {
    for (const picture of images[level])
      for (const face of IN_ORDER) faces.push(await cutFace(picture, layout, face, header.bottomUp));
  }
  await checkArms(images[0][0], layout, levels[0], header.bottomUp);
  return levels;
}
