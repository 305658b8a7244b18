// The chunk that tells a PNG's readers what its codes mean.

import { crc32 } from 'node:zlib';
import { deflateSync } from '../zlib.ts';
import type { ColorSpace } from '../../core/color/space.ts';
import { isSrgb } from '../../core/icc/profile.ts';
import { writeProfile } from '../../core/icc/writer.ts';
import { inSlices } from '../slices.ts';

/** The signature and the IHDR chunk. */
const HEADER_BYTES = 33;
const RELATIVE_COLORIMETRIC = 1;

export function pngChunk(type: string, ...data: Uint8Array[]): Buffer {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), ...data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(bytes.length - 12);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/** The file with an sRGB or iCCP chunk after its header. A grey picture needs a grey profile. */
export async function withColorChunk(
  file: Uint8Array,
  space: ColorSpace,
  grey: boolean,
): Promise<Uint8Array> {
  const tag = isSrgb(space)
    ? pngChunk('sRGB', Uint8Array.of(RELATIVE_COLORIMETRIC))
    : pngChunk('iCCP', Buffer.from('ICC profile\0\0'), deflateSync(writeProfile(space, grey)));
  const tagged = new Uint8Array(file.length + tag.length);
  tagged.set(file.subarray(0, HEADER_BYTES));
  tagged.set(tag, HEADER_BYTES);
  const [rest, start] = [file.subarray(HEADER_BYTES), HEADER_BYTES + tag.length];
  await inSlices(rest.length, (from, to) => tagged.set(rest.subarray(from, to), start + from));
  return tagged;
}
