import { FORMATS } from '../../core/formats.ts';
import type { SourceInfo } from '../../core/source.ts';
import { createImage, levelSize, type Image, type Size } from '../../core/texture.ts';
import type { Reader, ReadOptions } from '../codec.ts';
import { hasSignature } from '../file-bytes.ts';
import { plainSource } from '../plain-source.ts';
import { brokenFile, unlessRefused, withinFile } from '../refusals.ts';
import { imageCopier, isOwn, type TexelLayout } from '../texel-layout.ts';
import {
  DX10_BYTES,
  FORMAT_FLAGS,
  isDx10,
  LABEL,
  LEGACY_BYTES,
  readHeader,
  SIGNATURE,
  type Header,
} from './header.ts';
import { describeTexels, texelLayoutOf } from './meaning.ts';
import { cutSurfaces, findSurfaces, type Surfaces } from './surfaces.ts';

/** 256 RGBA8 colours, after the header. */
const PALETTE_BYTES = 1024;

interface DdsFile extends Surfaces {
  header: Header;
  texel: TexelLayout;
  palette?: Uint8Array;
  data: Uint8Array;
}

type ImageReader = (stored: Uint8Array, size: Size) => Image;

/** A texel is an index, and with 16 bits an alpha too. Writers that leave the palette's own alpha at 0 mean none. */
function paletteLayout({ bitCount }: Header, palette: Uint8Array): TexelLayout {
  if (bitCount !== 8 && bitCount !== 16)
    throw brokenFile(LABEL, `it has a palette and ${bitCount} bits a texel`);
  const hasAlpha = bitCount === 16 || palette.some((byte, at) => at % 4 === 3 && byte !== 0);
  return {
    format: FORMATS.rgba8unorm,
    channels: hasAlpha ? 4 : 3,
    bytes: bitCount / 8,
    name: bitCount === 8 ? 'P8' : 'A8P8',
  };
}

function paletteReader({ bytes, channels }: TexelLayout, palette: Uint8Array): ImageReader {
  const colors = new Int32Array(new Uint8Array(palette).buffer).map((color) =>
    channels === 4 ? color : color | (255 << 24),
  );
  return (stored, { width, height }) => {
    const image = createImage({ format: 'rgba8unorm', width, height });
    const texels = new Int32Array(image.data.buffer);
    for (let row = 0, to = 0; row < height; row++) {
      for (let x = 0, at = (row * stored.length) / height; x < width; x++, at += bytes)
        texels[to++] =
          bytes === 1 ? colors[stored[at]] : (colors[stored[at]] & 0xff_ffff) | (stored[at + 1] << 24);
    }
    return image;
  };
}

function open(bytes: Uint8Array): DdsFile {
  if (bytes.length < LEGACY_BYTES) throw brokenFile(LABEL, 'its header reaches past its end');
  const header = withinFile(LABEL, () => readHeader(bytes));
  const start = isDx10(header) ? DX10_BYTES : LEGACY_BYTES;
  const hasPalette =
    (header.formatFlags & (FORMAT_FLAGS.palette | FORMAT_FLAGS.fourCC)) === FORMAT_FLAGS.palette;
  const palette = hasPalette ? bytes.subarray(start, start + PALETTE_BYTES) : undefined;
  const texel = palette ? paletteLayout(header, palette) : texelLayoutOf(header);
  const data = bytes.subarray(start + (palette ? PALETTE_BYTES : 0));
  return { header, texel, palette, data, ...findSurfaces(header, texel, data.length) };
}

async function inspect(bytes: Uint8Array, options: ReadOptions): Promise<SourceInfo> {
  const { header, texel, shape, layerBytes } = open(bytes);
  return {
    ...plainSource('dds', { ...shape, format: texel.format.texels }),
    ...shape,
    ...describeTexels(header, texel, options),
    levelBytes: layerBytes.map((length) => length * shape.layers),
  };
}

function imagesOf(file: DdsFile, read: ImageReader): Image[][] {
  return cutSurfaces(file, file.data).map((layers, level) =>
    layers.map((stored) => read(stored, levelSize(file.shape, level))),
  );
}

function isUsable({ texel, padded }: DdsFile): boolean {
  return isOwn(texel) && !padded;
}

/** Files whose texels or blocks can be used where they lie. */
const viewingReader: Reader = {
  blocking: false,
  recognises: (bytes) => hasSignature(bytes, SIGNATURE) && unlessRefused(() => isUsable(open(bytes))),
  inspect,
  async decode(bytes: Uint8Array): Promise<Image[][]> {
    const file = open(bytes);
    return imagesOf(file, (data, size) => ({ format: file.texel.format.name, ...size, data }));
  },
};

const copyingReader: Reader = {
  blocking: true,
  recognises: (bytes) => hasSignature(bytes, SIGNATURE),
  inspect,
  async decode(bytes: Uint8Array): Promise<Image[][]> {
    const file = open(bytes);
    return imagesOf(file, file.palette ? paletteReader(file.texel, file.palette) : imageCopier(file.texel));
  },
};

/** The first that recognises a file reads it. */
export const ddsReaders: Reader[] = [viewingReader, copyingReader];
