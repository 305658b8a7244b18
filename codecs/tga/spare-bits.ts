import { inSlices } from '../slices.ts';
import type { TgaHeader } from './header.ts';
import { LONGEST_PACKET } from './texels.ts';

/** Whether the colours' spare bits hold a mask: they are not all clear, and not all set. Damage is left for decoding. */
export async function holdsMask(bytes: Uint8Array, header: TgaHeader): Promise<boolean> {
  const { kind, width, height, palette, colorBytes } = header;
  const spare = kind !== 'grey' && colorBytes === 2 ? 0x80 : 0xff;
  const [start, count] =
    kind === 'palette' ? [palette.offset, palette.count] : [header.dataOffset, width * height];
  const runLength = header.runLength && kind !== 'palette';
  let [anySet, allSet, at, texel] = [0, spare, start, 0];
  const varies = (): boolean => anySet !== 0 && allSet !== spare;
  await inSlices(count, (_, end) => {
    while (texel < end && !varies()) {
      const code = runLength ? bytes[at++] : 0;
      const texels = Math.min((code & 127) + 1, count - texel);
      const packetEnd = at + (code >= LONGEST_PACKET ? 1 : texels) * colorBytes;
      for (; at < packetEnd; at += colorBytes) {
        anySet |= bytes[at + colorBytes - 1] & spare;
        allSet &= bytes[at + colorBytes - 1];
      }
      texel += texels;
    }
  });
  return varies();
}
