import type { SourceInfo } from '../../core/source.ts';
import { createImage, type Image } from '../../core/texture.ts';
import type { Reader } from '../codec.ts';
import { plainSource } from '../plain-source.ts';
import { brokenFile, unsupportedFile } from '../refusals.ts';
import { LABEL, readHeader, type TgaHeader } from './header.ts';
import { LONGEST_PACKET, readTexels } from './texels.ts';

const ALPHA_GUESSED = {
  code: 'alpha-guessed',
  message:
    'the file has room for alpha but does not declare it; it is read as alpha unless it is 0 everywhere',
};

function checkedHeader(bytes: Uint8Array): TgaHeader {
  const header = readHeader(bytes);
  if (!header) throw brokenFile(LABEL, 'its header is invalid');
  const { width, height, texelBytes, runLength, dataOffset } = header;
  const texels = width * height;
  const least =
    dataOffset + (runLength ? Math.ceil(texels / LONGEST_PACKET) * (1 + texelBytes) : texels * texelBytes);
  if (bytes.length < least) {
    throw brokenFile(
      LABEL,
      `it has ${bytes.length} bytes, and ${width}x${height} texels need at least ${least}`,
    );
  }
  if (header.interleaved) throw unsupportedFile(LABEL, 'has interleaved rows', 'save it again');
  return header;
}

export const tgaReader: Reader = {
  blocking: true,
  recognises: (bytes) => readHeader(bytes) !== undefined,
  async inspect(bytes: Uint8Array): Promise<SourceInfo> {
    const { width, height, alpha } = checkedHeader(bytes);
    return {
      ...plainSource('tga', { format: 'rgba8unorm', width, height }),
      hasAlpha: alpha !== 'none',
      premultiplied: alpha === 'premultiplied',
      warnings: alpha === 'undeclared' ? [{ ...ALPHA_GUESSED }] : [],
    };
  },
  async decode(bytes: Uint8Array, info: SourceInfo): Promise<Image[][]> {
    const image = createImage(info);
    readTexels(bytes, checkedHeader(bytes), new Int32Array(image.data.buffer));
    return [[image]];
  },
};
