// TIFF 6.0, sections 20 and 21: colorimetry, the range of the codes, and YCbCr.

import { TRANSFERS, type Curve } from '../../core/color/curve.ts';
import { CHROMATICITIES, isSound, spaceOf } from '../../core/color/space.ts';
import type { Image } from '../../core/texture.ts';
import { sameChromaticities } from '../chromaticities.ts';
import type { ReadOptions } from '../codec.ts';
import { spaceOnRequest } from '../on-request.ts';
import type { CodeRange, PictureTags } from '../pictures/picture-type.ts';
import { rangesOnRequest } from '../pictures/range.ts';
import { inSlices } from '../slices.ts';
import { PHOTOMETRIC, TAG, type Directory } from './directory.ts';
import type { Layout } from './layout.ts';

const FULL_YCBCR = [0, 255, 128, 255, 128, 255];
const BT601_LUMA = [0.299, 0.587, 0.114];

/** The field's values, if it has as many numbers as the default. */
function valuesOr({ values }: Directory, tag: number, usual: number[]): number[] {
  const given = values(tag);
  return given.length === usual.length && given.every(Number.isFinite) ? given : usual;
}

function rangesOf(reference: number[]): CodeRange[] {
  return [0, 2, 4].map((at) => ({ black: reference[at], white: reference[at + 1] }));
}

/** One table for all channels, or one for each. As in a PNG, a gamma of 2.2 means sRGB. */
function tabledCurves({ values }: Directory, { bits }: Layout): Curve[] | undefined {
  const [light, length] = [values(TAG.transferFunction).map((entry) => entry / 0xffff), 2 ** bits];
  if (bits < 8 || (light.length !== length && light.length !== 3 * length)) return undefined;
  if (Math.abs(Math.log2(light[length / 2]) + 2.2) < 0.05) return undefined;
  return [0, 1, 2].map((channel) => light.slice((channel * length) % light.length).slice(0, length));
}

/** The space that the fields give, where there is no profile and it is not sRGB. */
export function spaceTags(directory: Directory, layout: Layout, options: ReadOptions): PictureTags {
  if (directory.fields.has(TAG.profile) || layout.photometric === PHOTOMETRIC.cmyk) return {};
  const { bt709 } = CHROMATICITIES;
  const primaries = valuesOr(directory, TAG.primaries, bt709.slice(0, 6));
  const chromaticities = layout.grey
    ? bt709
    : [...primaries, ...valuesOr(directory, TAG.whitePoint, bt709.slice(6))];
  const curves = layout.float ? undefined : tabledCurves(directory, layout);
  if (!curves && sameChromaticities(chromaticities, bt709)) return {};
  const space = {
    ...spaceOf(chromaticities, TRANSFERS[layout.float ? 'linear' : 'srgb']),
    ...(curves && { curves }),
  };
  if (!isSound(space)) return {};
  return spaceOnRequest(
    space,
    'is tagged with a colour space that is not sRGB',
    'tiff-colorimetry/1',
    options,
  );
}

/** `ReferenceBlackWhite`, for RGB and for the luma of JPEG data, whose decoder takes the range as full. */
export function rangeTags(directory: Directory, layout: Layout, options: ReadOptions): PictureTags {
  const isJpeg = layout.photometric === PHOTOMETRIC.yCbCr && layout.jpeg && !layout.planar;
  if (layout.float || !(isJpeg || layout.photometric === PHOTOMETRIC.rgb)) return {};
  const highest = 2 ** layout.bits - 1;
  const stated = rangesOf(valuesOr(directory, TAG.referenceBlackWhite, [0, highest, 0, highest, 0, highest]));
  const ranges = isJpeg ? stated.map(() => stated[0]) : stated;
  // A field that was copied from a YCbCr file, or from one of another depth, says nothing of this one.
  const plausible = ranges.every(
    ({ black, white }) => black < highest / 4 && white > highest / 2 && white <= highest,
  );
  const full = ranges.every(({ black, white }) => black === 0 && white === highest);
  return plausible && !full ? rangesOnRequest(ranges, 'tiff-range/1', options) : {};
}

/** Converts 8-bit YCbCr to RGB in place. */
export function yCbCrConversion(directory: Directory): (image: Image) => Promise<void> {
  const [luma, blue, red] = rangesOf(valuesOr(directory, TAG.referenceBlackWhite, FULL_YCBCR)).map(
    ({ black, white }, channel) =>
      Float64Array.from(
        { length: 256 },
        (_, code) => ((code - black) * (channel === 0 ? 255 : 127)) / (white - black),
      ),
  );
  const [lumaRed, lumaGreen, lumaBlue] = valuesOr(directory, TAG.lumaCoefficients, BT601_LUMA);
  return ({ data }) => {
    const rgba = new Uint8ClampedArray(data.buffer, data.byteOffset, data.length);
    return inSlices(data.length / 4, (start, end) => {
      for (let at = 4 * start; at < 4 * end; at += 4) {
        const y = luma[data[at]];
        const b = y + blue[data[at + 1]] * (2 - 2 * lumaBlue);
        const r = y + red[data[at + 2]] * (2 - 2 * lumaRed);
        rgba[at] = r;
        rgba[at + 1] = (y - lumaBlue * b - lumaRed * r) / lumaGreen;
        rgba[at + 2] = b;
      }
    });
  };
}
