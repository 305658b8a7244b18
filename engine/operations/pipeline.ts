import { refuse, TexkilnError, type Warning } from '../../core/errors.ts';
import { FORMATS } from '../../core/formats.ts';
import { parseJob, partsOf, traitsOf, type Job, type JobOf, type OperationName } from '../../core/job.ts';
import { inputOptions, outputOptions, runOptions } from '../../core/operations/shared-options.ts';
import { noEffect, type Operands, type Plan, type Source } from '../planning/plan.ts';

type Options = Record<string, unknown>;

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
    ...(last ? [...Object.keys(outputOptions), 'storedAs'] : []),
  ]);
  const clash = Object.keys(inherited).find(
    (name) => name !== 'nonFinite' && name in own && (own as Options)[name] !== inherited[name],
  );
  if (clash) refuse(`${clash} is also given beside steps, with another value; give it once`);
  return { ...inherited, ...own };
}

/** A float image cannot say that it is not colour, so the role is handed on. */
function withRoleOf(previous: Plan | undefined, step: Job): Job {
  const role = previous?.options.role;
  const { keepsNormals, readsProfile } = traitsOf(step);
  const takes = role === 'normal' ? keepsNormals : !readsProfile;
  return takes && (role === 'data' || role === 'normal') ? ({ role, ...step } as Job) : step;
}

function untakenParts(ops: OperationName[], { images, files }: Operands): Warning[] {
  return Object.keys({ ...images, ...files })
    .filter((part) => !ops.some((op) => part in partsOf(op)))
    .map((part) => noEffect(`the part ${part}`, 'no step takes it'));
}

/** A step's result as the next one's source: what its KTX2 file would say. */
function resultAsSource(plan: Plan, previous: Source, step: Job): Source {
  const { header, levels } = plan;
  if (!header || plan.assemble !== undefined)
    refuse(`${step.op} can only be the last step; run what follows it as another job`);
  const { name, layerNames, operand } = previous;
  const fillsAlpha = traitsOf(step).fillsAlpha || 'swizzle' in step || 'combine' in step;
  return {
    ...header,
    name,
    layerNames,
    operand,
    steps: levels,
    fileType: 'ktx2',
    declaresFormat: true,
    taggedTransfer: header.format.endsWith('srgb') ? 'srgb' : 'linear',
    hasAlpha: FORMATS[header.format].channels === 4 && (previous.hasAlpha || fillsAlpha),
    orientation: 1,
    warnings: [],
  };
}

/** The steps of all the jobs are one graph, so a backend keeps their images where it made them. */
export function planPipeline(
  job: JobOf<'pipeline'>,
  operands: Operands,
  planStep: (job: Job, operands: Operands) => Plan,
): Plan {
  const { steps } = job;
  if (!steps) refuse('a pipeline needs steps; give a list such as [{"op":"color"},{"op":"mips"}]');
  const plans: Plan[] = [];
  const resolved: Options[] = [];
  let { sources } = operands;
  for (const [index, step] of steps.entries()) {
    try {
      const last = index === steps.length - 1;
      const own = stepJob(job, step, index === 0, last);
      const plan = planStep(withRoleOf(plans.at(-1), own), { ...operands, sources });
      plans.push(plan);
      resolved.push({
        op: own.op,
        recipe: plan.recipe,
        ...plan.options,
        ...(!last && { container: undefined }),
      });
      if (!last) sources = [resultAsSource(plan, sources[0], own)];
    } catch (cause) {
      if (!(cause instanceof TexkilnError)) throw cause;
      throw new TexkilnError(cause.code, `step ${index + 1}: ${cause.message}`, { cause });
    }
  }

  const final = plans[plans.length - 1];
  // `pack` leaves the axes in the channels that the step before it chose.
  const maker = plans.findLast((_, index) => resolved[index].op !== 'pack');
  return {
    ...final,
    normalChannels: final.normalChannels && (maker?.normalChannels ?? final.normalChannels),
    recipe: 'texkiln.pipeline/1',
    counted: plans.flatMap(({ counted = [] }) => counted),
    figureRules: final.header
      ? plans.flatMap(({ figureRules = [] }, stepIndex) =>
          figureRules.map((rule) => ({ ...rule, stepIndex })),
        )
      : final.figureRules,
    revisions: plans.flatMap(({ revisions = [] }) => revisions),
    options: {
      steps: JSON.parse(JSON.stringify(resolved)),
      ...pick(final.options, Object.keys(outputOptions)),
    },
    warnings: [
      ...plans.flatMap(({ warnings }) => warnings),
      ...untakenParts(
        resolved.map(({ op }) => op as OperationName),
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
