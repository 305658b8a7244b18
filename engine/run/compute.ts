// From a prepared job to the images of its steps.

import { addCounts, emptyCounts, type Counts } from '../../core/steps/counts.ts';
import { stepsFor, type Outcome, type SourceStep, type Step } from '../../core/steps/step.ts';
import type { Image } from '../../core/texture.ts';
import type { Backend, ExecuteOptions } from '../backends/backend.ts';
import { stackImages } from '../backends/images.ts';
import type { Threads } from '../backends/tasks.ts';
import { backendWork, writesEtc1s, type Computed, type Plan } from '../planning/plan.ts';
import { mapConcurrently } from '../runtime/concurrency.ts';
import { runEtc1s } from './etc1s.ts';
import { about, decodeFile, readFile } from './inputs.ts';
import { labelOf, type Prepared } from './prepare.ts';
import { runsAtOnce } from './runs-at-once.ts';

/** `decoded[operand][level][layer]` */
export type Decoded = Image[][][];

export async function decodeSources(
  { files }: Prepared,
  threads: Threads,
  signal?: AbortSignal,
  read = decodeFile,
): Promise<Decoded> {
  const all = files.flat();
  const images = await mapConcurrently(all, threads.size, (file, index) =>
    about(labelOf(file, index, all.length), read(file, threads, signal)),
  );
  let end = 0;
  return files.map((layers) => {
    const textures = images.slice(end, (end += layers.length));
    const levelCount = Math.min(...textures.map(({ length }) => length));
    return Array.from({ length: levelCount }, (_, level) => textures.flatMap((texture) => texture[level]));
  });
}

async function sourceImage(step: SourceStep, decoded: Decoded, run: number): Promise<Image> {
  const layers = decoded[step.operand][step.level];
  const { stack = 1, firstLayer = 0 } = step;
  // A source of one layer, such as a part, serves every run.
  const first = layers.length === 1 ? 0 : firstLayer + run * stack;
  return { ...(await stackImages(layers.slice(first, first + stack))), format: step.format };
}

/** The image of each source step, for one run of a plan. */
export async function sourcesOf(outputs: Step[], decoded: Decoded, run: number): Promise<Map<Step, Image>> {
  const sources = new Map<Step, Image>();
  for (const step of stepsFor(outputs)) {
    if (step.kind === 'source') sources.set(step, await sourceImage(step, decoded, run));
  }
  return sources;
}

/** Is told of the images that a run of a stage has made so far, and at last of all of them. */
export type Watcher = (run: number, images: ReadonlyMap<Step, Image>, stage: Plan) => void;
type RunWatcher = (run: number, images: ReadonlyMap<Step, Image>) => void;

function runSteps(
  outputsOf: (run: number) => Step[],
  runs: number,
  decoded: Decoded,
  backend: Backend,
  options: ExecuteOptions,
  watch?: RunWatcher,
): Promise<Outcome[]> {
  return mapConcurrently(Array.from({ length: runs }), runsAtOnce(outputsOf(0)), async (_, run) => {
    const onImages: ExecuteOptions['onImages'] = watch && ((images) => watch(run, images));
    const sources = await sourcesOf(outputsOf(run), decoded, run);
    const outcome = await backend.execute(outputsOf(run), sources, { ...options, onImages });
    onImages?.(outcome.images);
    return outcome;
  });
}

export function imagesOf(steps: Step[], outcomes: Outcome[]): Image[][] {
  return steps.map((step) => outcomes.flatMap(({ images }) => images.get(step) ?? []));
}

function sumCounts(outcomes: Pick<Outcome, 'countsByStep'>[]): Map<Step, Counts> {
  const sums = new Map<Step, Counts>();
  for (const [step, counts] of outcomes.flatMap(({ countsByStep }) => [...countsByStep])) {
    sums.set(step, addCounts(sums.get(step) ?? emptyCounts(), counts));
  }
  return sums;
}

export interface Computation extends Computed {
  /** Of the stage before. Its counts are among this one's. */
  earlier?: Computation;
  /** One for each run. */
  outcomes: Outcome[];
  /** Of a plan with blocks, one for each layer or slice: the outcome of the run that encoded it. */
  encodings: Outcome[];
  /** `assembled[level][layer]`, of a plan whose runs are not its layers. */
  assembled?: Image[][];
  /** `stored[level][layer]`: the texels or blocks that the file will hold. */
  stored: Image[][];
}

/** With the oracle's `watch`, outputs are poisoned and the image of every step is kept. */
export async function compute(
  plan: Plan,
  given: Decoded,
  backend: Backend,
  { threads, watch, signal }: { threads: Threads; watch?: Watcher; signal?: AbortSignal },
): Promise<Computation> {
  const earlier = plan.earlier && (await compute(plan.earlier, given, backend, { threads, watch, signal }));
  const decoded = earlier ? given.with(0, earlier.stored) : given;
  const { blocks } = backendWork(plan);
  const options = { signal, poison: watch !== undefined, job: plan };
  const kept = (results: Step[]): Step[] => (watch ? stepsFor(results) : results);
  const wanted = kept([...(blocks && !plan.assemble ? blocks : plan.levels), ...(plan.counted ?? [])]);
  const watchRuns: RunWatcher | undefined = watch && ((run, images) => watch(run, images, plan));
  const outcomes = await runSteps(() => wanted, plan.runs, decoded, backend, options, watchRuns);
  // Levels that are only encoded stay where they were made.
  const images = wanted.includes(plan.levels[0]) ? imagesOf(plan.levels, outcomes) : [];

  const assembled = await plan.assemble?.(images);
  // A volume's smaller levels have fewer slices.
  const blocksOf = (layer: number): Step[] =>
    kept(blocks!.filter((_, level) => layer < assembled![level].length));
  const etc1s = writesEtc1s(plan)
    ? await runEtc1s(plan, assembled ?? images, threads, { keepsDecoded: watch !== undefined, signal })
    : undefined;
  const later =
    assembled && blocks
      ? await runSteps(blocksOf, assembled[0].length, [assembled], backend, options)
      : etc1s?.outcomes;
  const encodings = later ?? outcomes;
  return {
    earlier,
    outcomes,
    encodings,
    assembled,
    firstImage: given[0]?.[0][0],
    images,
    countsByStep: sumCounts([...(earlier ? [earlier] : []), ...outcomes, ...(later ?? [])]),
    stored: blocks ? imagesOf(blocks, encodings) : (etc1s?.stored ?? assembled ?? images),
  };
}

/** For a plan that copies blocks: as if it had run, which changes no texel. */
export async function copyBlocks(
  prepared: Prepared,
  threads: Threads,
  signal?: AbortSignal,
): Promise<Computation> {
  const { format, levels, onlyLayer } = prepared.plan.copy!;
  const [blocks] = await decodeSources(prepared, threads, signal, (file) =>
    readFile({ ...file, options: { ...file.options, keepsEtc1s: true } }, threads, signal),
  );
  const stored = levels.map((level) =>
    (onlyLayer === undefined ? blocks[level] : [blocks[level][onlyLayer]]).map((image) => ({
      ...image,
      format,
    })),
  );
  return {
    outcomes: [],
    encodings: [],
    firstImage: blocks[0][0],
    images: [],
    countsByStep: new Map(),
    stored,
  };
}
