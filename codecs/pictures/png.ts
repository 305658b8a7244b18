import { hasSignature, textAt, viewOf } from '../file-bytes.ts';
import { cicpTransfer, type PictureTags, type PictureType } from './picture-type.ts';

const SIGNATURE = '\x89PNG\r\n\x1a\n';
/** Real files have a few dozen chunks before their texels. The bound keeps the walk short. */
const MAX_LEADING_CHUNKS = 10_000;

/** Where the data of each chunk before the first IDAT starts. */
function leadingChunks(bytes: Uint8Array): Map<string, number> {
  const view = viewOf(bytes);
  const chunks = new Map<string, number>();
  let offset = SIGNATURE.length;
  for (let count = 0; count < MAX_LEADING_CHUNKS && offset + 8 <= bytes.length; count++) {
    const type = textAt(bytes, offset + 4, 4);
    if (type === 'IDAT') break;
    chunks.set(type, offset + 8);
    offset += 12 + view.getUint32(offset);
  }
  return chunks;
}

/** Follows the specification's precedence: cICP, iCCP, sRGB, gAMA. */
function taggedTransfer(view: DataView, chunks: Map<string, number>): PictureTags['transfer'] {
  const cicp = chunks.get('cICP');
  if (cicp !== undefined) return cicpTransfer(view.getUint8(cicp + 1));
  if (chunks.has('iCCP')) return undefined;
  if (chunks.has('sRGB')) return 'srgb';
  const gama = chunks.get('gAMA');
  if (gama === undefined) return undefined;
  const gamma = 100_000 / view.getUint32(gama);
  if (Math.abs(gamma - 1) < 0.01) return 'linear';
  return Math.abs(gamma - 2.2) < 0.05 ? 'srgb' : 'other';
}

export const png: PictureType = {
  name: 'png',
  label: 'PNG',
  failOn: 'warning',
  unlimited: false,
  recognises: (bytes) => hasSignature(bytes, SIGNATURE),
  readTags(bytes: Uint8Array): PictureTags {
    const view = viewOf(bytes);
    const chunks = leadingChunks(bytes);
    const header = chunks.get('IHDR');
    const animation = chunks.get('acTL');
    return {
      size:
        header === undefined
          ? undefined
          : { width: view.getUint32(header), height: view.getUint32(header + 4) },
      transfer: taggedTransfer(view, chunks),
      animated: animation !== undefined && view.getUint32(animation) > 1,
    };
  },
};
