import { powerCurve, TRANSFERS } from '../../core/color/curve.ts';
import { CHROMATICITIES, isSound, spaceOf } from '../../core/color/space.ts';
import { sameChromaticities } from '../chromaticities.ts';
import { hasSignature, textAt, viewOf } from '../file-bytes.ts';
import { cicpTags, type ColourTags } from './colour-tags.ts';
import type { PictureTags, PictureType } from './picture-type.ts';
import { checkStreams } from './png-streams.ts';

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

/** Encoders write a gamma of 2.2 and Rec. 709's primaries to mean sRGB. */
function gammaTags(gamma: number | undefined, chromaticities = CHROMATICITIES.bt709): ColourTags {
  let transfer: ColourTags['transfer'];
  if (gamma !== undefined && Math.abs(gamma - 1) < 0.01) transfer = 'linear';
  else if (gamma !== undefined) transfer = Math.abs(gamma - 2.2) < 0.05 ? 'srgb' : 'other';
  if (transfer !== 'other' && sameChromaticities(chromaticities, CHROMATICITIES.bt709)) return { transfer };
  const space = spaceOf(chromaticities, gamma === undefined ? TRANSFERS.srgb : powerCurve(gamma));
  const plausible = gamma === undefined || (gamma >= 0.1 && gamma <= 10);
  return plausible && isSound(space) ? { transfer, space } : { transfer: 'other' };
}

/** Follows the specification's precedence: cICP, iCCP, sRGB, then gAMA and cHRM. */
function colourTags(view: DataView, chunks: Map<string, number>): ColourTags {
  const [cicp, gama, chrm] = ['cICP', 'gAMA', 'cHRM'].map((type) => chunks.get(type));
  if (cicp !== undefined) return cicpTags(view.getUint8(cicp), view.getUint8(cicp + 1));
  if (chunks.has('iCCP')) return {};
  if (chunks.has('sRGB')) return { transfer: 'srgb' };
  const numberAt = (offset: number): number => view.getUint32(offset) / 100_000;
  return gammaTags(
    gama === undefined ? undefined : 1 / numberAt(gama),
    // The chunk gives white first.
    chrm === undefined ? undefined : [2, 3, 4, 5, 6, 7, 0, 1].map((index) => numberAt(chrm + 4 * index)),
  );
}

/** Chunks that cannot carry a profile, an orientation, transparency or frames. */
const PLAIN_CHUNKS = new Set(['IHDR', 'sRGB', 'gAMA', 'cHRM', 'pHYs', 'bKGD', 'tIME']);

/** For the large 8-bit files that can also be decoded without sharp. */
function plainMetadata(view: DataView, chunks: Map<string, number>): PictureTags['metadata'] {
  if (chunks.get('IHDR') !== 16 || [...chunks.keys()].some((type) => !PLAIN_CHUNKS.has(type)))
    return undefined;
  const [width, height] = [view.getUint32(16), view.getUint32(20)];
  const channels = ({ 2: 3, 6: 4 } as const)[view.getUint8(25)];
  if (!channels || view.getUint8(24) !== 8 || width * height < 1 << 20) return undefined;
  return { width, height, channels, depth: 'uchar', space: 'srgb' } as PictureTags['metadata'];
}

export const png: PictureType = {
  name: 'png',
  label: 'PNG',
  failOn: 'warning',
  unlimited: false,
  recognises: (bytes) => hasSignature(bytes, SIGNATURE),
  checkStreams,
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
      ...colourTags(view, chunks),
      metadata: plainMetadata(view, chunks),
      animated: animation !== undefined && view.getUint32(animation) > 1,
    };
  },
};
