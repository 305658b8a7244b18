// `maxLuminance`, and the figures that say what it took.

import { LUMINANCE } from '../../core/color/luminance.ts';
import type { ClampStep } from '../../core/steps/host.ts';
import type { Step } from '../../core/steps/step.ts';
import { shapeOf } from '../../core/texture.ts';
import type { Plan, Source } from './plan.ts';

/** `input` is `rgba32float`. Without a limit there is no step. */
export function clamped(
  input: Step,
  limit: number | undefined,
  { primaries }: Source,
  weighting: ClampStep['weighting'],
): ClampStep | undefined {
  if (limit === undefined) return undefined;
  const coefficients = LUMINANCE[primaries];
  return { kind: 'clamp', inputs: [input], ...shapeOf(input), limit, coefficients, weighting };
}

/** The plan with the figures of the step that clamps its input, if one does. */
export function withFireflyFigures(plan: Plan, step: ClampStep | undefined): Plan {
  if (!step) return plan;
  return {
    ...plan,
    options: { ...plan.options, maxLuminance: step.limit },
    counted: [...(plan.counted ?? []), step],
    figureRules: [...(plan.figureRules ?? []), { kind: 'fireflies', step }],
    conclude(computed) {
      const findings = plan.conclude(computed);
      const { fireflies, energy, removed } = computed.countsByStep.get(step)!.light!;
      const energyRemoved = energy > 0 ? removed / energy : 0;
      return { ...findings, figures: { ...findings.figures, fireflies, energyRemoved } };
    },
  };
}
