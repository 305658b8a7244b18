import { curveAt, transferOf, TRANSFERS } from '../../../core/color/curve.ts';
import { applied } from '../../../core/color/matrix.ts';
import { fusedMatrix, primariesOf, SPACES, type ColorSpace } from '../../../core/color/space.ts';
import { refuse } from '../../../core/errors.ts';
import { FORMATS, isFloat, isInteger, isSigned, type Format } from '../../../core/formats.ts';
import type { JobOf } from '../../../core/job.ts';
import type { ColorStep } from '../../../core/steps/color.ts';
import type { Step } from '../../../core/steps/step.ts';
import { planAlpha } from '../../planning/alpha/alpha.ts';
import { readSource, type Read } from '../../planning/conversion.ts';
import { countsOf, countWarnings } from '../../planning/counts.ts';
import { planOutput } from '../../planning/output.ts';
import {
  droppedLevels,
  noEffect,
  unused,
  type Operands,
  type Plan,
  type Source,
} from '../../planning/plan.ts';
import { colorFormat, storageWarnings, storedSpace } from './color-output.ts';
import { givenSpace, namedSpace, ownSpace, type ChosenSpace } from './color-spaces.ts';

type Treatment = Pick<ColorStep, 'unpremultiply' | 'premultiply' | 'background' | 'makeFinite'>;

const BACKGROUNDS: Record<string, string> = { white: 'fff', black: '000' };

function colorStep(
  input: Step,
  from: ChosenSpace,
  to: ColorSpace,
  format: Format,
  how: Treatment,
): ColorStep {
  // Alpha's division and multiplication cancel unless light is clipped at white in between.
  const cancels = how.unpremultiply && how.premultiply && isFloat(format) && !how.background;
  return {
    kind: 'color',
    inputs: [input],
    format: format.name,
    width: input.width,
    height: input.height,
    from: from.space,
    to,
    encodedFloats:
      isFloat(FORMATS[input.format]) && from.encodesFloats && transferOf(from.space.curves) !== 'linear',
    ...how,
    ...(cancels ? { unpremultiply: false, premultiply: false } : {}),
  };
}

/**
 * The image in sRGB, or in linear sRGB if it is float, in the same format and with the same kind of alpha.
 * It is `read` itself where the source's profile and tags say nothing else. NaN and Inf are left for a later step.
 */
export function embeddedToSrgb(read: Read, source: Source): Read {
  const from = ownSpace(source, 'leave out icc=convert to use the stored values');
  if (from.origin === 'srgb' || (from.origin === 'srgb-linear' && isFloat(FORMATS[source.format])))
    return read;
  const { premultiplied } = source;
  const how = { unpremultiply: premultiplied, premultiply: premultiplied, makeFinite: false };
  return { ...read, step: colorStep(read.step, from, SPACES.srgb, FORMATS[read.step.format], how) };
}

/** The 8-bit sRGB codes that `flatten` spells. */
function backgroundCodes(flatten: string): number[] {
  if (flatten.includes(',')) return flatten.split(',').map(Number);
  const digits = BACKGROUNDS[flatten] ?? flatten.replace('#', '');
  const pairs = digits.length === 3 ? digits.replaceAll(/./g, '$&$&') : digits;
  return [0, 2, 4].map((at) => Number.parseInt(pairs.slice(at, at + 2), 16));
}

function backgroundLight(codes: number[], to: ColorSpace): number[] {
  const light = codes.map((code) => curveAt(TRANSFERS.srgb, code / 255));
  if (codes.every((code) => code === codes[0])) return light;
  return applied(fusedMatrix(SPACES.srgb, to), light).map((value) => Math.min(Math.max(value, 0), 1));
}

function checkHoldsColor(format: Format, whose: string, remedy: string): void {
  if (isInteger(format) || (isSigned(format) && !isFloat(format)))
    refuse(
      `${whose} ${format.name} holds integers or signed data, not colour; ${remedy} a unorm, sRGB or float format`,
    );
}

export function planColor(job: JobOf<'color'>, { sources: [source], files }: Operands): Plan {
  const { nonFinite = 'clamp' } = job;
  const own = FORMATS[source.format];
  checkHoldsColor(own, "the input's format", 'pack it into');
  const from = givenSpace('from', job.from, files.from) ?? ownSpace(source);
  const to = givenSpace('to', job.to, files.to) ?? namedSpace('srgb');
  const format = colorFormat(job, own, own.channels === 1 ? 1 : 4, to.space);
  checkHoldsColor(format, 'the format', 'use');
  const space = storedSpace(to.space, format);

  const { options, premultiplied } = planAlpha(job, source, 'color', format);
  const { inputAlpha, outputAlpha } = options;
  const flatten = source.hasAlpha && job.flatten !== undefined ? backgroundCodes(job.flatten) : undefined;
  const step = colorStep(readSource(source, 'color').step, from, space, format, {
    unpremultiply: source.hasAlpha && inputAlpha === 'premultiplied',
    premultiply: source.hasAlpha && (outputAlpha === 'premultiplied' || flatten !== undefined),
    background: flatten && backgroundLight(flatten, space),
    makeFinite: nonFinite !== 'keep',
  });

  const output = planOutput(
    job,
    [step],
    { ...source, premultiplied },
    { primaries: primariesOf(space), space },
  );
  return {
    ...output,
    recipe: 'texkiln.color/1',
    options: {
      from: from.origin,
      to: to.origin,
      format: format.name,
      flatten: flatten?.join(),
      inputAlpha,
      outputAlpha,
      nonFinite,
      ...output.options,
    },
    warnings: [
      ...storageWarnings(to.space, output.header, job),
      ...droppedLevels(source, 'converted'),
      ...(source.hasAlpha ? [] : unused(job, ['flatten'], 'the input has no alpha')),
      ...(job.icc === 'ignore'
        ? [noEffect('icc', "color converts from the input's profile; give from=srgb to ignore it")]
        : []),
      ...(job.role === undefined || job.role === 'color'
        ? []
        : [noEffect('role', 'the input is taken as colour; give from=srgb-linear if its values are linear')]),
      ...output.warnings,
    ],
    conclude: ({ countsByStep }) => ({
      warnings: countWarnings(countsOf(countsByStep, [step]), format, nonFinite, job),
      figures: {},
    }),
  };
}
