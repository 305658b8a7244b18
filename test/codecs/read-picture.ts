import { readerFor } from '../../codecs/readers.ts';
import { FORMATS } from '../../core/formats.ts';
import { checkTextureLimits, DEFAULT_LIMITS as limits } from '../../core/limits.ts';

/** Reads a file as the engine does. `values` are codes, float16 bits or float32 values. */
export async function readPicture(bytes: Uint8Array) {
  const reader = readerFor(bytes);
  const info = await reader.inspect(bytes, { limits });
  checkTextureLimits(limits, info);
  const [[image]] = await reader.decode(bytes, info, { limits });
  const values = () => {
    const { buffer } = image.data.slice();
    const [bits] = FORMATS[image.format].bits;
    return [...(bits === 32 ? new Float32Array(buffer) : bits === 16 ? new Uint16Array(buffer) : image.data)];
  };
  return { info, image, values, warnings: info.warnings.map((warning) => warning.code) };
}
