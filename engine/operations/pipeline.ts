import { refuse, TexkilnError, type Warning } from '../../core/errors.ts';
import { FORMATS } from '../../core/formats.ts';
import { parseJob, partsOf, traitsOf, type Job, type JobOf, type OperationName } from '../../core/job.ts';
import { inputOptions, outputOptions, runOptions } from '../../core/operations/shared-options.ts';
import { THREE_ROUGHNESS, type Revision } from '../../core/revisions.ts';
import { imageCount } from '../../core/texture.ts';
import { planOnlyLayer } from '../planning/only-layer.ts';
import { noEffect, type Operands, type Plan, type Source } from '../planning/plan.ts';

type Options = Record<string, unknown>;

interface Planned {
  op: OperationName;
  plan: Plan;
}

/** Of the options that all operations share, those that a step may give for itself. */
const PER_STEP = new Set(['role', 'inputAlpha', 'format', 'outputAlpha', 'nonFinite', 'onlyLevel']);
const OF_THE_WHOLE = Object.keys({ ...inputOptions, ...outputOptions, ...runOptions }).filter(
  (name) => !PER_STEP.has(name),
);

function pick(job: Options, names: string[]): Options {
  return Object.fromEntries(
    Object.entries(job).filter(([name, value]) => names.includes(name) && value !== undefined),
  );
}

/** A step's own job, with the pipeline's input options if it is the first, and output options if the last. */
function stepJob(pipeline: JobOf<'pipeline'>, step: Options, first: boolean, last: boolean): Job {
  const own = parseJob(step);
  if (own.op === 'pipeline') refuse('a pipeline cannot hold another; list its steps instead');
  if (traitsOf(own).takesNoInput)
    refuse(`${own.op} takes no input, so it cannot be a step; run it as a job of its own`);
  const [misplaced] = Object.keys(pick(own, first ? OF_THE_WHOLE : [...OF_THE_WHOLE, 'combine']));
  if (misplaced) refuse(`${misplaced} is about the whole pipeline; give it beside steps`);
  const inherited = pick(pipeline, [
    ...(first ? ['role', 'inputAlpha', 'icc'] : []),
    'backend',
    'nonFinite',
    ...(traitsOf(own).orientsForTarget ? ['target'] : []),
    ...(last ? [...Object.keys(outputOptions), 'storedAs'] : []),
  ]);
  const clash = Object.keys(inherited).find(
    (name) => name !== 'nonFinite' && name in own && (own as Options)[name] !== inherited[name],
  );
  if (clash) refuse(`${clash} is also given beside steps, with another value; give it once`);
  return { ...inherited, ...own };
}

/** A float image cannot say that it is not colour, so the role is handed on. */
function withRoleOf(previous: Planned | undefined, step: Job): Job {
  if (!previous || traitsOf(previous).readsSkies) return step;
  const { role } = previous.plan.options;
  const { keepsNormals, readsProfile } = traitsOf(step);
  const takes = role === 'normal' ? keepsNormals : !readsProfile;
  return takes && (role === 'data' || role === 'normal') ? ({ role, ...step } as Job) : step;
}

function untakenParts(ops: OperationName[], { images, files }: Operands): Warning[] {
  return Object.keys({ ...images, ...files })
    .filter((part) => !ops.some((op) => part in partsOf(op)))
    .map((part) => noEffect(`the part ${part}`, 'no step takes it'));
}

function checkNotLast({ header, probeGrid }: Plan, { op }: Job): void {
  if (!header || probeGrid || op === 'update')
    refuse(`${op} can only be the last step; run what follows it as another job`);
}

/** A step's result as the next one's source: what its KTX2 file would say. */
function resultAsSource(plan: Plan, previous: Source, step: Job): Source {
  const header = plan.header!;
  const { name, layerNames, operand } = previous;
  const { fillsAlpha = 'swizzle' in step || 'combine' in step, readsSkies } = traitsOf(step);
  const count = imageCount(header, 0);
  return {
    ...header,
    name,
    layerNames: Array.from(
      { length: count },
      (_, at) => layerNames[Math.floor((at * layerNames.length) / count)],
    ),
    operand,
    steps: plan.levels,
    fileType: 'ktx2',
    declaresFormat: true,
    taggedTransfer: header.format.endsWith('srgb') ? 'srgb' : 'linear',
    hasAlpha: FORMATS[header.format].channels === 4 && !readsSkies && (previous.hasAlpha || fillsAlpha),
    orientation: 1,
    warnings: [],
  };
}

