// Chooses the scale for two textures, from their formats and what their headers say.

import { refuse, type Warning } from '../../core/errors.ts';
import { FORMATS, highestCode, isFloat, isInteger, isSigned } from '../../core/formats.ts';
import type { CompareOptions } from '../../core/operations/compare.ts';
import type { Role } from '../../core/operations/shared-options.ts';
import { recipeOptions } from '../../core/recipe-options.ts';
import { STOPS, type Reading, type Scale } from '../../oracle/compare/scale.ts';
import { unused, type Source } from '../planning/plan.ts';
import { defaultRole } from '../planning/role.ts';

/** The options that made one of our own files, as far as it keeps them. */
function madeWith({ recipe, markedOptions }: Source): Record<string, unknown> | undefined {
  return markedOptions ?? recipeOptions(recipe);
}

function roleOf(sources: Source[]): Role {
  const stated = sources.map((source) => madeWith(source)?.role);
  const known = (['normal', 'color', 'data'] as const).find((role) => stated.includes(role));
  // A Hi-Z has no role in its recipe, and no primaries.
  const isData = (source: Source): boolean =>
    defaultRole(source, undefined) === 'data' ||
    (madeWith(source) !== undefined && source.primaries === 'unspecified' && !source.space);
  return known ?? (sources.some(isData) ? 'data' : 'color');
}

/** Colour that we put in a normalized format is linear, unless the file names a curve. */
function holdsLight(source: Source): boolean {
  const format = FORMATS[source.format];
  return (
    isFloat(format) || (format.encoding === 'unorm' && !source.space && madeWith(source)?.role === 'color')
  );
}

function rangeOf(sources: Source[], role: Role): Pick<Scale, 'unit' | 'one'> & { peak: number } {
  const formats = sources.map(({ format }) => FORMATS[format]);
  const integers = formats.filter(isInteger);
  if (integers.length > 0)
    return { unit: 'codes', peak: 2 ** Math.max(...integers.map(({ bits }) => bits[0])) - 1 };
  const coded = formats.filter((format) => !isFloat(format));
  if (coded.length === 0)
    return role === 'color' ? { unit: 'stops', one: 1, peak: STOPS } : { unit: 'values', one: 1, peak: 1 };
  const [coarsest] = coded.toSorted((a, b) => highestCode(a) - highestCode(b));
  const peak = highestCode(coarsest) * (isSigned(coarsest) ? 2 : 1);
  return { unit: 'codes', one: role === 'normal' ? peak : highestCode(coarsest), peak };
}

function curveOf(
  source: Source,
  other: Source,
  role: Role,
  { normalRange }: CompareOptions,
): Reading['curve'] {
  const [own, theirs] = [FORMATS[source.format], FORMATS[other.format]];
  if (isInteger(own) || isInteger(theirs) || role === 'data') return 'none';
  if (role === 'normal') {
    const signedFloats =
      own.encoding === 'float' && (madeWith(source)?.normalRange ?? normalRange) === 'signed';
    return own.encoding === 'snorm' || signedFloats ? 'signed' : 'none';
  }
  if (isFloat(own) && isFloat(theirs)) return 'log';
  return holdsLight(source) && !holdsLight(other) && theirs.encoding !== 'snorm' ? 'srgb' : 'none';
}

/** A format of three channels is opaque. One of fewer is chosen to keep only those. */
function channelCount(sources: Source[]): number {
  const fewest = Math.min(...sources.map(({ format }) => FORMATS[format].channels));
  return fewest < 3 ? fewest : 4;
}

/** A signed file beside an unsigned one is most often a normal map, whose codes then mean other numbers. */
function doubtAboutSigns(sources: Source[]): Warning[] {
  const signed = sources.filter(({ format }) => FORMATS[format].encoding === 'snorm');
  const unsigned = sources.some(({ format }) => ['unorm', 'srgb'].includes(FORMATS[format].encoding));
  if (signed.length === 0 || !unsigned) return [];
  const message = `${signed[0].name} runs from −1 to 1 and the other input from 0 to 1, and they are compared as they are; give role=normal if they hold normals, or role=data if not`;
  return [{ code: 'role-guessed', message }];
}

export function scaleFor(sources: Source[], options: CompareOptions): [Scale, Warning[]] {
  const { role = roleOf(sources) } = options;
  const { unit, one, peak } = rangeOf(sources, role);
  const count = channelCount(sources);
  if (role === 'normal' && (count < 2 || one === undefined))
    refuse(
      `${sources.map(({ format }) => format).join(' and ')} cannot both hold normals; leave out role=normal`,
    );
  const readings = sources.map((source, index): Reading => {
    const other = sources[1 - index];
    const multiplies =
      role === 'color' && one && source.hasAlpha && !source.premultiplied && other.premultiplied;
    return {
      curve: curveOf(source, other, role, options),
      multiply: multiplies ? (holdsLight(source) ? 'linear' : 'encoded') : undefined,
      bottomUp: source.bottomUp,
    };
  });
  const peaks = [peak, peak, peak, unit === 'stops' ? 1 : peak].slice(0, count);

  const wider = sources.find(({ format }) => FORMATS[format].channels > count);
  const message = `one input has ${count === 1 ? 'only R' : 'only R and G'}, so the other channels of ${wider?.name ?? 'the other'} are not compared`;
  const warnings = [
    ...(wider && role !== 'normal' ? [{ code: 'channels-ignored', message }] : []),
    ...(options.role || role === 'normal' ? [] : doubtAboutSigns(sources)),
    ...(role === 'normal' ? [] : unused(options, ['normalRange'], 'role is not normal')),
  ];
  return [{ role, unit, one, peaks, readings }, warnings];
}
