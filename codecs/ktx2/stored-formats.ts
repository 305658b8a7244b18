import { FORMATS, type FormatName } from '../../core/formats.ts';
import { masksNamed } from '../bit-masks.ts';
import { unsupportedFile } from '../refusals.ts';
import { firstChannels, maskedLayout, ownLayout, type TexelLayout } from '../texel-layout.ts';
import { BLOCK_CHANNEL, BLOCK_MODELS, TRANSFER, UASTC_DATA, type Descriptor } from './dfd.ts';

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

/** Packed UNORM formats that WebGPU lacks, and A8_UNORM. */
const PACKED_FORMATS: Partial<Record<number, string>> = {
  1: 'R4G4',
  2: 'R4G4B4A4',
  3: 'B4G4R4A4',
  4: 'R5G6B5',
  5: 'B5G6R5',
  6: 'R5G5B5A1',
  7: 'B5G5R5A1',
  8: 'A1R5G5B5',
  58: 'A2R10G10B10',
  1_000_340_000: 'A4R4G4B4',
  1_000_340_001: 'A4B4G4R4',
  1_000_470_000: 'A1B5G5R5',
  1_000_470_001: 'A8',
};

/** Only data has fewer than three channels. Colour that says so is grey, with alpha or without, as engines draw it. */
function etc1sLayout({ transfer, channels: [first, second] }: Descriptor): TexelLayout {
  const srgb = transfer === TRANSFER.srgb;
  if (!srgb && first === BLOCK_CHANNEL.etc1sRed && second !== BLOCK_CHANNEL.alpha)
    return ownLayout(second === undefined ? 'etc1s-r-unorm' : 'etc1s-rg-unorm');
  return ownLayout(`etc1s-${second === undefined ? 'rgb' : 'rgba'}-unorm${srgb ? '-srgb' : ''}`);
}

function uastcLayout({ transfer, channels: [channel] }: Descriptor): TexelLayout {
  const srgb = transfer === TRANSFER.srgb;
  const data = Object.entries(UASTC_DATA).find(([, id]) => id === channel)?.[0] as FormatName | undefined;
  if (data && !srgb) return ownLayout(data);
  const hasAlpha = channel === BLOCK_CHANNEL.uastcWithAlpha || data === 'uastc-4x4-rrrg-unorm';
  return { ...ownLayout(srgb ? 'uastc-4x4-unorm-srgb' : 'uastc-4x4-unorm'), channels: hasAlpha ? 4 : 3 };
}

/** For a vkFormat of 0, and for UASTC HDR, the descriptor's colour model says what the file holds. */
export function storedFormat(vkFormat: number, descriptor: Descriptor): TexelLayout | undefined {
  const { model } = descriptor;
  if (model === BLOCK_MODELS['uastc-hdr'] && [0, FORMATS['uastc-4x4-float'].vkFormat].includes(vkFormat))
    return ownLayout('uastc-4x4-float');
  if (vkFormat === 0 && model === BLOCK_MODELS.uastc) return uastcLayout(descriptor);
  if (vkFormat === 0) return model === BLOCK_MODELS.etc1s ? etc1sLayout(descriptor) : undefined;
  const own = Object.values(FORMATS).find((format) => format.vkFormat === vkFormat);
  if (own) return ownLayout(own.name);
  const [other, packed] = [OTHER_FORMATS[vkFormat], PACKED_FORMATS[vkFormat]];
  if (packed) return maskedLayout(masksNamed(packed));
  if (!other) return undefined;
  return other[1] < FORMATS[other[0]].channels ? firstChannels(...other) : ownLayout(other[0]);
}

function compressionOf(vkFormat: number, model: number): string | undefined {
  if (model === BLOCK_MODELS.astc)
    return vkFormat < 1_000_288_000 ? 'HDR ASTC in blocks other than 4×4 or 6×6' : 'ASTC in 3D blocks';
  if (model === 164 || model === 165) return 'PVRTC';
  return vkFormat === 0 && model > 167
    ? `a newer codec of Basis Universal (colour model ${model})`
    : undefined;
}

export function refuseFormat(vkFormat: number, { model }: Descriptor): never {
  const compression = compressionOf(vkFormat, model);
  throw compression
    ? unsupportedFile('KTX2', `is compressed with ${compression}`, 'give the image that it was made from')
    : unsupportedFile(
        'KTX2',
        `has vkFormat ${vkFormat}, which WebGPU lacks`,
        'save it with 8, 16 or 32 bits a channel',
      );
}
