// Each format as the search sees it. The halves of a BC3 or BC5 block are parts, and any other block is one part.

import { highestCode, isSigned, type Format } from '../../../core/formats.ts';
import type { RdoCodec } from '../../../core/steps/blocks.ts';
import { astcDecoder, astcLoneChannel, astcModes } from '../decode/astc.ts';
import { bc6hDecoder } from '../decode/bc6h.ts';
import { bc7Decoder } from '../decode/bc7.ts';
import type { BlockDecoder } from '../decode/block.ts';
import { rampDecoder } from '../decode/rgtc.ts';
import { colorDecoder } from '../decode/s3tc.ts';
import { uastcDecoder, uastcModeAt, uastcVariant } from '../decode/uastc.ts';
import { astcLayout } from './astc-layout.ts';
import { codeOfHalf } from './codes.ts';
import type { Decode, IndexLayout } from './index-layout.ts';
import { texelLayout } from './texel-layout.ts';

export interface Part {
  /** In the block. */
  offset: number;
  bytes: number;
  /** It holds the channels from the first to before the second. The others decode as 0. */
  channels: [first: number, end: number];
  decode: Decode;
  /** A block of several subsets has none, nor has one that only holds a colour. */
  layoutAt(file: DataView, at: number): IndexLayout | undefined;
}

function rgbaCodes(decode: BlockDecoder, area = 16, alphaMask = 255): Decode {
  const texels = new Int32Array(area);
  return (file, at, codes) => {
    decode(file, at, texels);
    for (let texel = 0; texel < area; texel++) {
      codes[4 * texel] = texels[texel] & 255;
      codes[4 * texel + 1] = (texels[texel] >> 8) & 255;
      codes[4 * texel + 2] = (texels[texel] >> 16) & 255;
      codes[4 * texel + 3] = (texels[texel] >> 24) & alphaMask;
    }
  };
}

function colorPart(offset: number, hasAlpha: boolean): Part {
  const layout = texelLayout({ bytes: 8, firstBit: 32, planes: [2], anchored: false });
  // WebGPU and Direct3D have no BC1 without alpha, so its black is always taken as clear.
  const decode = hasAlpha ? rgbaCodes(colorDecoder(0)) : rgbaCodes(colorDecoder(), 16, 0);
  return { offset, bytes: 8, channels: [0, hasAlpha ? 4 : 3], decode, layoutAt: () => layout };
}

function rampPart(offset: number, channel: number, texels: Format): Part {
  const layout = texelLayout({ bytes: 8, firstBit: 16, planes: [3], anchored: false });
  const [decodeRamp, values] = [rampDecoder(isSigned(texels), highestCode(texels)), new Int32Array(16)];
  const decode: Decode = (file, at, codes) => {
    decodeRamp(file, at, values);
    codes.fill(0);
    for (let texel = 0; texel < 16; texel++) codes[4 * texel + channel] = values[texel];
  };
  return { offset, bytes: 8, channels: [channel, channel + 1], decode, layoutAt: () => layout };
}

function bc6hPart(format: Format): Part {
  const layout = texelLayout({ bytes: 16, firstBit: 65, planes: [4], anchored: true });
  const [decodeHalves, words] = [bc6hDecoder(format), new Int32Array(32)];
  const halves = new Uint16Array(words.buffer);
  const decode: Decode = (file, at, codes) => {
    decodeHalves(file, at, words);
    for (let code = 0; code < 64; code++) codes[code] = code % 4 === 3 ? 0 : codeOfHalf(halves[code]);
  };
  const layoutAt: Part['layoutAt'] = (file, at) => (file.getUint8(at) % 4 === 3 ? layout : undefined);
  return { offset: 0, bytes: 16, channels: [0, 3], decode, layoutAt };
}

/** A part that is a whole block of RGBA. Blocks with the same key have one layout, which is made from the first. */
function rgbaPart(
  decode: Decode,
  keyAt: (file: DataView, at: number) => number,
  make: Part['layoutAt'],
): Part {
  const layouts = new Map<number, IndexLayout | undefined>();
  const layoutAt: Part['layoutAt'] = (file, at) => {
    const key = keyAt(file, at);
    if (!layouts.has(key)) layouts.set(key, make(file, at));
    return layouts.get(key);
  };
  return { offset: 0, bytes: 16, channels: [0, 4], decode, layoutAt };
}

/** The first byte has the mode. In modes 4 and 5 it also has the rotation, and in mode 4 which plane is alpha's. */
function bc7Layout(head: number): IndexLayout | undefined {
  const shape = { bytes: 16, anchored: true };
  if (head % 32 === 16) {
    const loneChannel = ((head >> 5) + 3) & 3;
    return texelLayout({ ...shape, firstBit: 50, planes: [2, 3], loneChannel, lonePlane: 1 - (head >> 7) });
  }
  if (head % 64 === 32)
    return texelLayout({ ...shape, firstBit: 66, planes: [2, 2], loneChannel: ((head >> 6) + 3) & 3 });
  return head % 128 === 64 ? texelLayout({ ...shape, firstBit: 65, planes: [4] }) : undefined;
}

function bc7Part(): Part {
  const keyAt = (file: DataView, at: number): number => (file.getUint8(at) === 192 ? 64 : file.getUint8(at));
  return rgbaPart(rgbaCodes(bc7Decoder()), keyAt, (file, at) => bc7Layout(file.getUint8(at)));
}

function uastcPart(): Part {
  const keyAt = (file: DataView, at: number): number => {
    const mode = uastcModeAt(file, at);
    return mode ? 32 * mode.number + uastcVariant(file, at, mode) : -1;
  };
  return rgbaPart(rgbaCodes(uastcDecoder()), keyAt, (file, at) => {
    const mode = uastcModeAt(file, at);
    if (mode?.subsets !== 1) return undefined;
    return texelLayout({
      bytes: 16,
      firstBit: 128 - mode.spareBits - mode.weightBits,
      planes: Array<number>(mode.planes).fill(mode.indexBits),
      interleaved: true,
      loneChannel: mode.planes > 1 ? uastcVariant(file, at, mode) : -1,
      anchored: true,
    });
  });
}

function astcPart(format: Format): Part {
  const area = format.blockWidth * format.blockHeight;
  const modeAt = astcModes([format.blockWidth, format.blockHeight]);
  const hasOneSubset = (file: DataView, at: number): boolean => (file.getUint8(at + 1) & 0x18) === 0;
  const keyAt = (file: DataView, at: number): number => {
    const mode = modeAt(file, at);
    return mode && hasOneSubset(file, at) ? 8 * mode.bits + astcLoneChannel(file, at, mode) : -1;
  };
  return rgbaPart(rgbaCodes(astcDecoder(format), area), keyAt, (file, at) => {
    const mode = modeAt(file, at);
    return mode && hasOneSubset(file, at)
      ? astcLayout(mode, astcLoneChannel(file, at, mode), area)
      : undefined;
  });
}

/** By the block format and that of the texels. */
export const PARTS: Record<RdoCodec, (format: Format, texels: Format) => Part[]> = {
  astc: (format) => [astcPart(format)],
  bc1: () => [colorPart(0, true)],
  bc3: (_, texels) => [rampPart(0, 3, texels), colorPart(8, false)],
  bc4: (_, texels) => [rampPart(0, 0, texels)],
  bc5: (_, texels) => [rampPart(0, 0, texels), rampPart(8, 1, texels)],
  bc6h: (format) => [bc6hPart(format)],
  bc7: () => [bc7Part()],
  uastc: () => [uastcPart()],
};
