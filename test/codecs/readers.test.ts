import { expect, test } from 'vitest';
import { readerFor } from '../../codecs/readers.ts';

test.each([
  ['', 'bad-request', 'empty'],
  ['hello', 'unknown-file-type', 'not an image of a known type'],
  ['8BPS', 'unknown-file-type', 'PSD; export its picture as PNG'],
  ['\xabKTX 11\xbb\r\n', 'unknown-file-type', 'a KTX 1 texture.*ktx2ktx2'],
  ['sB\x13\0M\0', 'unknown-file-type', 'a .basis texture.*basisu -unpack'],
  ['<?xml version="1.0"?>\n<svg>', 'unknown-file-type', 'SVG'],
  ['\n<!DOCTYPE html><svg>', 'unknown-file-type', 'HTML'],
  ['version https://git-lfs.github.com/spec/v1', 'unknown-file-type', 'git lfs pull'],
  ['\x89PNG\x1a', 'unknown-file-type', '--data-binary'],
  ['\0\0\0\x10ftypheic\0\0\0\0', 'unknown-file-type', 'HEIC'],
  ['\0\0\0\x01ftyp', 'unknown-file-type', 'a video'],
])('%j is refused as %s: %s', (text, code, phrase) => {
  const refusal = { code, message: expect.stringMatching(`${phrase}.*png, jpeg, webp, avif, tiff`) };
  expect(() => readerFor(Buffer.from(text, 'latin1'))).toThrow(expect.objectContaining(refusal));
});
