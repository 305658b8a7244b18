// The Color Interop Forum's "Identifying the Color Space of OpenEXR Files": `colorInteropID` outranks `chromaticities`.

import { powerCurve, TRANSFERS, type Curve } from '../../core/color/curve.ts';
import { CHROMATICITIES, spaceOf } from '../../core/color/space.ts';
import type { SourceInfo } from '../../core/source.ts';
import { namePrimaries, sameChromaticities } from '../chromaticities.ts';
import type { ReadOptions } from '../codec.ts';
import { spaceOnRequest } from '../on-request.ts';
import { suffixOf, type NamedChannel } from './channel-choice.ts';
import type { Part } from './header.ts';

const REVISION = 'exr-interop-id/1';
/** An id is a curve, primaries and an image state. */
const ID = /^(?:ocio:)?(lin|srgbe?|g[12]\d)_([a-z\d]+)_(?:scene|display)$/;
const PRIMARIES = new Map([
  ['rec709', CHROMATICITIES.bt709],
  ['p3d65', CHROMATICITIES['display-p3']],
  ['adobergb', CHROMATICITIES['adobe-rgb']],
  ['rec2020', CHROMATICITIES.bt2020],
  ['ap1', CHROMATICITIES.acescg],
  ['ap0', [0.7347, 0.2653, 0, 1, 0.0001, -0.077, 0.32168, 0.33767]],
]);

function curveOf(curve: string, primaries: string): Curve {
  if (curve.startsWith('srgb')) return TRANSFERS.srgb;
  if (curve === 'g22' && primaries === 'adobergb') return TRANSFERS['adobe-rgb'];
  return powerCurve(Number(curve.slice(1)) / 10);
}

/** The id says nothing of depth, vectors or integers. */
function isColor(chosen: NamedChannel[]): boolean {
  return chosen
    .slice(0, 3)
    .every(
      ({ channel }) => channel.type !== 'uint' && /^([rgby]|red|green|blue)$/i.test(suffixOf(channel.name)),
    );
}

/** What the first part says holds for any part that is silent. */
export function colorTags(first: Part, chosen: NamedChannel[], options: ReadOptions): Partial<SourceInfo> {
  const [{ part }] = chosen;
  const { profile, role = 'color' } = options;
  const chromaticities = part.chromaticities ?? first.chromaticities;
  const id = part.colorInteropId ?? first.colorInteropId;
  const fallback = chromaticities && namePrimaries(chromaticities);
  const needsSpace = profile === 'apply' || (profile === undefined && role === 'color');
  if (!id || id === 'unknown' || !needsSpace || !isColor(chosen)) return { ...fallback };

  const outranking = (own: number[]): Partial<SourceInfo> =>
    sameChromaticities(own, chromaticities ?? CHROMATICITIES.bt709)
      ? { ...fallback }
      : { ...namePrimaries(own), revisions: [REVISION] };
  const warned = (
    tags: Partial<SourceInfo> | undefined,
    code: string,
    message: string,
  ): Partial<SourceInfo> => ({
    ...tags,
    warnings: [...(tags?.warnings ?? []), { code, message }],
  });
  const named = `has the colorInteropID ${JSON.stringify(id)}`;
  if (id === 'data') {
    if (!profile) return { ...fallback };
    const message = `the file ${named}, but it was converted as linear Rec. 709 colour; give from=srgb-linear if that is right, or use mips with role=data to keep its values`;
    return warned(outranking(CHROMATICITIES.bt709), 'data-converted', message);
  }

  const [, curve, primaries] = ID.exec(id) ?? [];
  const own = PRIMARIES.get(primaries);
  if (own && curve === 'lin') return outranking(own);
  if (own) {
    const space = spaceOf(own, curveOf(curve, primaries));
    return { ...fallback, ...spaceOnRequest(space, `${named}, which is not linear`, REVISION, options) };
  }
  if (fallback && /(^|:)lin_/.test(id)) return fallback;
  const message = `the file ${named}, which cannot be converted; its stored values are taken as linear; save it as ACEScg or linear Rec. 709, name its space with from in color, or give icc=ignore`;
  return warned(fallback, 'space-ignored', message);
}
