// The format that holds a colour conversion's result, and what its file can say about it.

import { transferOf, TRANSFERS } from '../../../core/color/curve.ts';
import { withCurve, type ColorSpace } from '../../../core/color/space.ts';
import { claimedTransfer } from '../../../core/color/tagging.ts';
import { containerOf, DEFAULT_CONTAINER } from '../../../core/containers.ts';
import type { Warning } from '../../../core/errors.ts';
import { FORMATS, isFloat, plainFormat, type Format } from '../../../core/formats.ts';
import type { TextureHeader } from '../../../core/texture.ts';
import { outputFormat, type OutputJob } from '../../planning/output.ts';
import { formatRemedy, type Destination } from '../../planning/targets/remedies.ts';

/** The source's depth, except that linear light needs more than 8 bits. */
export function colorFormat(job: OutputJob, own: Format, channels: number, to: ColorSpace): Format {
  if (job.format) return FORMATS[job.format];
  const transfer = transferOf(to.curves);
  const eightBit = own.bits[0] === 8 && transfer !== 'linear';
  const { fallback = isFloat(own) ? 'float' : undefined } = containerOf(job);
  if (fallback === 'float')
    return outputFormat(job, plainFormat('float', own.bits[0] === 32 ? 32 : 16, channels), 'color');
  if (eightBit) return FORMATS[transfer === 'srgb' ? 'rgba8unorm-srgb' : 'rgba8unorm'];
  return plainFormat(own.bits[0] === 8 && fallback !== 'unorm' ? 'float' : 'unorm', 16, channels);
}

/** A sampler takes a float as linear and decodes an sRGB format, so only the others can hold any curve. */
export function storedSpace(to: ColorSpace, format: Format): ColorSpace {
  if (isFloat(format)) return withCurve(to, TRANSFERS.linear);
  return format.encoding === 'srgb' && transferOf(to.curves) !== 'srgb' ? withCurve(to, TRANSFERS.srgb) : to;
}

export function storageWarnings(to: ColorSpace, header: TextureHeader, job: Destination): Warning[] {
  const { container = DEFAULT_CONTAINER } = job;
  const format = FORMATS[header.format];
  const transfer = transferOf(to.curves);
  const warnings: Warning[] = [];
  const warn = (code: string, problem: string, remedy: string): number =>
    warnings.push({ code, message: `${problem}; ${formatRemedy(job, code, remedy)}` });
  if (format.encoding === 'srgb' && transfer !== 'srgb') {
    warn(
      'curve-replaced',
      `${format.name} holds the sRGB curve, which replaced that of the space asked for`,
      'use a unorm format to keep it',
    );
  }
  if (format.encoding === 'unorm' && format.bits[0] < 16 && transfer === 'linear')
    warn('linear-colour', `linear light in ${format.name} makes dark colours band`, 'use a 16-bit format');
  const unnamed = [
    ...(header.primaries === 'unspecified' ? ['primaries'] : []),
    ...(claimedTransfer(header) ? [] : ['transfer function']),
  ];
  if (container === 'ktx2' && unnamed.length > 0) {
    warn(
      'untagged-colour',
      `KTX2 cannot name the ${unnamed.join(' and ')} of this result in ${format.name}, so the file says "unspecified"`,
      'tell its readers, or use container=png',
    );
  }
  return warnings;
}
