import { hasSignature, viewOf } from '../file-bytes.ts';
import type { PictureTags, PictureType } from './picture-type.ts';

const FILL = 0xff;
const JFIF = 0xe0;
const BASELINE_FRAME = 0xc0;
const START_OF_SCAN = 0xda;
/** A baseline scan covers coefficients 0 to 63 at full precision, whatever its header says. */
const BASELINE_SCAN = [0, 63, 0];
/** Segments and stray bytes to step over. The bound keeps the walk short. */
const MAX_STEPS = 10_000;

/** Mends three harmless slips of cameras and editors, which libjpeg warns about as it does about damage. */
function headerRepairs(bytes: Uint8Array): PictureTags['patches'] {
  const view = viewOf(bytes);
  const repairs = [];
  let baseline = false;
  for (let offset = 2, step = 0; step < MAX_STEPS; step++) {
    const marker = view.getUint8(offset + 1);
    if (bytes[offset] !== FILL || marker === FILL) {
      repairs.push({ offset: offset++, byte: FILL });
      continue;
    }
    // The major version.
    if (marker === JFIF && hasSignature(bytes, 'JFIF\0', offset + 4))
      repairs.push({ offset: offset + 9, byte: 1 });
    baseline ||= marker === BASELINE_FRAME;
    offset += 2 + view.getUint16(offset + 2);
    if (marker !== START_OF_SCAN) continue;
    if (baseline) repairs.push(...BASELINE_SCAN.map((byte, index) => ({ offset: offset - 3 + index, byte })));
    break;
  }
  return repairs
    .filter(({ offset, byte }) => bytes[offset] !== byte)
    .map(({ offset, byte }) => ({ offset, bytes: [byte] }));
}

export const jpeg: PictureType = {
  name: 'jpeg',
  label: 'JPEG',
  // libjpeg fills in damaged blocks and only warns.
  failOn: 'warning',
  unlimited: false,
  recognises: (bytes) => hasSignature(bytes, '\xff\xd8\xff'),
  readTags: (bytes) => ({ patches: headerRepairs(bytes) }),
};
