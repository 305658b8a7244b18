import { textAt } from './file-bytes.ts';

// Patterns over a file's first bytes, one character a byte. The first match wins.
/* oxlint-disable no-control-regex */
const FOREIGN_TYPES: [pattern: RegExp, description: string][] = [
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer, not the image itself (run `git lfs pull`)'],
  [/^.PNG/s, 'a PNG whose bytes were changed by a transfer as text (with curl, use --data-binary)'],
  [/^\xef\xbf\xbdPNG/, 'a PNG that was re-encoded as UTF-8 text (send it as binary)'],
  [/^(data:|iVBORw0KGgo|\/9j\/)/, 'base64 text (decode it first)'],
  [/^8BPS/, 'a Photoshop document (PSD; export its picture as PNG, TIFF or EXR)'],
  [/^P[1-7]\s+(\d|#|WIDTH)/, 'a Netpbm image (PBM, PGM, PPM or PAM)'],
  [/^qoif/, 'a QOI image'],
  [/^\xabKTX 11/, "a KTX 1 texture (convert it with KTX-Software's `ktx2ktx2`)"],
  [/^sB.\0M\0/s, 'a .basis texture (unpack it with `basisu -unpack`, or make it again with `basisu -ktx2`)'],
  [/^\x13\xab\xa1\x5c/, 'an .astc texture (decode it with `astcenc -dl`)'],
  [/^PVR\x03/, 'a PVR texture (save it as KTX2 or DDS with PVRTexTool)'],
  [
    /^.KTX 20/s,
    'a KTX2 texture whose bytes were changed by a transfer as text (with curl, use --data-binary)',
  ],
  [/^(\xff\n|\0\0\0\fJXL )/, 'a JPEG XL image'],
  [/^\0\0\0\fjP {2}/, 'a JPEG 2000 image'],
  [/^.{4}ftyp(he[iv].|mif1|msf1)/s, 'a HEIC image'],
  [/^.{4}ftyp/s, 'a video'],
  [/^glTF/, 'a glTF model'],
  [/^%PDF/, 'a PDF'],
  [/^PK\x03\x04/, 'a ZIP archive'],
  [/^\x1f\x8b/, 'a gzip archive'],
  [/^(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body)/i, 'an HTML page (did a download fail?)'],
  [/^(\xef\xbb\xbf)?\s*(<[?!].*)?<svg/is, 'an SVG drawing'],
  [/^(\xef\xbb\xbf)?\s*<\?xml/, 'an XML document'],
  [/^\s*\{\s*"/, 'JSON'],
];

/** Names a well-known kind of file that no reader takes, to follow "the input is". */
export function describeForeignType(bytes: Uint8Array): string | undefined {
  const start = textAt(bytes, 0, 1024);
  return FOREIGN_TYPES.find(([pattern]) => pattern.test(start))?.[1];
}
