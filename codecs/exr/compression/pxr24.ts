// PXR24: differences along a row, with their high bytes first. Floats have lost their lowest byte.

import { blockBytes, planesOfScanlines, type Decompressor } from './block.ts';
import { inflate } from './zip.ts';

const STORED_BYTES = { uint: 4, half: 2, float: 3 };

export const pxr24: Decompressor = (data, block) => {
  const { width, height, channels } = block;
  const stored = inflate(
    data,
    width * height * channels.reduce((sum, { type }) => sum + STORED_BYTES[type], 0),
  );
  const view = new DataView(new ArrayBuffer(blockBytes(block)));
  for (let y = 0, from = 0, to = 0; y < height; y++) {
    for (const { type, bytes } of channels) {
      const kept = STORED_BYTES[type];
      for (let x = 0, value = 0; x < width; x++, to += bytes) {
        let difference = 0;
        for (let byte = 0; byte < kept; byte++)
          difference = (difference << 8) | stored[from + byte * width + x];
        value = (value + (difference << (8 * (bytes - kept)))) | 0;
        if (bytes === 2) view.setUint16(to, value, true);
        else view.setUint32(to, value, true);
      }
      from += kept * width;
    }
  }
  return planesOfScanlines(new Uint8Array(view.buffer), block);
};
