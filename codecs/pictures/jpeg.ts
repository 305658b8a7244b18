import { SPACES } from '../../core/color/space.ts';
import type { ReadOptions } from '../codec.ts';
import { hasSignature, viewOf } from '../file-bytes.ts';
import { spaceOnRequest } from '../on-request.ts';
import { saysAdobeRgb } from './exif.ts';
import type { PictureTags, PictureType } from './picture-type.ts';

const FILL = 0xff;
const JFIF = 0xe0;
const EXIF = 0xe1;
const PROFILE = 0xe2;
const JFIF_VERSION = 1;
const BASELINE_FRAME = 0xc0;
const START_OF_SCAN = 0xda;
/** A baseline scan covers coefficients 0 to 63 at full precision, whatever its header says. */
const BASELINE_SCAN = [0, 63, 0];
/** Segments and stray bytes to step over. The bound keeps the walk short. */
const MAX_STEPS = 10_000;

interface Segment {
  marker: number;
  /** Where its data starts in the file. */
  offset: number;
  data: Uint8Array;
}

/** The segments up to the first scan, and where stray bytes lie between them. */
function readHeader(bytes: Uint8Array): { segments: Segment[]; strays: number[] } {
  const view = viewOf(bytes);
  const segments: Segment[] = [];
  const strays: number[] = [];
  for (let offset = 2, step = 0; step < MAX_STEPS; step++) {
    const marker = view.getUint8(offset + 1);
    if (bytes[offset] !== FILL || marker === FILL) {
      strays.push(offset++);
      continue;
    }
    const end = offset + 2 + view.getUint16(offset + 2);
    segments.push({ marker, offset: offset + 4, data: bytes.subarray(offset + 4, end) });
    if (marker === START_OF_SCAN) break;
    offset = end;
  }
  return { segments, strays };
}

function readTags(bytes: Uint8Array, options: ReadOptions): PictureTags {
  const { segments, strays } = readHeader(bytes);
  const find = (wanted: number, signature = ''): Segment | undefined =>
    segments.find(({ marker, data }) => marker === wanted && hasSignature(data, signature));
  // libjpeg warns about these harmless slips of cameras and editors as it does about damage.
  const repairs = strays.map((offset) => ({ offset, bytes: [FILL] }));
  const [jfif, scan] = [find(JFIF, 'JFIF\0'), find(START_OF_SCAN)];
  if (jfif && jfif.data.length > 5) repairs.push({ offset: jfif.offset + 5, bytes: [JFIF_VERSION] });
  if (scan && scan.data.length > 3 && find(BASELINE_FRAME))
    repairs.push({ offset: scan.offset + scan.data.length - 3, bytes: BASELINE_SCAN });
  const patches = repairs.filter((repair) =>
    repair.bytes.some((byte, index) => bytes[repair.offset + index] !== byte),
  );

  const exif = find(PROFILE, 'ICC_PROFILE\0') ? undefined : find(EXIF, 'Exif\0');
  if (!exif || !saysAdobeRgb(exif.data.subarray(6))) return { patches };
  return {
    patches,
    ...spaceOnRequest(SPACES['adobe-rgb'], 'has Exif data that says Adobe RGB', 'jpeg-exif-space/1', options),
  };
}

export const jpeg: PictureType = {
  name: 'jpeg',
  label: 'JPEG',
  // libjpeg fills in damaged blocks and only warns.
  failOn: 'warning',
  unlimited: false,
  recognises: (bytes) => hasSignature(bytes, '\xff\xd8\xff'),
  readTags,
};
