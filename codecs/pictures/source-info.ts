import type { Metadata } from 'sharp';
import { primariesOf } from '../../core/color/space.ts';
import type { Warning } from '../../core/errors.ts';
import type { FormatName } from '../../core/formats.ts';
import { isSrgb, parseProfile, type Profile } from '../../core/icc/profile.ts';
import type { SourceInfo } from '../../core/source.ts';
import type { ReadOptions } from '../codec.ts';
import { iccIgnored } from '../on-request.ts';
import { plainSource } from '../plain-source.ts';
import { profileTransfer } from './color-tags.ts';
import type { PictureTags, PictureType } from './picture-type.ts';

function colorChannels({ space, channels }: Metadata): number {
  if (space === 'cmyk') return 4;
  return channels < 3 ? 1 : 3;
}

function storedFormat({ depth, channels, space }: Metadata, tags: PictureTags): FormatName {
  const layout = channels === 1 ? 'r' : 'rgba';
  if (tags.halfFloat) return `${layout}16float`;
  if (depth === 'float') return `${layout}32float`;
  return depth === 'ushort' && space !== 'cmyk' ? `${layout}16unorm` : 'rgba8unorm';
}

function warningsFor(metadata: Metadata, tags: PictureTags, foreignProfile: boolean): Warning[] {
  const { space, channels, orientation = 1, pages = 1 } = metadata;
  const warnings: Warning[] = [];
  const warn = (code: string, message: string): number => warnings.push({ code, message });
  if (space === 'cmyk') {
    warn(
      'cmyk-converted',
      'the file is CMYK and was converted to 8-bit sRGB; save it as RGB to choose the colours',
    );
  }
  if (foreignProfile || tags.space || tags.transfer === 'other') {
    const tag = foreignProfile ? 'has an ICC profile' : 'is tagged with a colour space';
    warnings.push(iccIgnored(`${tag} that is not sRGB`));
  }
  if (orientation !== 1) {
    warn(
      'orientation-ignored',
      `the file has EXIF orientation ${orientation}; its texels are used in stored order; give orient=exif to turn them, or orient=stored`,
    );
  }
  if (tags.animated || pages > 1) {
    warn('frames-ignored', 'the file has several frames or pages; only the first is read');
  }
  if (channels > colorChannels(metadata) + 1) {
    warn('channels-ignored', `the file has ${channels} channels; only its colour and its alpha are read`);
  }
  return warnings;
}

const LUT_APPLIED: Warning = {
  code: 'icc-converted',
  message:
    "the file's ICC profile is LUT-based, so sharp converted it to sRGB while reading; colours outside sRGB were lost, and verify does not check that step",
};

function isOutranked(profile: Profile, { outranksProfile = false, transfer }: PictureTags): boolean {
  const agrees =
    profile.kind === 'matrix' &&
    primariesOf(profile.space) === 'bt709' &&
    profileTransfer(profile) === transfer;
  return outranksProfile && !agrees;
}

/** With `appliesLut`, sharp converts from the file's LUT-based profile. */
export function describePicture(
  type: PictureType,
  metadata: Metadata,
  tags: PictureTags,
  appliesLut: boolean,
  options: ReadOptions,
): SourceInfo {
  // Such a profile, or a CMYK one, is spent on the conversion to sRGB.
  const icc = appliesLut || metadata.space === 'cmyk' ? undefined : metadata.icc;
  const profile = icc && parseProfile(icc);
  const outranked = profile !== undefined && isOutranked(profile, tags);
  const foreign =
    profile !== undefined && !outranked && !(profile.kind === 'matrix' && isSrgb(profile.space));
  const revisions = [...(tags.revisions ?? [])];
  if (outranked && options.profile === 'apply') revisions.push('png-cicp/1');
  return {
    ...plainSource(type.name, { ...metadata, format: storedFormat(metadata, tags) }),
    premultiplied: tags.premultiplied ?? false,
    hasAlpha: metadata.channels > colorChannels(metadata),
    ...(colorChannels(metadata) === 1 && { grey: true }),
    taggedTransfer: appliesLut ? 'srgb' : (tags.transfer ?? (profile && profileTransfer(profile))),
    space: appliesLut ? undefined : tags.space,
    icc: outranked ? undefined : icc,
    orientation: metadata.orientation ?? 1,
    warnings: [
      ...warningsFor(metadata, tags, foreign),
      ...(tags.warnings ?? []),
      ...(appliesLut ? [LUT_APPLIED] : []),
    ],
    revisions,
  };
}
