// The figures that come from counting texels, and those of compression.

import { FORMATS, isFloat } from '../../core/formats.ts';
import type { BlockStep } from '../../core/steps/blocks.ts';
import type { Step } from '../../core/steps/step.ts';
import { encodesAlpha } from '../blocks/block.ts';
import { addTallies, emptyTally, type Tally } from '../expectation.ts';
import { highest, lowest } from '../rounding.ts';
import { codeOfHalf } from '../texels.ts';
import { near, type Expected, type ExpectedFigures } from './expected.ts';

/** Of each step that ran, over all layers. */
export type Tallies = Map<Step, Tally>;

/** These figures are rounded to two decimals. */
const HALF_HUNDREDTH = 0.005 + 2 ** -30;

export function tallyOver(steps: Step[], tallies: Tallies): Tally {
  return [...new Set(steps)]
    .map((step) => tallies.get(step) ?? emptyTally())
    .reduce(addTallies, emptyTally());
}

export function countFigures({ counts, margins }: Tally): ExpectedFigures {
  const { light } = counts;
  return {
    nan: counts.nan,
    infinite: counts.infinite,
    clamped: near(counts.clamped, margins.clamped),
    maxRelativeError: near(counts.maxRelativeError, margins.maxRelativeError),
    covered: counts.covered,
    light: light && {
      fireflies: near(light.fireflies, margins.light!.fireflies),
      energy: near(light.energy, margins.light!.energy),
      removed: near(light.removed, margins.light!.removed),
    },
  };
}

export function fireflyFigures({ counts, margins }: Tally): ExpectedFigures {
  const { fireflies, energy, removed } = counts.light!;
  const doubt = margins.light!;
  return {
    fireflies: near(fireflies, doubt.fireflies),
    energyRemoved: energy > 0 ? near(removed / energy, (2 * doubt.removed) / energy + 2 ** -50) : 0,
  };
}

function shareOf(covered: number, texels: number): Expected {
  return near(covered / texels, 2 ** -50);
}

/** Null for a level that was not made. */
export function coverageByLevel(steps: Step[], tallies: Tallies, layers: number): Expected[] {
  return steps.map((step) => {
    const covered = tallies.get(step)?.counts.covered;
    const { width, height } = step.kind === 'count' ? step.inputs[0] : step;
    return covered === undefined ? null : shareOf(covered, width * height * layers);
  });
}

/** One level of blocks, over all its layers. */
export interface Encoded extends Tally {
  step: BlockStep;
  texels: number;
}

/** The ratio of the largest error that the codes could have to the root mean square of those that they do have. */
function psnrOf(levels: Encoded[], channels: number): number {
  const format = FORMATS[levels[0].step.inputs[0].format];
  const peak = isFloat(format) ? codeOfHalf(65504) : highest(format, 0) - lowest(format, 0);
  let [squares, samples] = [0, 0];
  for (const { step, texels, counts } of levels) {
    for (let c = 0; c < channels; c++) {
      squares += counts.squaredErrors![c];
      // BC1 keeps no colour for a clear texel.
      samples += FORMATS[step.format].codec === 'bc1' ? (counts.covered ?? texels) : texels;
    }
  }
  return 20 * Math.log10(peak / Math.sqrt(squares / samples));
}

/** In dB, and not finite where nothing was lost. Alpha counts only where the format holds it and some texel is translucent. */
export function psnrs(levels: Encoded[]): { all: number; byLevel: number[]; channels: string } {
  const { name: format, channels: held } = FORMATS[levels[0].step.format];
  const hasAlpha = encodesAlpha(format) && levels.some(({ counts }) => counts.translucent);
  const channels = held === 4 && !hasAlpha ? 3 : held;
  return {
    all: psnrOf(levels, channels),
    byLevel: levels.map((level) => psnrOf([level], channels)),
    channels: 'rgba'.slice(0, channels),
  };
}

/** `chainLength` is that of the `coverage` that the job had before compression, or 0. */
export function blockFigures(levels: Encoded[], firstLevel: number, chainLength: number): ExpectedFigures {
  const { all, byLevel, channels } = psnrs(levels);
  const { alphaThreshold, normalChannels } = levels[0].step;
  const figures: ExpectedFigures = {
    psnr: near(all, HALF_HUNDREDTH),
    psnrByLevel: byLevel.map((psnr) => near(psnr, HALF_HUNDREDTH)),
    psnrChannels: channels,
  };
  if (chainLength > 0 || alphaThreshold !== undefined) {
    figures.coverage = Array.from(
      { length: Math.max(chainLength, firstLevel + levels.length) },
      (_, index) => {
        const level: Encoded | undefined = levels[index - firstLevel];
        return level ? shareOf(level.counts.covered ?? level.texels, level.texels) : null;
      },
    );
  }
  if (normalChannels) {
    const { counts, margins } = levels.reduce(addTallies, emptyTally());
    const texels = levels.reduce((sum, level) => sum + level.texels, 0);
    figures.meanAngleError = near(counts.angles!.sum / texels, margins.angles!.sum / texels + HALF_HUNDREDTH);
    figures.maxAngleError = near(counts.angles!.max, margins.angles!.max + HALF_HUNDREDTH);
  }
  return figures;
}
