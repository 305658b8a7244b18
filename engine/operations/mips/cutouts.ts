// `bleed` and `alphaCutoff`, for textures whose alpha cuts out a shape.

import { refuse } from '../../../core/errors.ts';
import { FORMATS } from '../../../core/formats.ts';
import type { Counts } from '../../../core/steps/counts.ts';
import type { CountStep } from '../../../core/steps/host.ts';
import type { Wrap } from '../../../core/steps/resample.ts';
import type { Step } from '../../../core/steps/step.ts';
import { shapeOf } from '../../../core/texture.ts';
import { hasPlainChannels } from '../../kernels/host/channel.ts';

export function checkPlainChannels(option: string, { format }: Step): void {
  if (hasPlainChannels(FORMATS[format])) return;
  refuse(`${option} cannot work on ${format}; use a unorm, sRGB, float16 or float32 format`);
}

export function bled(input: Step, wrap: [Wrap, Wrap], radius: number | undefined): Step {
  checkPlainChannels('bleed', input);
  return { kind: 'bleed', inputs: [input], wrap, radius, ...shapeOf(input) };
}

export interface Coverage {
  levels: Step[];
  /** The step that counts each level's covered texels. */
  counters: Step[];
  /** The share of each level's texels that pass, over all layers. `null` for a level that was not made. */
  reached(countsByStep: Map<Step, Counts>, layers: number): (number | null)[];
}

/** Gives every level the coverage of level 0. That does not feed the next level. */
export function withCoverage(chain: Step[], cutoff: number, wrap: [Wrap, Wrap]): Coverage {
  const [base] = chain;
  checkPlainChannels('alphaCutoff', base);
  const count: CountStep = { kind: 'count', inputs: [base], cutoff, format: 'rg32uint', width: 1, height: 1 };
  const levels = chain.map((level): Step =>
    level === base ? base : { kind: 'coverage', inputs: [level, count], cutoff, wrap, ...shapeOf(level) },
  );
  return {
    levels,
    counters: levels.with(0, count),
    reached: (countsByStep, layers) =>
      levels.map((level) => {
        const covered = countsByStep.get(level === base ? count : level)?.covered;
        return covered === undefined ? null : covered / (level.width * level.height * layers);
      }),
  };
}
