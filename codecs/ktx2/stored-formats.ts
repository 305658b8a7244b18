import { FORMATS, type Format, type FormatName } from '../../core/formats.ts';
import { unsupportedFile } from '../refusals.ts';

/** A file's texel is the first `channels` channels of `format`. */
export interface StoredFormat {
  format: Format;
  channels: number;
  bytes: number;
}

/** Vulkan formats that WebGPU lacks or names otherwise, with the number of channels that they store. */
const OTHER_FORMATS: Partial<Record<number, [FormatName, number]>> = {
  15: ['rgba8unorm-srgb', 1],
  22: ['rgba8unorm-srgb', 2],
  23: ['rgba8unorm', 3],
  24: ['rgba8snorm', 3],
  27: ['rgba8uint', 3],
  28: ['rgba8sint', 3],
  29: ['rgba8unorm-srgb', 3],
  30: ['bgra8unorm', 3],
  36: ['bgra8unorm-srgb', 3],
  // A8B8G8R8_*_PACK32 have the bytes of R8G8B8A8_*.
  51: ['rgba8unorm', 4],
  52: ['rgba8snorm', 4],
  55: ['rgba8uint', 4],
  56: ['rgba8sint', 4],
  57: ['rgba8unorm-srgb', 4],
  84: ['rgba16unorm', 3],
  85: ['rgba16snorm', 3],
  88: ['rgba16uint', 3],
  89: ['rgba16sint', 3],
  90: ['rgba16float', 3],
  104: ['rgba32uint', 3],
  105: ['rgba32sint', 3],
  106: ['rgba32float', 3],
  // D16_UNORM and D32_SFLOAT.
  124: ['r16unorm', 1],
  126: ['r32float', 1],
};

/** Colour models of the data format descriptor, from the first value of each range. */
const COMPRESSED_MODELS: [first: number, name: string][] = [
  [166, 'Basis Universal (UASTC)'],
  [164, 'PVRTC'],
  [163, 'Basis Universal (ETC1S)'],
  [162, 'ASTC'],
  [160, 'ETC'],
  [128, 'BCn'],
];

export function storedFormat(vkFormat: number): StoredFormat | undefined {
  const own = Object.values(FORMATS).find((format) => !format.codec && format.vkFormat === vkFormat);
  if (own) return { format: own, channels: own.channels, bytes: own.bytes };
  const other = OTHER_FORMATS[vkFormat];
  if (!other) return undefined;
  const [format, channels] = [FORMATS[other[0]], other[1]];
  return { format, channels, bytes: (format.bytes / format.channels) * channels };
}

export function refuseFormat(vkFormat: number, colorModel: number): never {
  const compression = COMPRESSED_MODELS.find(([first]) => colorModel >= first)?.[1];
  throw compression
    ? unsupportedFile(
        'KTX2',
        `is block-compressed with ${compression}`,
        'give the image that it was made from',
      )
    : unsupportedFile(
        'KTX2',
        `has vkFormat ${vkFormat}, which WebGPU lacks`,
        'save it with 8, 16 or 32 bits a channel',
      );
}

/** The bits of 1 in a channel of a format with equal channels. */
function one({ encoding, bits: [bits] }: Format): number {
  if (encoding === 'float') return bits === 16 ? 0x3c00 : 0x3f80_0000;
  if (encoding === 'uint' || encoding === 'sint') return 1;
  return 2 ** (encoding === 'snorm' ? bits - 1 : bits) - 1;
}

/** A copy in `stored.format`. Missing channels are what a GPU samples: 0 for colour and 1 for alpha. */
export function expandTexels(texels: Uint8Array, { format, bytes }: StoredFormat): Uint8Array {
  if (bytes === format.bytes) return new Uint8Array(texels);
  const blank = Buffer.alloc(format.bytes);
  blank.writeUIntLE(one(format), format.offsets[3] / 8, format.bits[3] / 8);
  const expanded = new Uint8Array((texels.length / bytes) * format.bytes);
  Buffer.from(expanded.buffer).fill(blank);
  for (let from = 0, to = 0; from < texels.length; from += bytes, to += format.bytes) {
    for (let byte = 0; byte < bytes; byte++) expanded[to + byte] = texels[from + byte];
  }
  return expanded;
}
