import { hasSignature, textAt, viewOf } from '../file-bytes.ts';
import { cicpTags } from './color-tags.ts';
import type { PictureTags, PictureType } from './picture-type.ts';

const MAJOR_BRAND = 8;
/** Keeps the walk short. A grid of tiles has a few hundred boxes at most. */
const MAX_BOXES = 10_000;

/** The contents of the ISO BMFF boxes of one type that lie directly in `parent`. */
function boxes(parent: Uint8Array, type: string): Uint8Array[] {
  const view = viewOf(parent);
  const found: Uint8Array[] = [];
  for (let offset = 0, count = 0; offset + 8 <= parent.length && count < MAX_BOXES; count++) {
    const declared = view.getUint32(offset);
    const size = declared === 1 ? Number(view.getBigUint64(offset + 8)) : declared || parent.length - offset;
    if (hasSignature(parent, type, offset + 4)) {
      found.push(parent.subarray(offset + (declared === 1 ? 16 : 8), offset + size));
    }
    offset += size;
  }
  return found;
}

/** The contents of the first box of a type, after the `skip` bytes of its version and flags. */
function box(parent: Uint8Array, type: string, skip = 0): Uint8Array {
  return boxes(parent, type).at(0)?.subarray(skip) ?? new Uint8Array();
}

function hasBrand(bytes: Uint8Array, brand: string): boolean {
  const length = Math.min(viewOf(bytes).getUint32(0), 256);
  return textAt(bytes.subarray(0, length), MAJOR_BRAND, length).includes(brand);
}

export const avif: PictureType = {
  name: 'avif',
  label: 'AVIF',
  failOn: 'warning',
  unlimited: false,
  recognises: (bytes) =>
    hasSignature(bytes, 'ftyp', 4) && (hasBrand(bytes, 'avif') || hasBrand(bytes, 'avis')),
  readTags(bytes: Uint8Array): PictureTags {
    const meta = box(bytes, 'meta', 4);
    const properties = box(box(meta, 'iprp'), 'ipco');
    const colors = boxes(properties, 'colr');
    // Beside a profile, the code points only say how to decode YCbCr.
    const nclx = colors.every((color) => hasSignature(color, 'nclx')) ? colors.at(0) : undefined;
    const extent = box(properties, 'ispe', 4);
    // libvips goes by the major brand alone, and does not know that of a sequence.
    const rebrand = Array.from(Buffer.from('avif'), (byte, index) => ({ offset: MAJOR_BRAND + index, byte }));
    return {
      size:
        extent.length > 0
          ? { width: viewOf(extent).getUint32(0), height: viewOf(extent).getUint32(4) }
          : undefined,
      ...(nclx && cicpTags(viewOf(nclx).getUint16(4), viewOf(nclx).getUint16(6))),
      premultiplied: boxes(box(meta, 'iref', 4), 'prem').length > 0,
      animated: hasBrand(bytes, 'avis'),
      patches: hasSignature(bytes, 'avif', MAJOR_BRAND) ? undefined : rebrand,
    };
  },
};
