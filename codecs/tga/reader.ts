import type { SourceInfo } from '../../core/source.ts';
import { createImage, type Image } from '../../core/texture.ts';
import type { Reader, ReadOptions } from '../codec.ts';
import { plainSource } from '../plain-source.ts';
import { brokenFile, unsupportedFile } from '../refusals.ts';
import { LABEL, readHeader, type TgaHeader } from './header.ts';
import { holdsMask } from './spare-bits.ts';
import { LONGEST_PACKET, readTexels } from './texels.ts';

const ALPHA_GUESSED = {
  code: 'alpha-guessed',
  message:
    'the file has room for alpha but does not declare it; it is read as alpha unless it is 0 everywhere; give inputAlpha=straight if it is alpha, or in mips alpha=opaque if not',
};
const ALPHA_IGNORED = {
  code: 'alpha-ignored',
  message:
    "the file's spare bits hold a mask that it does not declare as alpha, so it is read as opaque; give inputAlpha=straight to keep the mask as alpha, or in mips alpha=opaque to drop it",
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

async function describeAlpha(
  bytes: Uint8Array,
  header: TgaHeader,
  options: ReadOptions,
): Promise<Partial<SourceInfo>> {
  const { alpha } = header;
  const settled = options.inputAlpha !== undefined || options.alpha === 'opaque';
  if (alpha === 'undeclared') return { hasAlpha: true, warnings: settled ? [] : [{ ...ALPHA_GUESSED }] };
  if (alpha !== 'spare') return { hasAlpha: alpha !== 'none', premultiplied: alpha === 'premultiplied' };
  if (options.alpha === 'opaque' || !(await holdsMask(bytes, header))) return {};
  return settled ? { hasAlpha: true, revisions: ['tga-mask/1'] } : { warnings: [{ ...ALPHA_IGNORED }] };
}

export const tgaReader: Reader = {
  blocking: true,
  recognises: (bytes) => readHeader(bytes) !== undefined,
  async inspect(bytes: Uint8Array, options: ReadOptions): Promise<SourceInfo> {
    const header = checkedHeader(bytes);
    return {
      ...plainSource('tga', { ...header, format: 'rgba8unorm' }),
      ...(header.kind === 'grey' && { grey: true }),
      ...(await describeAlpha(bytes, header, options)),
    };
  },
  async decode(bytes: Uint8Array, info: SourceInfo): Promise<Image[][]> {
    const image = createImage(info);
    const header = checkedHeader(bytes);
    readTexels(
      bytes,
      info.hasAlpha ? header : { ...header, alpha: 'none' },
      new Int32Array(image.data.buffer),
    );
    return [[image]];
  },
};
