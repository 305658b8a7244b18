import { hasSignature } from '../file-bytes.ts';
import type { PictureType } from './picture-type.ts';

export const webp: PictureType = {
  name: 'webp',
  label: 'WebP',
  failOn: 'warning',
  unlimited: false,
  recognises: (bytes) => hasSignature(bytes, 'RIFF') && hasSignature(bytes, 'WEBP', 8),
  readTags: () => ({}),
};
