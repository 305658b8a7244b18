import type { Reduction, Slices } from '../core/steps/resample.ts';
import { stepsFor, type Step } from '../core/steps/step.ts';
import type { Image } from '../core/texture.ts';
import { checkBounds } from './bounds.ts';
import { compare } from './comparison.ts';
import { expectation, imageOf } from './evaluate.ts';
import { expectationFrom, type Readings } from './intermediates.ts';
import { openVerdict, type Judgement, type Terms } from './verdict.ts';

/** One layer of a result, to be judged. */
export interface Evidence extends Terms {
  /** The step of each level. */
  levels: Step[];
  /** The sources and, unless there is a candidate, the levels and any steps between them. */
  images: Map<Step, Image>;
  /** Someone else's image of each level. */
  candidate?: Image[];
  /** The candidate's level 0 is the source, so there is nothing to compare it with. */
  ownSource?: boolean;
  /** Ask only that each level is a conservative bound of this kind. */
  bounds?: Reduction;
}

type LevelCheck = (verdict: Judgement, output: Step) => void;

/** A step that is not a level counts toward the first level that needs it. */
function everyStep(evidence: Evidence): LevelCheck {
  const { images } = evidence;
  const judged = new Set<Step>();
  return (verdict, output) => {
    for (const step of stepsFor([output])) {
      if (judged.has(step) || step.kind === 'source') continue;
      judged.add(step);
      const inputs = step.inputs.map((input) => imageOf(input, images));
      const checked = compare(verdict, expectation(step, inputs), imageOf(step, images), evidence);
      if (step.width === output.width && step.height === output.height)
        verdict.texels = Math.min(verdict.texels, checked);
    }
  };
}

function candidateLevels(evidence: Evidence, candidate: Image[]): LevelCheck {
  const { levels, images } = evidence;
  const readings: Readings = new Map([...images].map(([step, image]) => [step, [image]]));
  for (const [level, step] of levels.entries()) readings.set(step, [candidate[level]]);
  return (verdict, output) => {
    const expected =
      output.kind === 'source'
        ? expectation(output, [images.get(output)!])
        : expectationFrom(output, readings);
    verdict.texels = compare(verdict, expected, candidate[verdict.level], evidence);
  };
}

/** What a level is a fold of. */
function unfolded(step: Step): Step {
  return step.kind === 'resample' && step.reduction !== 'average' ? unfolded(step.inputs[0]) : step;
}

/** The depth of that, and of the level. */
function foldedSlices(step: Step): Slices | undefined {
  if (step.kind !== 'resample' || step.reduction === 'average') return undefined;
  const from = (foldedSlices(step.inputs[0]) ?? step.slices)?.from;
  return from === undefined ? undefined : { from, to: step.slices?.to ?? 1 };
}

function onlyBounds(evidence: Evidence, reduction: Reduction): LevelCheck {
  const { levels, images, candidate, ownSource } = evidence;
  // The oracle converts the source itself: a backend's conversion might have rounded inward.
  const sources = new Map([...images].filter(([{ kind }]) => kind === 'source'));
  if (candidate && ownSource) sources.set(levels[0], candidate[0]);
  return (verdict, output) => {
    const image = candidate?.[verdict.level] ?? imageOf(output, images);
    checkBounds(
      verdict,
      imageOf(unfolded(output), sources),
      image,
      reduction,
      evidence,
      foldedSlices(output),
    );
  };
}

function checkFor(evidence: Evidence): LevelCheck {
  if (evidence.bounds) return onlyBounds(evidence, evidence.bounds);
  return evidence.candidate ? candidateLevels(evidence, evidence.candidate) : everyStep(evidence);
}

/** Judges each step from its inputs as they were stored, so that allowed rounding does not add up. */
export function judge(evidence: Evidence): Judgement[] {
  const check = checkFor(evidence);
  let failed = false;
  return evidence.levels.map((output, level) => {
    const verdict = openVerdict(level, output, evidence);
    if ((level === 0 && evidence.ownSource) || (failed && evidence.stopEarly)) verdict.texels = 0;
    else check(verdict, output);
    failed ||= verdict.mismatches > 0;
    return verdict;
  });
}
