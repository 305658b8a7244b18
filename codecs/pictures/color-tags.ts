// What a picture's ICC profile and other colour tags say.

import { powerCurve, transferOf, TRANSFERS, type Curve } from '../../core/color/curve.ts';
import { CHROMATICITIES, spaceOf } from '../../core/color/space.ts';
import type { Profile } from '../../core/icc/profile.ts';
import type { SourceInfo } from '../../core/source.ts';
import type { PictureTags } from './picture-type.ts';

export type ColorTags = Pick<PictureTags, 'transfer' | 'space'>;

// ITU-T H.273 code points. 2 is "unspecified".
const SMPTE_C = [0.63, 0.34, 0.31, 0.595, 0.155, 0.07, 0.3127, 0.329];
const CICP_PRIMARIES: Partial<Record<number, number[]>> = {
  1: CHROMATICITIES.bt709,
  2: CHROMATICITIES.bt709,
  5: [0.64, 0.33, 0.29, 0.6, 0.15, 0.06, 0.3127, 0.329],
  6: SMPTE_C,
  7: SMPTE_C,
  9: CHROMATICITIES.bt2020,
  12: CHROMATICITIES['display-p3'],
};
const CICP_CURVES: Partial<Record<number, Curve>> = {
  1: TRANSFERS.itu,
  2: TRANSFERS.srgb,
  4: powerCurve(2.2),
  5: powerCurve(2.8),
  6: TRANSFERS.itu,
  8: TRANSFERS.linear,
  13: TRANSFERS.srgb,
  14: TRANSFERS.itu,
  15: TRANSFERS.itu,
};

function summary(curves: Curve[]): SourceInfo['taggedTransfer'] {
  const transfer = transferOf(curves);
  return transfer === 'srgb' || transfer === 'linear' ? transfer : 'other';
}

export function cicpTags(primariesCode: number, transferCode: number): ColorTags {
  const [primaries, curve] = [CICP_PRIMARIES[primariesCode], CICP_CURVES[transferCode]];
  if (!primaries || !curve) return { transfer: 'other' };
  const transfer = transferCode === 2 ? undefined : summary([curve]);
  const plain = primaries === CHROMATICITIES.bt709 && transfer !== 'other';
  return { transfer, space: plain ? undefined : spaceOf(primaries, curve) };
}

export function profileTransfer(profile: Profile): SourceInfo['taggedTransfer'] {
  return profile.kind === 'matrix' ? summary(profile.space.curves) : 'other';
}
