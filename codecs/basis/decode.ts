// Basis Universal's decoders: ASTC, UASTC and ETC1S. They block, so call them on a worker thread.

import { TexkilnError } from '../../core/errors.ts';
import { FORMATS, isFloat, type FormatName } from '../../core/formats.ts';
import { createImage, type Image } from '../../core/texture.ts';
import type { Etc1sImage } from '../ktx2/basis-lz.ts';
import { writeKtx2 } from '../ktx2/writer.ts';
import { plainSource } from '../plain-source.ts';
import { forgetBasis, loadBasis, type Basis } from './module.ts';

const MAX_WIDTH = 16384;
/** Values of Basis Universal's `transcoder_texture_format`. */
const TARGET = { rgba8: 13, rgba16float: 25 };
/** Without this flag it smooths the edges of large ASTC blocks, which no GPU does. */
const NO_DEBLOCKING = 128;

/** `decode` returns undefined for corrupt data. */
async function decoding<Value>(what: string, decode: (basis: Basis) => Value | undefined): Promise<Value> {
  const basis = await loadBasis();
  let cause: unknown;
  try {
    const value = decode(basis);
    if (value) return value;
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    forgetBasis();
    cause = error;
  }
  throw new TexkilnError('broken-file', `the file's ${what} data is corrupt; copy or export it again`, {
    cause,
  });
}

/** Data of one or two channels is decoded as RGBA8, with its second channel at byte `second`. */
function narrowed(rgba: Image, format: FormatName, second: number): Image {
  const { channels } = FORMATS[format];
  if (channels === 4) return { ...rgba, format };
  const image = createImage({ ...rgba, format });
  for (let from = 0, to = 0; from < rgba.data.length; from += 4) {
    image.data[to++] = rgba.data[from];
    if (channels === 2) image.data[to++] = rgba.data[from + second];
  }
  return image;
}

/** Decodes an image of ASTC or UASTC blocks. */
export async function decodeWithBasis(blocks: Image): Promise<Image> {
  const format = FORMATS[blocks.format];
  if (blocks.width > MAX_WIDTH) {
    throw new TexkilnError(
      'over-limit',
      `width ${blocks.width} is over the ${MAX_WIDTH} that ${format.name} can be decoded at; give the image that it was made from`,
    );
  }
  const [decoded, target] = isFloat(format)
    ? (['rgba16float', TARGET.rgba16float] as const)
    : (['rgba8unorm', TARGET.rgba8] as const);
  // It decodes only whole files, and takes HDR in 4×4 blocks only under UASTC's name.
  const known = format.name === 'astc-4x4-float' ? 'uastc-4x4-float' : format.name;
  const texture = { ...plainSource('ktx2', { ...blocks, format: known }), images: [[blocks]] };
  const { pieces } = await writeKtx2(texture, { metadata: {}, hasAlpha: true });
  const rgba = await decoding(format.name, (basis) => {
    const image = createImage({ ...blocks, format: decoded });
    const file = new basis.KTX2File(Buffer.concat(pieces));
    const done =
      file.startTranscoding() &&
      file.transcodeImageWithFlags(image.data, 0, 0, 0, target, NO_DEBLOCKING, -1, -1);
    file.close();
    file.delete();
    return done ? image : undefined;
  });
  return narrowed(rgba, format.texels, format.name.includes('rrrg') ? 3 : 1);
}

export function decodeEtc1s(coded: Etc1sImage[]): Promise<Image[]> {
  const { endpointCount, endpoints, selectorCount, selectors, tables, video } = coded[0].codebooks;
  return decoding('ETC1S', (basis) => {
    const decoder = new basis.LowLevelETC1SImageTranscoder();
    const images: Image[] = [];
    const decode = ({ format, width, height, level, colorBytes, data }: Etc1sImage): unknown => {
      const rgba = createImage({ format: 'rgba8unorm', width, height });
      const output = [TARGET.rgba8, rgba.data, width * height] as const;
      const size = [Math.ceil(width / 4), Math.ceil(height / 4), width, height, level] as const;
      const slices = [0, colorBytes, colorBytes, data.length - colorBytes] as const;
      const kind = [0, data.length > colorBytes, video] as const;
      const done = decoder.transcodeImage(...output, data, ...size, ...slices, ...kind, 0, 0);
      return done && images.push(narrowed(rgba, FORMATS[format].texels, 3));
    };
    const done =
      decoder.decodePalettes(endpointCount, endpoints, selectorCount, selectors) &&
      decoder.decodeTables(tables) &&
      coded.every(decode);
    decoder.delete();
    return done ? images : undefined;
  });
}
