import { isSrgb, parseProfile } from '../../core/icc/profile.ts';
import type { SourceInfo } from '../../core/source.ts';
import { createImage, type Image } from '../../core/texture.ts';
import { masksNamed, unpackedFormat, unpacker } from '../bit-masks.ts';
import type { Reader, ReadOptions } from '../codec.ts';
import { iccIgnored } from '../on-request.ts';
import { profileTransfer } from '../pictures/color-tags.ts';
import { plainSource } from '../plain-source.ts';
import { withinFile } from '../refusals.ts';
import { inSlices } from '../slices.ts';
import { isBmp, LABEL, readHeader, type BmpHeader } from './header.ts';
import { readIndices } from './indices.ts';

type Tags = Partial<SourceInfo> & Pick<SourceInfo, 'warnings'>;

function open(bytes: Uint8Array): BmpHeader {
  return withinFile(LABEL, () => readHeader(bytes));
}

/** Whether the fourth bytes are neither all 0 nor all 255. */
async function holdsMask({ width, height, data }: BmpHeader): Promise<boolean> {
  let [anySet, allSet] = [0, 255];
  await inSlices(width * height, (start, end) => {
    for (let at = 4 * start + 3; at < 4 * end && (anySet === 0 || allSet === 255); at += 4) {
      anySet |= data[at];
      allSet &= data[at];
    }
  });
  return anySet !== 0 && allSet !== 255;
}

async function describeAlpha(header: BmpHeader, { inputAlpha, alpha }: ReadOptions): Promise<Tags> {
  if (!header.spareByte) return { hasAlpha: Boolean(header.masks?.masks[3]), warnings: [] };
  if (alpha === 'opaque' || !(await holdsMask(header))) return { warnings: [] };
  const message =
    "the file's fourth bytes hold a mask that it does not declare, and are read as alpha; give inputAlpha=straight if they are alpha, or in mips alpha=opaque if not";
  return { hasAlpha: true, warnings: inputAlpha ? [] : [{ code: 'alpha-guessed', message }] };
}

function describeProfile({ icc }: BmpHeader): Tags {
  if (!icc) return { warnings: [] };
  const profile = parseProfile(icc);
  const isPlain = profile.kind === 'matrix' && isSrgb(profile.space);
  const warnings = isPlain ? [] : [iccIgnored('has an ICC profile that is not sRGB')];
  return { icc: new Uint8Array(icc), taggedTransfer: profileTransfer(profile), warnings };
}

export const bmpReader: Reader = {
  blocking: true,
  recognises: isBmp,
  async inspect(bytes: Uint8Array, options: ReadOptions): Promise<SourceInfo> {
    const header = open(bytes);
    const [alpha, color] = [await describeAlpha(header, options), describeProfile(header)];
    return {
      ...plainSource('bmp', {
        ...header,
        format: header.masks ? unpackedFormat(header.masks) : 'rgba8unorm',
      }),
      ...alpha,
      ...color,
      warnings: [...alpha.warnings, ...color.warnings],
    };
  },
  async decode(bytes: Uint8Array, info: SourceInfo): Promise<Image[][]> {
    const header = open(bytes);
    const { height, pitch, topDown, data } = header;
    const masks = header.spareByte && info.hasAlpha ? masksNamed('A8R8G8B8') : header.masks;
    const image = createImage(info);
    if (masks) unpacker(masks)(image, data, topDown ? 0 : (height - 1) * pitch, topDown ? pitch : -pitch);
    else readIndices(header, new Int32Array(image.data.buffer));
    return [[image]];
  },
};
