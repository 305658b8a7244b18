import { TexkilnError } from '../core/errors.ts';
import { avif } from './avif/reader.ts';
import { bmpReader } from './bmp/reader.ts';
import type { Reader, ReadOptions } from './codec.ts';
import { cubeReader } from './cube/reader.ts';
import { ddsReaders } from './dds/reader.ts';
import { exrReader } from './exr/reader.ts';
import { describeForeignType } from './foreign-types.ts';
import { ktx2Readers } from './ktx2/reader.ts';
import { pfmReader } from './pfm/reader.ts';
import { gif } from './pictures/gif.ts';
import { jpeg } from './pictures/jpeg.ts';
import { png } from './png/reader.ts';
import { pictureReader } from './pictures/reader.ts';
import { webp } from './pictures/webp.ts';
import { radianceReader } from './radiance/reader.ts';
import { rawReader } from './raw/reader.ts';
import { tgaReader } from './tga/reader.ts';
import { tiff } from './tiff/reader.ts';

const READERS: Record<string, Reader[]> = {
  png: [pictureReader(png)],
  jpeg: [pictureReader(jpeg)],
  webp: [pictureReader(webp)],
  avif: [pictureReader(avif)],
  tiff: [pictureReader(tiff)],
  gif: [pictureReader(gif)],
  bmp: [bmpReader],
  ktx2: ktx2Readers,
  dds: ddsReaders,
  hdr: [radianceReader],
  exr: [exrReader],
  pfm: [pfmReader],
  cube: [cubeReader],
  // Last, since it has no signature.
  tga: [tgaReader],
};

/** The file types that can be read, as `SourceInfo.fileType` names them. */
export const INPUT_TYPES: string[] = [...Object.keys(READERS), 'raw'];

/** The reader of a file, recognised by its bytes unless `options.raw` describes it. */
export function readerFor(bytes: Uint8Array, options?: ReadOptions): Reader {
  if (options?.raw) return rawReader;
  const reader = Object.values(READERS)
    .flat()
    .find((candidate) => candidate.recognises(bytes));
  if (reader) return reader;
  const found = bytes.length === 0 ? 'empty' : (describeForeignType(bytes) ?? 'not an image of a known type');
  throw new TexkilnError(
    bytes.length === 0 ? 'bad-request' : 'unknown-file-type',
    `the input is ${found}; give a file of one of these types: ${Object.keys(READERS).join(', ')}, ` +
      'or describe headerless texels with rawFormat, rawWidth and rawHeight',
  );
}
