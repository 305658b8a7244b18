// `combine` and `swizzle`. They move stored codes, before `role` gives those a meaning.

import { refuse, TexkilnError } from '../../../core/errors.ts';
import { FORMATS, isFloat, isInteger, plainFormat, type Format } from '../../../core/formats.ts';
import type { ChannelSource } from '../../../core/steps/convert.ts';
import type { Step } from '../../../core/steps/step.ts';
import { converted, ownChannels, readSource } from '../../planning/conversion.ts';
import type { Plan, Source } from '../../planning/plan.ts';
import { ifTranslucent } from '../../planning/alpha/translucency.ts';
import type { MipsJob } from './mips-job.ts';

/** A channel of one of the sources, or a constant. */
type Pick = { source: number; channel: number } | 'zero' | 'one';

const CONSTANTS: Record<string, Pick | undefined> = { 0: 'zero', 1: 'one' };

function combinedPicks(combine: string | undefined, count: number): Pick[] {
  if (combine === undefined) return [0, 1, 2, 3].map((channel) => ({ source: 0, channel }));
  const picks = combine
    .split(',')
    .map(
      (entry) =>
        CONSTANTS[entry] ?? { source: parseInt(entry, 10), channel: 'rgba'.indexOf(entry.slice(-1)) },
    );
  const used = new Set(picks.flatMap((pick) => (typeof pick === 'string' ? [] : [pick.source])));
  if (used.size !== count || Math.max(...used) >= count)
    refuse(
      `combine=${combine} does not match the ${count} inputs; name each of them, counting from 0, as in 0.r,1.r,2.r`,
    );
  return [0, 1, 2, 3].map((channel) => picks[channel] ?? (channel === 3 ? 'one' : 'zero'));
}

/** An RGBA format of whole bytes that holds all of these. */
function sharedFormat(formats: Format[]): Format {
  const bits = 8 * Math.ceil(Math.max(...formats.map((format) => format.bits[0])) / 8);
  const encodings = new Set(
    formats.map((format) =>
      isFloat(format) ? 'float' : format.encoding === 'srgb' ? 'unorm' : format.encoding,
    ),
  );
  if (encodings.size === 1) return plainFormat([...encodings][0], bits, 4);
  if (!formats.some(isInteger)) return FORMATS.rgba32float;
  throw new TexkilnError(
    'bad-request',
    `combine cannot mix ${formats.map(({ name }) => name).join(' and ')}; convert the inputs to one kind of format first`,
  );
}

function checkSizes(sources: Source[]): void {
  const layout = ({ width, height, depth, layers }: Source): string =>
    `${width}×${height}${depth ? `×${depth}` : ''}${layers > 1 ? ` with ${layers} layers` : ''}`;
  const other = sources.find((source) => layout(source) !== layout(sources[0]));
  if (!other) return;
  const label = (source: Source): string =>
    `${source.name ?? `input ${source.operand}`} is ${layout(source)}`;
  throw new TexkilnError(
    'bad-request',
    `combine needs inputs of one size, but ${label(sources[0])} and ${label(other)}; resize one with the size option first`,
  );
}

/** The one source that the job's inputs make. */
export function packedChannels(
  sources: Source[],
  { combine, swizzle }: { combine?: string; swizzle?: string },
): Source {
  if (combine === undefined && (swizzle ?? 'rgba') === 'rgba') return sources[0];
  checkSizes(sources);
  const combined = combinedPicks(combine, sources.length);
  const picks = (swizzle ?? 'rgba')
    .split('')
    .map((letter) => CONSTANTS[letter] ?? combined['rgba'.indexOf(letter)]);
  const format = sharedFormat(sources.map((source) => FORMATS[source.format]));

  const levelOf = (level: number): Step => {
    // Each source is converted with its channels in their final places, so merging only has to choose.
    const inputs = sources.map((source) => {
      const own = ownChannels(FORMATS[source.format]);
      const channels = picks.map((pick): ChannelSource =>
        typeof pick === 'string' ? pick : own[pick.channel],
      );
      return converted(readSource(source, 'data', level), format, { channels });
    });
    const from = picks.map((pick) => (typeof pick === 'string' ? 0 : pick.source));
    const [{ width, height }] = inputs;
    return inputs.length === 1
      ? inputs[0]
      : { kind: 'merge', inputs, from, format: format.name, width, height };
  };
  const levelCount = Math.min(...sources.map((source) => source.levelCount));
  const [first] = sources;
  const alpha = picks[3];
  return {
    ...first,
    // An sRGB KTX2 file stays colour, though its codes now lie in a plain format.
    declaresFormat: first.declaresFormat && FORMATS[first.format].encoding !== 'srgb',
    format: format.name,
    levelCount,
    steps: Array.from({ length: levelCount }, (_, level) => levelOf(level)),
    hasAlpha: alpha !== 'one',
    premultiplied:
      first.premultiplied && combine === undefined && typeof alpha !== 'string' && alpha.channel === 3,
  };
}

/** Colour that is parted from the alpha that it is multiplied by cannot be made straight again. */
export function withPartedAlphaCheck(job: MipsJob, sources: Source[], packed: Source, plan: Plan): Plan {
  const multiplied = sources.find(({ premultiplied }) => premultiplied);
  const passesForStraight = job.outputAlpha === 'straight' || (packed.hasAlpha && job.alpha !== 'opaque');
  const isStated = (job.inputAlpha ?? 'auto') !== 'auto';
  if (!multiplied || packed.premultiplied || isStated || plan.options.role !== 'color' || !passesForStraight)
    return plan;
  const message =
    "the input's colour is premultiplied, and stays so when its alpha is moved; pack it with outputAlpha=straight first";
  return ifTranslucent(multiplied, plan, { warning: { code: 'alpha-moved', message } });
}
