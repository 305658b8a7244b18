// What a job's figures should be, and what its steps should have counted.

import type { FigureVerdict } from '../../../core/report.ts';
import { emptyCounts, type Counts } from '../../../core/steps/counts.ts';
import type { FigureRule, Survey } from '../../../core/steps/figures.ts';
import { TILE } from '../../../core/steps/stats.ts';
import { stepsFor, type Outcome, type Step } from '../../../core/steps/step.ts';
import type { Image } from '../../../core/texture.ts';
import { indexFigures } from '../../../oracle/atlas.ts';
import { BAND_COST, rowsOf, spansOf } from '../../../oracle/bands.ts';
import { countedBy } from '../../../oracle/counts.ts';
import { addTallies, emptyTally, type Tally } from '../../../oracle/expectation.ts';
import {
  blockFigures,
  countFigures,
  coverageByLevel,
  fireflyFigures,
  tallyOver,
  type Encoded,
  type Tallies,
} from '../../../oracle/figures/counted.ts';
import { judgeFigures, type ExpectedFigures } from '../../../oracle/figures/expected.ts';
import { BASIS_NAMES } from '../../../oracle/figures/harmonics.ts';
import { addSummaries, statsFigures, type Summary } from '../../../oracle/figures/stats.ts';
import type { Readings } from '../../../oracle/intermediates.ts';
import { nameOf } from '../../../oracle/verdict.ts';
import type { Plan } from '../../planning/plan.ts';
import type { OracleQueue } from './oracle-queue.ts';

export interface Evidence {
  readings: (run: number, step: Step) => Promise<Readings>;
  /** Of our own result. */
  tallies?: Tallies;
  encoded?: Encoded[];
  /** The figures of the stages before. */
  earlier?: ExpectedFigures;
}

/** What a step should have counted in one image of `countedBy(step)`. */
function talliesOf(step: Step, image: Image, queue: OracleQueue): Promise<Tally>[] {
  return spansOf(image.height, Math.ceil(BAND_COST / image.width)).map((span) =>
    queue.call(image.width * (span.bottom - span.top), 'countRows', step, span, rowsOf(image, span)),
  );
}

/** What every step but the encoders should have counted, over all runs. */
export async function tallySteps(
  { levels, counted = [] }: Plan,
  outcomes: Outcome[],
  queue: OracleQueue,
): Promise<Tallies> {
  const tallyOf = async (step: Step): Promise<[Step, Tally]> => {
    const input = countedBy(step);
    const tallies = input ? outcomes.flatMap(({ images }) => talliesOf(step, images.get(input)!, queue)) : [];
    return [step, (await Promise.all(tallies)).reduce(addTallies, emptyTally())];
  };
  return new Map(await Promise.all(stepsFor([...levels, ...counted]).map(tallyOf)));
}

/** Warnings and errors come from these counts, also where no figure shows them. */
export function judgeCounts(verdict: FigureVerdict, tallies: Tallies, reported: Map<Step, Counts>): void {
  for (const [step, tally] of tallies) {
    const counts = reported.get(step) ?? emptyCounts();
    if (countedBy(step) ?? Object.values(counts).some(Boolean))
      judgeFigures(verdict, countFigures(tally), counts, {}, `(${nameOf(step)})`);
  }
}

async function summaryOf(
  survey: Survey,
  run: number,
  { readings }: Evidence,
  queue: OracleQueue,
): Promise<Summary> {
  const [input] = await readings(run, survey.range.inputs[0]);
  const rowCost = input.width * Math.min(TILE.height, input.height);
  const summaries = spansOf(survey.range.height, Math.ceil(BAND_COST / 2 / rowCost)).map((span) => {
    const rows = rowsOf(input, { top: span.top * TILE.height, bottom: span.bottom * TILE.height });
    return queue.call(2 * rowCost * (span.bottom - span.top), 'summarize', survey, run, span, rows);
  });
  return (await Promise.all(summaries)).reduce(addSummaries);
}

/** `before` are the figures of the rules before this one. */
async function figuresBy(
  rule: FigureRule,
  before: ExpectedFigures,
  plan: Plan,
  evidence: Evidence,
  queue: OracleQueue,
): Promise<ExpectedFigures> {
  const { tallies = new Map<Step, Tally>(), encoded = [] } = evidence;
  const ofRuns = <Value>(work: (run: number) => Promise<Value>): Promise<Value[]> =>
    Promise.all(Array.from({ length: plan.runs }, (_, run) => work(run)));
  switch (rule.kind) {
    case 'stats': {
      const layers = await ofRuns((run) => summaryOf(rule.survey, run, evidence, queue));
      const cubes = rule.cubes
        ? spansOf(layers.length, 6).map(({ top, bottom }) => layers.slice(top, bottom))
        : undefined;
      return {
        layers: layers.map((summary) => statsFigures(rule.survey, summary, false)),
        cubes: cubes?.map((faces) => statsFigures(rule.survey, faces.reduce(addSummaries), true)),
      };
    }
    case 'harmonics': {
      const cost = 8 * rule.cube.width * rule.cube.height;
      const layers = await ofRuns(async (run) =>
        queue.call(cost, 'harmonicFigures', rule.world, await evidence.readings(run, rule.cube)),
      );
      return { basis: BASIS_NAMES, ...(rule.layered ? { layers } : layers[0]) };
    }
    case 'atlas':
      return indexFigures(rule.grid);
    case 'counts':
      return countFigures(tallyOver(rule.steps, tallies));
    case 'fireflies': {
      const { step } = rule;
      // A candidate's steps have not been tallied.
      const tallyRun = async (run: number): Promise<Tally[]> =>
        Promise.all(talliesOf(step, (await evidence.readings(run, step.inputs[0]))[0], queue));
      return fireflyFigures(tallies.get(step) ?? (await ofRuns(tallyRun)).flat().reduce(addTallies));
    }
    case 'coverage':
      return { coverage: coverageByLevel(rule.steps, tallies, plan.runs) };
    case 'blocks': {
      const own = plan
        .figureRules!.filter(({ stepIndex }) => stepIndex === undefined)
        .find((other) => other.kind === 'counts');
      const blocks = encoded.filter(({ step }) => rule.fromInput.includes(step));
      const clamped = own && countFigures(blocks.reduce(addTallies, tallyOver(own.steps, tallies))).clamped;
      const chainLength = Array.isArray(before.coverage) ? before.coverage.length : 0;
      return { ...blockFigures(encoded, rule.firstLevel, chainLength), clamped };
    }
  }
}

export async function expectedFigures(
  plan: Plan,
  evidence: Evidence,
  queue: OracleQueue,
): Promise<ExpectedFigures> {
  const figures: ExpectedFigures = {};
  // JSON holds only the last step's figures.
  const steps = [...(((plan.header && evidence.earlier?.steps) ?? []) as ExpectedFigures[])];
  for (const rule of plan.figureRules ?? []) {
    const into = rule.stepIndex === undefined ? figures : (steps[rule.stepIndex] ??= {});
    Object.assign(into, await figuresBy(rule, into, plan, evidence, queue));
  }
  if (steps.length === 0) return figures;
  const { length } = (plan.options.steps as unknown[] | undefined) ?? steps;
  return { ...figures, steps: Array.from({ length }, (_, index) => steps[index] ?? {}) };
}
