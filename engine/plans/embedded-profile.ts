import type { InputJob } from '../../core/operations/shared-options.ts';
import { embeddedToSrgb } from './color.ts';
import { readSource } from './conversion.ts';
import type { Source } from './plan.ts';

/** The source as `icc` asks for it: in sRGB, or as it is stored. */
export function withProfile(source: Source, { icc }: Pick<InputJob, 'icc'>): Source {
  if (icc === undefined) return source;
  const heeded = { ...source, warnings: source.warnings.filter(({ code }) => code !== 'icc-ignored') };
  if (icc === 'ignore') return heeded;
  const stored = readSource(source, 'color');
  const { step } = embeddedToSrgb(stored, source);
  if (step === stored.step) return heeded;
  return { ...heeded, steps: [step], levelCount: 1, icc: undefined, space: undefined, primaries: 'bt709' };
}
