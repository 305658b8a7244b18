import { containerOf } from '../../../core/containers.ts';
import { refuse, type Warning } from '../../../core/errors.ts';
import { FORMATS, isInteger, type Format } from '../../../core/formats.ts';
import type { JobOf } from '../../../core/job.ts';
import type { Role } from '../../../core/operations/shared-options.ts';
import type { ConvertStep } from '../../../core/steps/convert.ts';
import { noEffect, type Source } from '../plan.ts';
import { hasOneBitAlpha, isBc6h, isWrittenOpaque, type StoredAs } from '../blocks/stored-as.ts';

type AlphaJob = Pick<
  JobOf<'mips'>,
  'alpha' | 'inputAlpha' | 'outputAlpha' | 'reduction' | 'container' | 'bleed' | 'alphaCutoff'
> & { storedAs?: StoredAs };

export interface AlphaPlan {
  options: Required<Pick<AlphaJob, 'alpha' | 'inputAlpha' | 'outputAlpha'>>;
  /** Alpha is replaced by 1. */
  opaque: boolean;
  /** What the first conversion does to colour. */
  first: ConvertStep['alpha'];
  /** Means weight colour by alpha. Premultiplied colour is weighted already. */
  weighted: boolean;
  /** Each level is premultiplied last, and that does not feed the next level. */
  premultiplyLast: boolean;
  /** For the file's flag. */
  premultiplied: boolean;
  /** The result has a place for alpha. */
  kept: boolean;
  warnings: Warning[];
}

export function planAlpha(job: AlphaJob, source: Source, role: Role, format: Format): AlphaPlan {
  const averages = (job.reduction ?? 'average') === 'average';
  const fileAlpha = source.premultiplied ? 'premultiplied' : 'straight';
  const inputAlpha = job.inputAlpha === undefined || job.inputAlpha === 'auto' ? fileAlpha : job.inputAlpha;
  const byContainer = role === 'color' && !isInteger(format) ? containerOf(job).alpha : undefined;
  const outputAlpha =
    job.outputAlpha === 'same' ? inputAlpha : (job.outputAlpha ?? byContainer ?? inputAlpha);

  // Straight colour that is drawn without its alpha shows everywhere, so all of it counts.
  const showsAll = isWrittenOpaque(job.storedAs) && outputAlpha === 'straight';
  const weighs = role === 'color' && averages && !isInteger(format) && !showsAll;
  const alpha = job.alpha ?? (weighs ? 'weighted' : 'independent');

  const keepsAlpha = format.channels === 4 && !isBc6h(job.storedAs);
  // One bit makes a texel opaque, or clear and black, so straight colour is premultiplied as it is.
  const oneBit = hasOneBitAlpha(job.storedAs);
  const matters = source.hasAlpha && alpha !== 'opaque';
  // Bleeding and keeping coverage change colour or alpha alone, which only straight colour allows.
  const cutsOut = keepsAlpha && (job.bleed === true || job.alphaCutoff !== undefined || oneBit);
  const straightChain = inputAlpha === 'straight' || outputAlpha === 'straight' || cutsOut;
  const changes =
    matters && straightChain && (inputAlpha === 'premultiplied' || outputAlpha === 'premultiplied');
  if (
    (isInteger(format) && alpha === 'weighted') ||
    (changes && [format, FORMATS[source.format]].some(isInteger))
  ) {
    refuse(
      'integer formats have no alpha from 0 to 1 to weight or multiply by; use alpha=independent and outputAlpha=same, or a normalized format',
    );
  }

  const weighted = matters && keepsAlpha && averages && alpha === 'weighted' && straightChain;
  let first: AlphaPlan['first'] = 'keep';
  if (changes && inputAlpha === 'premultiplied') first = 'unpremultiply';
  else if (changes && !keepsAlpha) first = 'premultiply';
  return {
    options: { alpha, inputAlpha, outputAlpha },
    opaque: source.hasAlpha && alpha === 'opaque',
    first,
    weighted,
    premultiplyLast: changes && keepsAlpha && outputAlpha === 'premultiplied' && !oneBit,
    premultiplied: keepsAlpha && outputAlpha === 'premultiplied',
    kept: keepsAlpha,
    warnings:
      job.alpha === 'weighted' && !(keepsAlpha && averages)
        ? [noEffect('alpha', averages ? `${format.name} has no alpha` : 'only means are weighted')]
        : [],
  };
}
