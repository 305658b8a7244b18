// What a DDS file's texels are, and what its header and its writer's mark say that they mean.

import type { Warning } from '../../core/errors.ts';
import { FORMATS, type Format, type FormatName } from '../../core/formats.ts';
import type { SourceInfo } from '../../core/source.ts';
import type { ReadOptions } from '../codec.ts';
import { describeColor } from '../ktx2/color-codes.ts';
import { describeLayout, ownLayout, type TexelLayout } from '../texel-layout.ts';
import { DXGI_NUMBERS, dxgiLayout, TYPELESS } from './dxgi-formats.ts';
import { ALPHA_MODE, FORMAT_FLAGS, isDx10, lettersOf, MARK, MARKED_OPTIONS, type Header } from './header.ts';
import { legacyFields, legacyLayout, PREMULTIPLIED_CODES } from './legacy-formats.ts';

const NORMAL_IN_ALPHA =
  'is a normal map with X in alpha; give swizzle=ag01, role=normal and normalZ=rebuild to move it';
/** Codes that writers leave in the header, where the blocks hold other channels than R, G, B and A. */
const OTHER_CHANNELS: [codes: RegExp, what: string][] = [
  [/^RXGB$/, 'has red in alpha; give swizzle=agb1 to move it'],
  [/^(A2D5|xGxR)$/, NORMAL_IN_ALPHA],
  [/^(xGBR|RxBG|RBxG|xRBG|RGxB)$/, 'has a colour channel in alpha; give swizzle=CHANNELS to move it'],
  [/^(YCG1|YCG2|AEXP)$/, "is coded with GIMP's YCoCg or alpha exponent; export it without that"],
];

/** The format in our mark, unless another program has since changed the header's own. */
function markedFormat(header: Header): Format | undefined {
  const { markHead, markTail, markedFormat: vkFormat, markedColor, dxgiFormat } = header;
  const format = Object.values(FORMATS).find((row) => row.vkFormat === vkFormat && row.name in DXGI_NUMBERS);
  if (!format || markHead !== MARK.markHead || markTail !== MARK.markTail) return undefined;
  if (isDx10(header)) return DXGI_NUMBERS[format.name] === dxgiFormat ? format : undefined;
  const fields = legacyFields(format, markedColor >> 16 === ALPHA_MODE.premultiplied);
  return fields && Object.entries(fields).every(([name, value]) => header[name as keyof Header] === value)
    ? format
    : undefined;
}

export function texelLayoutOf(header: Header): TexelLayout {
  const marked = markedFormat(header);
  if (marked) return ownLayout(marked.name);
  if (!isDx10(header)) return legacyLayout(header);
  const layout = dxgiLayout(header.dxgiFormat);
  const isOpaqueBc1 = layout.format.codec === 'bc1' && (header.alphaMode & 7) === ALPHA_MODE.opaque;
  return isOpaqueBc1 ? ownLayout(layout.format.name.replace('rgba', 'rgb') as FormatName) : layout;
}

function alphaModeOf(header: Header, marked: boolean): number {
  if (isDx10(header)) return header.alphaMode & 7;
  if (marked) return header.markedColor >> 16;
  const multiplied =
    header.formatFlags & FORMAT_FLAGS.fourCC &&
    Object.values(PREMULTIPLIED_CODES).includes(lettersOf(header.fourCC));
  return multiplied ? ALPHA_MODE.premultiplied : ALPHA_MODE.unknown;
}

function channelWarnings(
  { formatFlags, fourCC, bitCount, markedColor }: Header,
  { codec }: Format,
): Warning[] {
  // GIMP's mark has its code where ours has the colour.
  const codes = [fourCC, bitCount, markedColor].map(lettersOf);
  const isNormalMap = codec === 'bc3' && formatFlags & FORMAT_FLAGS.normalMap;
  const what = isNormalMap
    ? NORMAL_IN_ALPHA
    : OTHER_CHANNELS.find(([known]) => codes.some((code) => known.test(code)))?.[1];
  return what
    ? [{ code: 'swizzle-ignored', message: `the channels are used in stored order, but the file ${what}` }]
    : [];
}

/** D3DX and texconv swap the masks of red and blue in a texel of 10-bit channels, and other writers do not. */
function tenBitWarnings({ formatFlags, greenMask }: Header): Warning[] {
  if (formatFlags & FORMAT_FLAGS.fourCC || greenMask !== 0xf_fc00) return [];
  const message =
    'the 10-bit channels are read as the masks say, but D3DX and texconv swap the masks of red and blue; if one of those wrote the file, give swizzle=bgra to mips';
  return [{ code: 'swizzle-ignored', message }];
}

function alphaWarnings(mode: number, { alpha, inputAlpha, role = 'color' }: ReadOptions): Warning[] {
  if (mode !== ALPHA_MODE.custom || alpha || inputAlpha || role !== 'color') return [];
  const message =
    'the file says that its fourth channel is not transparency, and it is read as alpha; in mips give alpha=independent to keep it from weighting colour';
  return [{ code: 'alpha-guessed', message }];
}

/** A legacy header cannot say sRGB, so its 8-bit colour is read as a picture's is. */
export function describeTexels(
  header: Header,
  texel: TexelLayout,
  options: ReadOptions,
): Partial<SourceInfo> {
  const layout = describeLayout(texel);
  const marked = markedFormat(header) !== undefined;
  const mode = layout.hasAlpha ? alphaModeOf(header, marked) : ALPHA_MODE.unknown;
  const codes = { primaries: header.markedColor & 255, transfer: (header.markedColor >> 8) & 255 };
  const color = marked ? describeColor(codes, texel.format) : undefined;
  // DXGI's formats of 16 bits a texel have no sRGB kind either.
  const isTyped = isDx10(header) && !(header.dxgiFormat in TYPELESS) && texel.bytes !== 2;
  return {
    ...layout,
    ...(texel.format.encoding === 'srgb' && { taggedTransfer: 'srgb' }),
    ...color,
    ...(marked && { markedOptions: MARKED_OPTIONS[header.markedRole] }),
    declaresFormat: marked || isTyped || !['rgba8unorm', 'bgra8unorm'].includes(layout.format),
    premultiplied: mode === ALPHA_MODE.premultiplied,
    warnings: [
      ...(color?.warnings ?? []),
      ...channelWarnings(header, texel.format),
      ...tenBitWarnings(header),
      ...alphaWarnings(mode, options),
    ],
  };
}
