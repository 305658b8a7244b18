// What a planner must know of the block format that its texels are bound for.

import { FORMATS, storesAlpha, type Format } from '../../../core/formats.ts';
import { mips } from '../../../core/operations/mips.ts';
import { alphaThresholdFor } from './texels.ts';
import type { Source } from '../plan.ts';

export interface StoredAs {
  format: Format;
  /** The least alpha code that passes the job's alpha test, if it has one and the blocks have alpha. */
  alphaThreshold?: number;
}

/** A job, or a step of a pipeline that has not been checked yet. */
type Given = Partial<Record<'op' | 'format' | 'alphaCutoff', unknown>> & { steps?: Given[] };

/** `pack` keeps the levels that it is given, so in a pipeline it takes the alpha test of the step before. */
function alphaCutoffOf(job: Given): number | undefined {
  const maker = (job.steps ?? [job]).findLast(({ op }) => String(op).toLowerCase() !== 'pack');
  return mips.options.alphaCutoff.safeParse(maker?.alphaCutoff).data;
}

export function storedAs(job: Given, format: Format): StoredAs {
  const cutoff = alphaCutoffOf(job);
  if (!cutoff || !storesAlpha(format)) return { format };
  return { format, alphaThreshold: alphaThresholdFor(cutoff) };
}

export function hasOneBitAlpha(stored: StoredAs | undefined): boolean {
  return stored?.format.codec === 'bc1' && stored.alphaThreshold !== undefined;
}

/** It is planned in RGBA8, and its blocks have no alpha. */
export function isWrittenOpaque(stored: StoredAs | undefined): boolean {
  if (stored?.format.codec === 'etc2') return !storesAlpha(stored.format);
  return stored?.format.codec === 'bc1' && stored.alphaThreshold === undefined;
}

/** BC6H is planned in RGBA halves, but is treated as the other HDR formats of three channels are. */
export function isBc6h(stored: StoredAs | undefined): boolean {
  return stored?.format.codec === 'bc6h';
}

/** The first format of more than 8 bits among the job's sources, and those that it gives its earlier steps. */
export function deepFormat(job: Given, sources: Source[]): Format | undefined {
  const given = [...sources, ...(job.steps ?? [])].map(
    ({ format }) => mips.options.format.safeParse(format).data,
  );
  return Object.values(FORMATS).find(({ name, bits }) => bits[0] > 8 && given.includes(name));
}
