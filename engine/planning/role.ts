// What a source's values mean when the job does not say, and the signs that this guess is wrong.

import { transferOf } from '../../core/color/curve.ts';
import type { Warning } from '../../core/errors.ts';
import { FORMATS, isFloat, type Format } from '../../core/formats.ts';
import type { Role } from '../../core/operations/shared-options.ts';
import { roleInName } from '../../core/role-in-name.ts';
import type { Image, TextureHeader } from '../../core/texture.ts';
import type { Source } from './plan.ts';

const SAMPLES = 1024;

export function defaultRole(source: Source, format: Format | undefined): Role {
  const own = FORMATS[source.format];
  const holdsData = (candidate: Format): boolean => !isFloat(candidate) && candidate.encoding !== 'srgb';
  if ((format && holdsData(format)) || source.fileType === 'cube') return 'data';
  if (source.declaresFormat && source.space && transferOf(source.space.curves) === 'srgb') return 'color';
  if (source.declaresFormat && holdsData(own)) return 'data';
  // A 16-bit picture is mostly a height or normal map, unless it is bound for an sRGB format.
  return own.encoding === 'unorm' && own.bits[0] === 16 && format?.encoding !== 'srgb' ? 'data' : 'color';
}

/** What a result can say of its colours. Values that were not converted keep the space that the input names. */
export function keptColor(
  source: Source,
  role: Role,
  format: Format,
): Pick<TextureHeader, 'primaries' | 'space'> {
  const { primaries, space } = source;
  const keepsCodes = role === 'data' && source.declaresFormat && format.name === source.format;
  const keepsLight = role === 'color' && isFloat(FORMATS[source.format]) && isFloat(format) && !source.icc;
  if (space && (keepsCodes || (keepsLight && transferOf(space.curves) === 'linear')))
    return { primaries, space };
  return { primaries: role === 'color' ? primaries : 'unspecified' };
}

/** For a role that the job does not give: only `color` can decode a curve other than sRGB's. */
export function doubtAboutCurve({ declaresFormat, space }: Source): Warning[] {
  const transfer = space && transferOf(space.curves);
  if (!declaresFormat || !space || transfer === 'srgb' || transfer === 'linear') return [];
  const message =
    "the image has a curve other than sRGB's, so it was taken as role=data, not as light; convert it with color to a float format first, or give role=data";
  return [{ code: 'role-guessed', message }];
}

/** Red, green and blue from 0 to 1, spread over an 8- or 16-bit RGBA picture. */
function sampleColors({ format, data, width, height }: Image): number[][] {
  if (format !== 'rgba8unorm' && format !== 'rgba16unorm') return [];
  const size = FORMATS[format].bytes / 4;
  return Array.from({ length: Math.min(SAMPLES, width * height) }, (_, index) => {
    const texel = Math.floor(((index * 0.6180339887) % 1) * width * height);
    return [0, 1, 2].map((channel) => data[(4 * texel + channel + 1) * size - 1] / 255);
  });
}

/** Nearly all texels are vectors of about unit length, and on average they point along +Z. */
function looksLikeNormals(colors: number[][]): boolean {
  const vectors = colors.map((color) => color.map((value) => 2 * value - 1));
  const unit = vectors.filter(([x, y, z]) => z >= 0 && Math.abs(Math.hypot(x, y, z) - 1) < 0.12);
  const mean = (axis: number): number =>
    vectors.reduce((sum, vector) => sum + vector[axis], 0) / vectors.length;
  return unit.length > 0.9 * vectors.length && Math.hypot(mean(0), mean(1)) < 0.15;
}

export function transferTags({ layerTransfers, taggedTransfer }: Source): Source['taggedTransfer'][] {
  return layerTransfers ?? [taggedTransfer];
}

function signAgainst(role: Role, source: Source, image: Image): string | undefined {
  const named = roleInName(source.name);
  if ((named === 'normal' ? 'data' : named) === role) return undefined;
  const [colors, tags] = [sampleColors(image), transferTags(source)];
  const tagged = `${tags.length > 1 ? 'a layer' : 'it'} is tagged as`;
  if (role === 'color') {
    if (named) return 'its name says it is data';
    if (looksLikeNormals(colors)) return 'it looks like a normal map';
    return tags.includes('linear') ? `${tagged} linear` : undefined;
  }
  if (named) return 'its name says it is colour';
  if (tags.includes('srgb') && !looksLikeNormals(colors)) return `${tagged} sRGB`;
  const colorful = colors.some(([red, green, blue]) => red !== green || green !== blue);
  if (!colorful || looksLikeNormals(colors) || source.taggedTransfer === 'linear') return undefined;
  return 'it looks like a colour picture';
}

/** For a role that only the picture's bit depth chose. */
export function doubtAboutRole(role: Role, source: Source, image: Image): Warning[] {
  const sign =
    source.declaresFormat || isFloat(FORMATS[source.format]) ? undefined : signAgainst(role, source, image);
  if (!sign) return [];
  const other = role === 'color' ? 'data or role=normal' : 'color';
  const message = `the image was taken as role=${role}, but ${sign}; give role=${other} if so, or role=${role} if not`;
  return [{ code: 'role-guessed', message }];
}

/** For a signed format whose job gives no role: data keeps its values, so normals would stay between 0 and 1. */
export function doubtAboutSignedData(source: Source, image: Image): Warning[] {
  const isNormalMap = roleInName(source.name) === 'normal' || looksLikeNormals(sampleColors(image));
  if (FORMATS[source.format].encoding !== 'unorm' || !isNormalMap) return [];
  const message =
    'the image was taken as role=data, which keeps its values from 0 to 1, but it seems to be a normal map; give role=normal for signed vectors, or role=data if it is not one';
  return [{ code: 'role-guessed', message }];
}
