// A header says that a file has alpha, but only its texels say whether that is ever below 1.

import type { Warning } from '../../../core/errors.ts';
import { FORMATS } from '../../../core/formats.ts';
import type { Revision } from '../../../core/revisions.ts';
import type { CountStep } from '../../../core/steps/host.ts';
import { sourceStep, type Step } from '../../../core/steps/step.ts';
import { imageCount } from '../../../core/texture.ts';
import { hasPlainChannels } from '../../kernels/host/channel.ts';
import { stagesOf, type Computed, type Plan, type Source } from '../plan.ts';

/** Level 0 of the layers of one run, whichever way up they lie. */
function storedTexels(source: Source, runs: number): Step {
  if (source.steps) return source.steps[0];
  const { format, operand, arrangement, firstLayer } = source;
  const [width, height] = arrangement?.transpose
    ? [source.height, source.width]
    : [source.width, source.height];
  const stack = imageCount(source, 0) / runs;
  return { ...sourceStep({ format, width, height: height * stack }), operand, firstLayer, stack };
}

/** Only the first stage reads the job's input. */
function withCounted(plan: Plan, step: Step): Plan {
  if (plan.earlier) return { ...plan, earlier: withCounted(plan.earlier, step) };
  return { ...plan, counted: [...(plan.counted ?? []), step] };
}

/** Gives a plan a warning, or one of its revisions, only if some texel of the source is not opaque. */
export function ifTranslucent(
  source: Source,
  plan: Plan,
  { warning, revision }: { warning?: Warning; revision?: Revision },
): Plan {
  const own = FORMATS[source.format];
  if (!source.hasAlpha || own.channels < 4 || !hasPlainChannels(own)) return plan;
  const [{ runs }] = stagesOf(plan);
  const texels = storedTexels(source, runs);
  const count: CountStep = {
    kind: 'count',
    inputs: [texels],
    cutoff: 1,
    format: 'rg32uint',
    width: 1,
    height: 1,
  };
  const isOpaque = ({ countsByStep }: Computed): boolean =>
    countsByStep.get(count)?.covered === runs * texels.width * texels.height;
  return {
    ...withCounted(plan, count),
    idleRevisions: (computed) => [
      ...(plan.idleRevisions?.(computed) ?? []),
      ...(revision && isOpaque(computed) ? [revision] : []),
    ],
    conclude(computed) {
      const findings = plan.conclude(computed);
      return warning && !isOpaque(computed)
        ? { ...findings, warnings: [...findings.warnings, warning] }
        : findings;
    },
  };
}
