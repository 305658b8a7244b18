// Whether a failure of sharp's means a damaged file, or a sound one that its decoders do not read.

import type { TexkilnError } from '../../core/errors.ts';
import { brokenFile, unsupportedFile } from '../refusals.ts';

const COMMON_TIFF = 'save it with LZW or Deflate compression';
const COMMON_JPEG = 'save it as a baseline 8-bit JPEG or as a PNG';

/** The first match wins. */
const UNREAD: [complaint: RegExp, what: string, remedy: string][] = [
  [
    /tiff.*(not configured|decoding is not implemented)/i,
    'uses a compression that cannot be read',
    COMMON_TIFF,
  ],
  [/"Predictor".* not supported/, 'uses a predictor that cannot be read', 'save it with no predictor'],
  [
    /tile size out of range/,
    'has tiles far larger than its picture, or not a multiple of 16',
    'save it in strips',
  ],
  [
    /\b0: Invalid (tile|strip) byte count/,
    'is sparse: it leaves out some tiles or strips',
    'save it with all of them',
  ],
  [/JPEG data precision/, 'has samples of more or fewer than 8 bits', COMMON_JPEG],
  [
    /Unsupported (JPEG process|marker type 0x(de|f7))/,
    'is hierarchical, JPEG-LS or of another rare process',
    COMMON_JPEG,
  ],
  [/DNL not supported/, 'gives its height only after its texels', COMMON_JPEG],
  [
    /not (configured|implemented|supported)|Unsupported (feature|color conversion)/i,
    'uses a feature that cannot be read',
    'save it as a PNG',
  ],
];

export function refusalFor(label: string, error: Error): TexkilnError {
  // libheif looks past the end of every file, and libvips logs that first.
  const lines = error.message.replace(/^Input buffer has corrupt header: ?/, '').split('\n');
  const reason = lines.find((line) => !line.includes('bad seek'))?.trim() || 'the decoder gave no reason';
  const [, what, remedy] = UNREAD.find(([complaint]) => complaint.test(reason)) ?? [];
  return what && remedy
    ? unsupportedFile(label, `${what} (${reason})`, remedy, error)
    : brokenFile(label, reason, error);
}
