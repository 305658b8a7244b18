// Portable float maps: a line each for the kind, the size and a scale, then 32-bit floats from the bottom row up.

import type { SourceInfo } from '../../core/source.ts';
import { createImage, type Image, type Size } from '../../core/texture.ts';
import type { Reader } from '../codec.ts';
import { textAt, viewOf } from '../file-bytes.ts';
import { plainSource } from '../plain-source.ts';
import { brokenFile } from '../refusals.ts';

const LABEL = 'PFM';
const CHANNELS: Record<string, number> = { Pf: 1, PF: 3, PF4: 4 };
const GAP = String.raw`(?:\s|#.*\n)+`;
const HEADER = new RegExp(String.raw`^(Pf|PF4?)${GAP}(\d+)${GAP}(\d+)${GAP}([-+.\deE]+)\s`);
const MAX_HEADER_BYTES = 1024;
const FLOAT_ONE = 0x3f80_0000;

interface PfmHeader extends Size {
  channels: number;
  /** Negative if the floats are little-endian. */
  scale: number;
  dataOffset: number;
}

function readHeader(bytes: Uint8Array): PfmHeader {
  const [text = '', kind = '', ...numbers] = HEADER.exec(textAt(bytes, 0, MAX_HEADER_BYTES)) ?? [];
  const [width, height, scale] = numbers.map(Number);
  if (!width || !height || !scale) throw brokenFile(LABEL, 'its header gives no size or no scale');
  const channels = CHANNELS[kind];
  const needed = 4 * channels * width * height;
  const held = bytes.length - text.length;
  if (held < needed)
    throw brokenFile(LABEL, `${width}x${height} texels need ${needed} bytes, and it has ${held}`);
  // One space ends the header, since a float may begin with another. More are skipped only if the file's length says so.
  const surplus = held - needed < 8 ? textAt(bytes, text.length, held - needed) : '';
  return {
    width,
    height,
    channels,
    scale,
    dataOffset: text.length + (/^[ \t\r]*\n$/.test(surplus) && !text.endsWith('\n') ? surplus.length : 0),
  };
}

export const pfmReader: Reader = {
  blocking: true,
  recognises: (bytes) => /^(Pf|PF4?)\s+[\d#]/.test(textAt(bytes, 0, 16)),
  async inspect(bytes: Uint8Array): Promise<SourceInfo> {
    const { channels, scale, ...size } = readHeader(bytes);
    const message = `the file has a scale of ${Math.abs(scale)}; its stored values are used as they are`;
    return {
      ...plainSource('pfm', { ...size, format: channels === 1 ? 'r32float' : 'rgba32float' }),
      hasAlpha: channels === 4,
      warnings: Math.abs(scale) === 1 ? [] : [{ code: 'exposure-ignored', message }],
    };
  },
  async decode(bytes: Uint8Array, info: SourceInfo): Promise<Image[][]> {
    const { width, height, channels, scale, dataOffset } = readHeader(bytes);
    const image = createImage(info);
    const [view, words] = [viewOf(bytes), new Uint32Array(image.data.buffer)];
    for (let row = height - 1, to = 0; row >= 0; row--) {
      for (let x = 0, at = dataOffset + 4 * channels * width * row; x < width; x++) {
        for (let channel = 0; channel < channels; channel++, at += 4)
          words[to++] = view.getUint32(at, scale < 0);
        if (channels === 3) words[to++] = FLOAT_ONE;
      }
    }
    return [[image]];
  },
};
