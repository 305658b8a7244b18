import { stepsFor, type Step } from '../../core/steps/step.ts';

const RUNS_AT_ONCE = { least: 4, most: 32, texels: 1 << 22 };

/** Runs overlap, so that one's transfers hide behind another's kernels. Small ones must be many to keep all threads busy. */
export function runsAtOnce(outputs: Step[]): number {
  const { least, most, texels } = RUNS_AT_ONCE;
  const largest = Math.max(...stepsFor(outputs).map(({ width, height }) => width * height));
  return Math.min(Math.max(Math.floor(texels / largest), least), most);
}
