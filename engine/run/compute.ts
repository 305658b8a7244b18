// From a prepared job to the images of its steps.

import { addCounts, emptyCounts, type Counts } from '../../core/steps/counts.ts';
import { stepsFor, type Outcome, type SourceStep, type Step } from '../../core/steps/step.ts';
import { createImage, type Image } from '../../core/texture.ts';
import type { Backend, ExecuteOptions } from '../backends/backend.ts';
import type { Plan } from '../planning/plan.ts';
import { mapConcurrently } from '../runtime/concurrency.ts';
import { copyInPieces } from '../runtime/messages.ts';
import { cameFromThread, type ThreadPool } from '../runtime/thread-pool.ts';
import { about, decodeFile } from './inputs.ts';
import { labelOf, type Prepared } from './prepare.ts';

/** Runs in progress at once, so that one's transfers overlap another's kernels. */
const RUNS_AT_ONCE = 4;

/** `decoded[operand][level][layer]` */
export type Decoded = Image[][][];

export async function decodeSources(
  { files }: Prepared,
  threads: ThreadPool,
  signal?: AbortSignal,
): Promise<Decoded> {
  const all = files.flat();
  const images = await mapConcurrently(all, threads.size, (file, index) =>
    about(labelOf(file, index, all.length), decodeFile(file, threads, signal)),
  );
  return files.map((layers) => {
    const textures = layers.map((file) => images[all.indexOf(file)]);
    const levelCount = Math.min(...textures.map(({ length }) => length));
    return Array.from({ length: levelCount }, (_, level) => textures.flatMap((texture) => texture[level]));
  });
}

async function sourceImage(step: SourceStep, decoded: Decoded, run: number): Promise<Image> {
  const layers = decoded[step.operand][step.level];
  const { stack = 1 } = step;
  // A source of one layer, such as a part, serves every run.
  if (stack === 1) return { ...layers[layers.length === 1 ? 0 : run], format: step.format };
  const tall = createImage(step);
  for (const [index, { data }] of layers.slice(run * stack, (run + 1) * stack).entries()) {
    await copyInPieces(data, tall.data.subarray(index * data.length));
  }
  return tall;
}

/** The image of each source step, for one run of a plan. */
export async function sourcesOf(plan: Plan, decoded: Decoded, run: number): Promise<Map<Step, Image>> {
  const sources = new Map<Step, Image>();
  for (const step of stepsFor(plan.levels)) {
    if (step.kind === 'source') sources.set(step, await sourceImage(step, decoded, run));
  }
  return sources;
}

/** Whether a backend may send the first image to a thread and back. A raw input's image is the caller's memory. */
export function mayMove({ plan, files }: Prepared, [[[{ data }]]]: Decoded): boolean {
  return plan.runs === 1 && cameFromThread(data) && data.buffer !== files[0][0].bytes.buffer;
}

/** One outcome a run. For the oracle's sake, `forOracle` poisons the outputs and keeps every step's image. */
export function compute(
  plan: Plan,
  decoded: Decoded,
  backend: Backend,
  { forOracle, signal, movable }: Pick<ExecuteOptions, 'signal' | 'movable'> & { forOracle: boolean },
): Promise<Outcome[]> {
  const wanted = forOracle ? stepsFor(plan.levels) : plan.levels;
  const first = decoded[0][0][0];
  return mapConcurrently(Array.from({ length: plan.runs }), RUNS_AT_ONCE, async (_, run) => {
    const sources = await sourcesOf(plan, decoded, run);
    const [source] = sources.values();
    const moves = movable && sources.size === 1 && source.data === first.data;
    const outcome = await backend.execute(wanted, sources, { signal, poison: forOracle, movable: moves });
    if (moves) first.data = source.data;
    return outcome;
  });
}

export function sumCounts(outcomes: Outcome[]): Map<Step, Counts> {
  const sums = new Map<Step, Counts>();
  for (const [step, counts] of outcomes.flatMap(({ countsByStep }) => [...countsByStep])) {
    sums.set(step, addCounts(sums.get(step) ?? emptyCounts(), counts));
  }
  return sums;
}
