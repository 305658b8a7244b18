// From a source's stored values to a format, by what their codes mean.

import { refuse, type Warning } from '../../core/errors.ts';
import {
  FORMATS,
  isFloat,
  isInteger,
  plainFormat,
  reinterpreted,
  type Format,
  type FormatName,
} from '../../core/formats.ts';
import type { Role } from '../../core/operations/shared-options.ts';
import type { ChannelSource, ConvertStep } from '../../core/steps/convert.ts';
import { sourceStep, type Step } from '../../core/steps/step.ts';
import { cropLayers } from '../../core/steps/update.ts';
import { levelExtent, levelSize } from '../../core/texture.ts';
import type { Source } from './plan.ts';

/** An image, and whether its colour codes are sRGB-encoded. Only 8-bit formats can say that themselves. */
export interface Read {
  step: Step;
  srgb: boolean;
}

export type Changes = Partial<
  Pick<ConvertStep, 'channels' | 'alpha' | 'rounding' | 'makeFinite' | 'measure'>
>;

function volumeLevel(source: Source, format: FormatName, level: number): Step {
  const { arrangement, operand } = source;
  if (arrangement?.transpose || arrangement?.mirrorX)
    refuse('orient=exif cannot turn the slices of a volume; turn the files in a job of their own first');
  const { width, height, depth = 1 } = levelExtent(source, level);
  const file: Step = {
    ...sourceStep({ format, width, height: height * depth }, level),
    operand,
    stack: depth,
  };
  return arrangement ? cropLayers(file, depth, 0, depth, true) : file;
}

/** A level of a source, with the meaning that `role` gives it. */
export function readSource(source: Source, role: Role, level = 0): Read {
  const own = FORMATS[source.format];
  const srgb = role === 'color' && (own.encoding === 'unorm' || own.encoding === 'srgb');
  const plain = own.encoding === 'srgb' ? reinterpreted(own, 'unorm')! : own;
  const { name } = (srgb ? reinterpreted(own, 'srgb') : undefined) ?? plain;
  const made = source.steps?.[level];
  // An image that earlier steps made keeps its codes too, whichever way they are now read.
  if (made)
    return { step: name === made.format ? made : converted({ step: made, srgb }, FORMATS[name]), srgb };
  if (source.depth) return { step: volumeLevel(source, name, level), srgb };
  const { arrangement, operand, firstLayer } = source;
  const { width, height } = levelSize(source, level);
  const fileSize = arrangement?.transpose ? { width: height, height: width } : { width, height };
  const file: Step = { kind: 'source', inputs: [], operand, level, firstLayer, format: name, ...fileSize };
  return {
    step: arrangement
      ? { kind: 'arrange', inputs: [file], format: name, width, height, ...arrangement }
      : file,
    srgb,
  };
}

export function asRead(step: Step): Read {
  return { step, srgb: FORMATS[step.format].encoding === 'srgb' };
}

/** The format that holds a source unchanged. sRGB codes with no sRGB format of their own become half floats. */
export function defaultFormat({ step, srgb }: Read): Format {
  const own = FORMATS[step.format];
  return srgb && own.encoding !== 'srgb' ? plainFormat('float', 16, own.channels) : own;
}

/** One channel is grey. Otherwise missing colour is 0, and missing alpha is 1. */
export function ownChannels({ channels }: Format): ChannelSource[] {
  if (channels === 1) return [0, 0, 0, 'one'];
  return [0, 1, channels > 2 ? 2 : 'zero', channels > 3 ? 3 : 'one'];
}

/** The image in `format`, or the image itself where nothing would change. */
export function converted({ step, srgb }: Read, format: Format, changes: Changes = {}): Step {
  const own = FORMATS[step.format];
  const convert: ConvertStep = {
    kind: 'convert',
    inputs: [step],
    format: format.name,
    width: step.width,
    height: step.height,
    decodeSrgb: srgb && !isInteger(format),
    channels: changes.channels ?? ownChannels(own),
    alpha: changes.alpha ?? 'keep',
    rounding: changes.rounding ?? ['nearest', 'nearest', 'nearest', 'nearest'],
    makeFinite: changes.makeFinite ?? false,
    measure: changes.measure ?? false,
  };
  const mayHoldNonFinite = isFloat(own) && own.encoding !== 'shared-exponent';
  const changesNonFinite = convert.makeFinite || convert.rounding.some((rounding) => rounding !== 'nearest');
  const unchanged =
    own === format &&
    srgb === (format.encoding === 'srgb') &&
    convert.alpha === 'keep' &&
    format.bits.every((_, channel) => convert.channels[channel] === channel) &&
    !(mayHoldNonFinite && changesNonFinite);
  return unchanged ? step : convert;
}

/** A role and a format that disagree about the transfer function still work, but change the codes. */
export function transferWarnings({ step, srgb }: Read, format: Format): Warning[] {
  if (srgb && !isFloat(format) && !isInteger(format) && format.encoding !== 'srgb' && format.bits[0] < 16) {
    const message = `${format.name} holds linear light, so dark colours will band; use an sRGB format, or role=data to keep the codes`;
    return [{ code: 'linear-colour', message }];
  }
  const own = FORMATS[step.format];
  if (!srgb && format.encoding === 'srgb' && !isFloat(own) && !isInteger(own)) {
    const message = `the values were taken as linear and encoded for ${format.name}; give role=color if they are sRGB already`;
    return [{ code: 'encoded-data', message }];
  }
  return [];
}
