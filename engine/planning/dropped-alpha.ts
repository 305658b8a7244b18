// The warning for a result that has no place for its input's alpha.

import type { Warning } from '../../core/errors.ts';
import { FORMATS } from '../../core/formats.ts';
import { traitsOf, type Job } from '../../core/job.ts';
import type { Plan, Source } from './plan.ts';
import { ifTranslucent } from './translucency.ts';

type AlphaJob = Partial<Record<'alpha' | 'outputAlpha' | 'flatten' | 'swizzle' | 'combine', string>>;

export function alphaDropped(cause: string, remedy: string): Warning {
  const message = `${cause}, and some texels of the input are not opaque; ${remedy}, or give allow=alpha-dropped`;
  return { code: 'alpha-dropped', message };
}

function movesAlpha({ swizzle = 'rgba', combine }: AlphaJob): boolean {
  return swizzle.indexOf('a') !== 3 || combine !== undefined;
}

/** The job says what is to become of alpha. */
function decidesAlpha(job: AlphaJob): boolean {
  return (
    movesAlpha(job) ||
    job.alpha === 'opaque' ||
    job.outputAlpha === 'premultiplied' ||
    job.flatten !== undefined
  );
}

/** A format of one or two channels is chosen to keep only those of data, so there the loss is meant. */
function warningFor(job: Job, { header, options }: Plan): Warning | undefined {
  const { takesAs, measures, readsProfile } = traitsOf(job);
  if (measures) return undefined;
  if (takesAs?.alpha === 'opaque')
    return alphaDropped(`${job.op} ignores alpha`, 'flatten the input first with the color operation');
  if (!header || decidesAlpha(job)) return undefined;
  const { channels, name } = FORMATS[header.format];
  const isColor = readsProfile || options.role === 'color';
  const drops = channels === 3 ? options.role !== 'normal' : channels < 3 && isColor;
  return drops ? alphaDropped(`${name} has no alpha`, 'use a format of four channels') : undefined;
}

export function withAlphaCheck(job: Job, source: Source, plan: Plan): Plan {
  const warning = warningFor(job, plan);
  if (warning) return ifTranslucent(source, plan, { warning });
  const revision = 'dropped-alpha/1';
  return plan.revisions?.includes(revision) && !movesAlpha(job)
    ? ifTranslucent(source, plan, { revision })
    : plan;
}
