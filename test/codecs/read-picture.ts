import type { ReadOptions } from '../../codecs/codec.ts';
import { readerFor } from '../../codecs/readers.ts';
import { FORMATS } from '../../core/formats.ts';
import { checkTextureLimits, DEFAULT_LIMITS } from '../../core/limits.ts';
import { decodeImages } from '../../engine/kernels/decode/decode.ts';

/** What a file's reader gives: its blocks, if it has them. */
export async function readStored(bytes: Uint8Array, given: Partial<ReadOptions> = {}) {
  const options = { limits: DEFAULT_LIMITS, ...given };
  const reader = readerFor(bytes, options);
  const info = await reader.inspect(bytes, options);
  checkTextureLimits(options.limits, info);
  return { info, stored: await reader.decode(bytes, info, options) };
}

/** Reads a file as the engine does. `values` are the first image's codes, float16 bits or float32 values. */
export async function readPicture(bytes: Uint8Array, given: Partial<ReadOptions> = {}) {
  const { info, stored } = await readStored(bytes, given);
  const images = await decodeImages(stored);
  const [[image]] = images;
  const values = () => {
    const { buffer } = image.data.slice();
    const { bits, encoding } = FORMATS[image.format];
    if (bits[0] === 32)
      return [...(encoding === 'float' ? new Float32Array(buffer) : new Uint32Array(buffer))];
    return [...(bits[0] === 16 ? new Uint16Array(buffer) : image.data)];
  };
  return { info, images, image, values, warnings: info.warnings.map((warning) => warning.code) };
}
