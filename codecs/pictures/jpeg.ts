import { hasSignature } from '../file-bytes.ts';
import type { PictureType } from './picture-type.ts';

export const jpeg: PictureType = {
  name: 'jpeg',
  label: 'JPEG',
  // libjpeg fills in damaged blocks and only warns.
  failOn: 'warning',
  unlimited: false,
  recognises: (bytes) => hasSignature(bytes, '\xff\xd8\xff'),
  readTags: () => ({}),
};
