import { hasSignature, viewOf } from '../file-bytes.ts';
import { unsupportedFile } from '../refusals.ts';
import type { PictureType } from './picture-type.ts';

export const gif: PictureType = {
  name: 'gif',
  label: 'GIF',
  failOn: 'warning',
  unlimited: false,
  recognises: (bytes) => hasSignature(bytes, 'GIF87a') || hasSignature(bytes, 'GIF89a'),
  readTags: (bytes) => ({
    size: { width: viewOf(bytes).getUint16(6, true), height: viewOf(bytes).getUint16(8, true) },
  }),
  // sharp distrusts a picture over 2048 texels a side, or of a monitor's size, and cuts it to its first frame.
  checkSize({ width, height }, { size }) {
    if (width >= size!.width && height >= size!.height) return;
    throw unsupportedFile(
      'GIF',
      `has a first frame that does not fill its ${size!.width}x${size!.height}`,
      'save it as PNG',
    );
  },
};
