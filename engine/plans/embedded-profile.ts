import { FORMATS, isInteger } from '../../core/formats.ts';
import type { InputJob } from '../../core/operations/shared-options.ts';
import { embeddedToSrgb } from './color.ts';
import { readSource } from './conversion.ts';
import type { Source } from './plan.ts';

/** The source as `icc` asks for it: in sRGB, or as it is stored. */
export function withProfile(source: Source, { icc }: Pick<InputJob, 'icc'>): Source {
  if (icc !== 'convert' || source.declaresFormat || isInteger(FORMATS[source.format])) return source;
  const stored = Array.from({ length: source.levelCount }, (_, level) => readSource(source, 'color', level));
  const steps = stored.map((level) => embeddedToSrgb(level, source).step);
  if (steps[0] === stored[0].step) return source;
  return {
    ...source,
    steps,
    icc: undefined,
    space: undefined,
    taggedTransfer: undefined,
    primaries: 'bt709',
  };
}
