// Each step is judged from its inputs as they were stored, so that allowed rounding does not add up.

import type { LevelVerdict } from '../core/report.ts';
import type { Reduction, Slices } from '../core/steps/resample.ts';
import { stepsFor, type Step } from '../core/steps/step.ts';
import type { Image } from '../core/texture.ts';
import { bandsOf, rowsOf, type Band } from './bands.ts';
import { boundBands, checkBounds, type Bound } from './bounds.ts';
import { byteMeansSkipper, isByteMean } from './byte-means.ts';
import { expectationFrom, readingsOf, type Readings } from './intermediates.ts';
import { judgeTexels } from './judge-texels.ts';
import { chooseTexels, sampleSize } from './sampling/sample.ts';
import type { Rows } from './texels.ts';
import { addFindings, judgementOf, pictureOf, type Findings, type Terms } from './verdict.ts';

/** What is to be judged of a result. */
export interface Scope {
  /** The step of each level. */
  levels: Step[];
  /** Steps that ran only for what they count. */
  counted?: Step[];
  /** The result is someone else's, so it has no steps between its levels. */
  foreign?: boolean;
  /** The candidate's level 0 is the source, so there is nothing to compare it with. */
  ownSource?: boolean;
  /** Ask only that each level is a conservative bound of this kind. */
  bounds?: Reduction;
}

/** One step's image, against the images of `inputs`. */
export interface Check {
  level: number;
  step: Step;
  inputs: Step[];
  bounds?: Bound;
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

/** A step that is not a level counts toward the first level that needs it. */
export function checksOf({ levels, counted = [], foreign, ownSource, bounds }: Scope): Check[] {
  const seen = new Map<Step, number>();
  return levels.flatMap((output, level): Check[] => {
    if (level === 0 && ownSource) return [];
    if (bounds)
      return [
        {
          level,
          step: output,
          inputs: [unfolded(output)],
          bounds: { reduction: bounds, slices: foldedSlices(output) ?? { from: 1, to: 1 } },
        },
      ];
    if (foreign)
      return [{ level, step: output, inputs: output.kind === 'source' ? [output] : output.inputs }];
    const steps = stepsFor(level === 0 ? [...counted, output] : [output], seen);
    for (const step of steps) seen.set(step, level);
    return steps
      .filter(({ kind }) => kind !== 'source')
      .map((step) => ({ level, step, inputs: step.inputs }));
  });
}

/** The images of one layer. */
export interface Exhibit {
  /** The sources and, unless there is a candidate, the levels and any steps between them. */
  images: Map<Step, Image>;
  /** Someone else's image of each level. */
  candidate?: Image[];
}

/** The image that a check may take for one of its inputs. If there is none, the oracle works it out. */
export function givenImage(
  { levels, foreign, ownSource, bounds }: Scope,
  { images, candidate }: Exhibit,
  check: Check | undefined,
  input: Step,
): Image | undefined {
  const level = levels.indexOf(input);
  // Under `bounds` the oracle converts the source itself: a backend's conversion might have rounded inward.
  const fromCandidate = bounds ? level === 0 && ownSource : level >= 0 && input !== check?.step;
  if (candidate && fromCandidate) return candidate[level];
  return input.kind === 'source' || !(bounds ?? foreign) ? images.get(input) : undefined;
}

export function bandsOfCheck({ step, inputs, bounds }: Check, { full = false }: Terms): Band[] {
  return bounds ? boundBands(inputs[0], step, bounds) : bandsOf(step, full);
}

/** `inputs` and `actual` need hold only the band's rows. */
export function judgeBand(
  { step, bounds }: Check,
  band: Band,
  terms: Terms,
  inputs: Readings<Rows>[],
  actual: Rows,
): Findings {
  if (bounds) return checkBounds(inputs[0][0], actual, bounds, band, terms);
  const size = terms.full ? undefined : sampleSize(step);
  const marks =
    size === undefined ? undefined : chooseTexels(step, size, inputs[0][0], actual, band.top, band.bottom);
  const skip =
    isByteMean(step) && inputs[0].length === 1 ? byteMeansSkipper(step, inputs[0][0], actual) : undefined;
  return judgeTexels(expectationFrom(step, inputs), actual, band, terms, { marks, skip });
}

/** The texels of a level that has no check. A source is the same image, unless it is the candidate's. */
export function unjudgedTexels({ levels, ownSource }: Scope, level: number): number {
  return level === 0 && ownSource ? 0 : levels[level].width * levels[level].height;
}

/** Judges one layer on this thread. A verdict has its RGB difference image, where that was asked for. */
export function judge(
  evidence: Omit<Scope, 'foreign'> & Exhibit & Terms,
): (LevelVerdict & { picture?: Uint8Array })[] {
  const scope = { ...evidence, foreign: evidence.candidate !== undefined };
  const derived = new Map<Step, Readings>();
  const readings = (step: Step, check?: Check): Readings => {
    const given = givenImage(scope, evidence, check, step);
    if (given) return [given];
    if (!derived.has(step)) {
      const inputs = step.inputs.map((input) => readings(input));
      derived.set(step, readingsOf(step, { top: 0, bottom: step.height }, inputs));
    }
    return derived.get(step)!;
  };
  const findingsOf = (check: Check): Findings => {
    const inputs = check.inputs.map((input) => readings(input, check));
    const actual =
      evidence.candidate?.[check.level] ?? evidence.images.get(check.step) ?? readings(check.step)[0];
    return bandsOfCheck(check, evidence)
      .map((band) => {
        const read = inputs.map((images) => images.map((image) => rowsOf(image, band.reads)));
        return judgeBand(check, band, evidence, read, rowsOf(actual, band));
      })
      .reduce(addFindings);
  };
  const checks = checksOf(scope);
  return evidence.levels.map((output, level) => {
    const found = checks
      .filter((check) => check.level === level)
      .map((check): [Step, Findings] => [check.step, findingsOf(check)]);
    const judgement = judgementOf(level, output, found, evidence, unjudgedTexels(scope, level));
    return {
      ...judgement.verdict,
      ...(evidence.picture && { picture: pictureOf(judgement, evidence.layer) }),
    };
  });
}
