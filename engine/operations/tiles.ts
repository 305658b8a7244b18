import { CONTAINERS } from '../../core/containers.ts';
import { refuse } from '../../core/errors.ts';
import { FORMATS, plainFormat, type Format } from '../../core/formats.ts';
import type { JobOf } from '../../core/job.ts';
import { BLOCK_SIDES, tiles } from '../../core/operations/tiles.ts';
import type { ChannelSource } from '../../core/steps/convert.ts';
import {
  checkChannelReductions,
  tileLevelSize,
  type ChannelReduction,
  type TileRule,
  type TilesStep,
} from '../../core/steps/tiles.ts';
import { converted, ownChannels, readSource } from '../planning/conversion.ts';
import { countsOf, countWarnings } from '../planning/counts.ts';
import { planOutput } from '../planning/output.ts';
import { unused, type Operands, type Plan } from '../planning/plan.ts';

type TilesJob = JobOf<'tiles'>;

/** The result's format, and a reduction for each of its channels. */
function channelsOf(job: TilesJob, own: Format): [Format, ChannelReduction[]] {
  const { reduction = 'average' } = job;
  const named: ChannelReduction[] = reduction === 'minmax' ? ['min', 'max'] : [reduction].flat();
  const repeats = named.length === 1 || reduction === 'minmax';
  const wanted = repeats ? Math.max(job.swizzle ? 4 : own.channels, named.length) : named.length;
  const fitting = plainFormat('float', 32, wanted);
  const format = job.format ? FORMATS[job.format] : fitting;
  if (format.encoding !== 'float' || format.bits[0] !== 32)
    refuse(`tiles gives float32, not ${format.name}; use format=${fitting.name}, or leave it out`);
  if (format.channels < named.length || (!repeats && format !== fitting))
    refuse(`reduction=${[reduction].flat().join()} does not fit ${format.name}; use format=${fitting.name}`);
  const reductions = format.bits.map(
    (_, channel) => named[repeats ? channel % named.length : channel] ?? 'average',
  );
  checkChannelReductions(reductions);
  return [format, reductions];
}

/** A source of one channel feeds every reduction. */
function channelSources({ swizzle }: TilesJob, own: Format): ChannelSource[] {
  if (!swizzle) return own.channels === 1 ? [0, 0, 0, 0] : ownChannels(own);
  const sources: ChannelSource[] = [...ownChannels(own), 'zero', 'one'];
  return swizzle.split('').map((letter) => sources['rgba01'.indexOf(letter)]);
}

export function planTiles(job: TilesJob, { sources: [source] }: Operands): Plan {
  const {
    edges = 'zero-weight',
    role = 'data',
    nonFinite = 'clamp',
    container = tiles.defaultContainer,
    swizzle,
  } = job;
  const blocks = BLOCK_SIDES.filter((side) => [job.blocks ?? side].flat().includes(side));
  if (nonFinite === 'keep')
    refuse('tiles reduces finite values only, so it cannot use nonFinite=keep; use clamp or error');
  if (CONTAINERS[container].levels !== 'any' && blocks.length > 1 && job.onlyLevel === undefined) {
    refuse(
      `blocks=${blocks.join()} is not a mip chain, so container=${container} cannot hold it; give one side, or use container=raw`,
    );
  }

  const own = FORMATS[source.format];
  const [format, reductions] = channelsOf(job, own);
  const values = converted(readSource(source, role), format, {
    channels: channelSources(job, own),
    makeFinite: true,
  });
  const rule: TileRule = { reductions, edges };
  const levels = blocks.map(Math.log2).map((level): TilesStep => ({
    kind: 'tiles',
    inputs: [values],
    format: format.name,
    ...tileLevelSize(source, level, edges),
    level,
    rule,
  }));
  const primaries = role === 'color' ? source.primaries : 'unspecified';
  const output = planOutput({ ...job, container }, levels, { ...source, premultiplied: false, primaries });
  const resolved = { blocks, reduction: reductions, edges, swizzle, role, format: format.name, nonFinite };
  return {
    ...output,
    recipe: 'texkiln.tiles/1',
    options: { ...resolved, ...output.options },
    warnings: [
      ...unused(job, ['inputAlpha', 'outputAlpha'], 'alpha is one more channel'),
      ...output.warnings,
    ],
    conclude: ({ countsByStep }) => ({
      warnings: countWarnings(countsOf(countsByStep, [values]), format, nonFinite, job),
      figures: {},
    }),
  };
}