/** Most operations run once for each layer, and those on skies once for six faces. One graph cannot hold both. */
function changesRuns({ assemble }: Plan, { layers, width, height }: Source, next: { op: string }): boolean {
  return (
    assemble !== undefined || (traitsOf(next).readsSkies === true && width === height && layers % 6 === 0)
  );
}

function inStep<Value>(index: number, work: () => Value): Value {
  try {
    return work();
  } catch (cause) {
    if (!(cause instanceof TexkilnError)) throw cause;
    throw new TexkilnError(cause.code, `step ${index + 1}: ${cause.message}`, { cause });
  }
}

/** The steps of the jobs from `first` on are one graph, so a backend keeps their images where it made them. */
function stageOf(done: Planned[], first: number, earlier: Plan | undefined): Plan {
  const plans = done.slice(first).map(({ plan }) => plan);
  const final = plans[plans.length - 1];
  return {
    ...final,
    earlier,
    counted: plans.flatMap(({ counted = [] }) => counted),
    figureRules: final.header
      ? plans.flatMap(({ figureRules = [] }, at) =>
          figureRules.map((rule) => ({ ...rule, stepIndex: first + at })),
        )
      : final.figureRules,
  };
}

/** texkiln/three trusts a cube's levels by their revision, so it is left out where a later step changes the chain. */
function revisionsOf(done: Planned[]): Revision[] {
  return done.flatMap(({ plan: { header, revisions = [] } }, index) => {
    const keepsChain = done
      .slice(index + 1)
      .every(({ op, plan }) => op === 'pack' && plan.header?.levelCount === header?.levelCount);
    return keepsChain ? revisions : revisions.filter((revision) => revision !== THREE_ROUGHNESS);
  });
}

/** The last stage, with what all the jobs say together. */
function wholeOf(stage: Plan, done: Planned[], operands: Operands): Plan {
  const plans = done.map(({ plan }) => plan);
  const final = plans[plans.length - 1];
  const resolved = done.map(({ op, plan }) => ({
    op,
    recipe: plan.recipe,
    ...plan.options,
    ...(plan !== final && { container: undefined }),
  }));
  // `pack` leaves the axes in the channels that the step before it chose.
  const maker = done.findLast(({ op }) => op !== 'pack')?.plan;
  return {
    ...stage,
    normalChannels: final.normalChannels && (maker?.normalChannels ?? final.normalChannels),
    recipe: 'texkiln.pipeline/1',
    revisions: revisionsOf(done),
    options: {
      steps: JSON.parse(JSON.stringify(resolved)),
      ...pick(final.options, Object.keys(outputOptions)),
    },
    warnings: [
      ...plans.flatMap(({ warnings }) => warnings),
      ...untakenParts(
        done.map(({ op }) => op),
        operands,
      ),
    ],
    conclude(computed) {
      const findings = plans.map((plan) =>
        plan.conclude(plan === final ? computed : { ...computed, images: [] }),
      );
      const figures = findings.map((found) => found.figures);
      return {
        warnings: findings.flatMap(({ warnings }) => warnings),
        figures: final.header ? { steps: figures } : figures[figures.length - 1],
      };
    },
  };
}

export function planPipeline(
  job: JobOf<'pipeline'>,
  given: Operands,
  planStep: (job: Job, operands: Operands) => Plan,
): Plan {
  const { steps } = job;
  if (!steps) refuse('a pipeline needs steps; give a list such as [{"op":"color"},{"op":"mips"}]');

  const planAfter = (before: Planned[], earlier: Plan | undefined, operands: Operands): Plan => {
    const done = [...before];
    let { sources } = operands;
    for (let index = before.length; ; index++) {
      const last = index === steps.length - 1;
      const own = inStep(index, () => stepJob(job, steps[index], index === 0, last));
      const plan = inStep(index, () => planStep(withRoleOf(done.at(-1), own), { ...operands, sources }));
      done.push({ op: own.op, plan });
      if (last) return wholeOf(stageOf(done, before.length, earlier), done, operands);

      inStep(index, () => checkNotLast(plan, own));
      const result = resultAsSource(plan, sources[0], own);
      sources = [result];
      if (!changesRuns(plan, result, steps[index + 1])) continue;
      const stage = stageOf(done, before.length, earlier);
      const next = { ...operands, sources: [{ ...result, operand: 0, steps: undefined }] };
      return planOnlyLayer(job, next, (taken) => planAfter(done, stage, taken), stage);
    }
  };
  return planAfter([], undefined, given);
}
