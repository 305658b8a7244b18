// The warning for a result that has no place for its input's alpha.

import type { Warning } from '../../../core/errors.ts';
import { FORMATS } from '../../../core/formats.ts';
import { traitsOf, type Job } from '../../../core/job.ts';
import type { Plan, Source } from '../plan.ts';
import { isBc6h, type StoredAs } from '../blocks/stored-as.ts';
import { ifTranslucent } from './translucency.ts';

type AlphaJob = Partial<Record<'alpha' | 'outputAlpha' | 'flatten' | 'swizzle' | 'combine', string>>;

export function alphaDropped(cause: string, remedy: string): Warning {
  const message = `${cause}, and some texels of the input are not opaque; ${remedy}, or give allow=alpha-dropped`;
  return { code: 'alpha-dropped', message };
}

/** The job says what is to become of alpha. */
function decidesAlpha({ swizzle = 'rgba', combine, alpha, outputAlpha, flatten }: AlphaJob): boolean {
  const moves = swizzle.indexOf('a') !== 3 || combine !== undefined;
  return moves || alpha === 'opaque' || outputAlpha === 'premultiplied' || flatten !== undefined;
}

/** A format of one or two channels is chosen to keep only those of data, so there the loss is meant. */
function warningFor(job: Job & { storedAs?: StoredAs }, { header, options }: Plan): Warning | undefined {
  const { takesAs, measures, readsProfile } = traitsOf(job);
  if (measures) return undefined;
  if (takesAs?.alpha === 'opaque')
    return alphaDropped(`${job.op} ignores alpha`, 'flatten the input first with the color operation');
  // Without a mask, `bleed` uses alpha up as coverage.
  if (!header || decidesAlpha(job) || (options.bleed && !options.mask)) return undefined;
  const channels = isBc6h(job.storedAs) ? 3 : FORMATS[header.format].channels;
  const isColor = readsProfile || options.role === 'color';
  const drops = channels === 3 ? options.role !== 'normal' : channels < 3 && isColor;
  return drops ? alphaDropped(`${header.format} has no alpha`, 'use a format of four channels') : undefined;
}

export function withAlphaCheck(job: Job, source: Source, plan: Plan): Plan {
  const warning = warningFor(job, plan);
  return warning ? ifTranslucent(source, plan, { warning }) : plan;
}
