import { hasSignature, viewOf } from '../file-bytes.ts';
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
};
