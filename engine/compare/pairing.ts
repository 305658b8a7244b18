// Which images of two files are compared, as their headers decide it.

import { refuse, TexkilnError, withoutAdvice, type Warning } from '../../core/errors.ts';
import { checkLimit, type Limits } from '../../core/limits.ts';
import type { CompareOptions } from '../../core/operations/compare.ts';
import { imageCount, levelExtent, textureBytes, type Extent } from '../../core/texture.ts';
import type { Scale } from '../../oracle/compare/scale.ts';
import type { Source } from '../planning/plan.ts';
import { about, named, openTexture, type OpenTexture } from '../run/inputs.ts';
import type { Input } from '../types.ts';
import { scaleFor } from './choose-scale.ts';

export interface PairedLevel {
  level: number;
  extent: Extent;
  /** Which level of each input it is. */
  own: number[];
}

export interface Pairing {
  textures: OpenTexture[];
  levels: PairedLevel[];
  scale: Scale;
  warnings: Warning[];
}

/** The raw options describe whichever input they fit, so that a dump can be compared with a picture. */
async function openEither(input: Input, options: CompareOptions, limits: Limits): Promise<OpenTexture> {
  const opening = openTexture(input, options, limits);
  if (options.rawFormat === undefined) return opening;
  const { cube, volume, channels } = options;
  return opening.catch(() => openTexture(input, { cube, volume, channels }, limits).catch(() => opening));
}

function describe(source: Source, level: number): string {
  const { width, height } = levelExtent(source, level);
  const count = imageCount(source, level);
  return `${count > 1 ? `${count} images of ` : ''}${width}×${height}`;
}

function pairLevels(sources: Source[], labels: string[], { onlyLevel }: CompareOptions): PairedLevel[] {
  const counts = sources.map(({ levelCount }) => levelCount);
  const last = Math.min(...counts.filter((count) => count > 1), Math.max(...counts)) - 1;
  if (onlyLevel !== undefined && onlyLevel > last)
    refuse(`onlyLevel ${onlyLevel} is past the last level; use 0 to ${last}`);
  const numbers = onlyLevel === undefined ? [...Array(Math.min(...counts)).keys()] : [onlyLevel];
  const levels = numbers.map((level) => {
    const own = counts.map((count) => (count === 1 ? 0 : level));
    return { level, own, extent: levelExtent(sources[0], own[0]) };
  });
  const sizesOf = ({ own }: PairedLevel): string[] =>
    sources.map((source, side) => describe(source, own[side]));
  // The smaller levels of a volume have fewer images than those of an array.
  const alike = levels.filter((level) => new Set(sizesOf(level)).size === 1);
  if (alike[0] === levels[0]) return alike;
  const [first, second] = sizesOf(levels[0]);
  throw new TexkilnError(
    'bad-request',
    `${labels[0]} is ${first} and ${labels[1]} is ${second}; give two of one size, or resize one with the size option of mips`,
  );
}

export async function pair(
  options: CompareOptions,
  inputs: readonly Input[],
  limits: Limits,
): Promise<Pairing> {
  if (!Array.isArray(inputs) || inputs.length !== 2)
    throw new TexkilnError(
      'bad-request',
      `compare takes a list of two inputs, and was given ${Array.isArray(inputs) ? inputs.length : 'no list'}; give both`,
    );
  const files = inputs.map(named);
  checkLimit(limits, 'maxUploadBytes', 'input byte count', files[0].bytes.length + files[1].bytes.length);
  const labels = files.map(({ name }, side) => name || `input ${side + 1}`);
  const textures = await Promise.all(
    files.map((file, side) =>
      about(labels[side], openEither({ ...file, name: labels[side] }, options, limits)),
    ),
  );
  const sources = textures.map(({ source }) => source);
  checkLimit(
    limits,
    'maxDecodedBytes',
    'texel byte count',
    textureBytes(sources[0]) + textureBytes(sources[1]),
  );

  const levels = pairLevels(sources, labels, options);
  const { differenceLevel, onlyLevel } = options;
  if (differenceLevel !== undefined && !levels.some(({ level }) => level === differenceLevel))
    refuse(
      `differenceLevel ${differenceLevel} is not compared; use one of ${levels.map(({ level }) => level).join(', ')}`,
    );
  const [scale, ofScale] = scaleFor(sources, options);
  const longer = sources.find(({ levelCount }) => onlyLevel === undefined && levelCount > levels.length);
  const message = `${longer?.name} has ${longer?.levelCount} levels, and the other input matches only ${levels.length}; the rest are not compared`;
  const warnings = [
    ...sources.flatMap(({ name, warnings }) =>
      warnings.map((own) => withoutAdvice({ ...own, message: `${name}: ${own.message}` })),
    ),
    ...(longer ? [{ code: 'levels-ignored', message }] : []),
    ...ofScale,
  ];
  return { textures, levels, scale, warnings };
}
