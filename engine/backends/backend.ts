import type { BackendName } from '../../core/operations/shared-options.ts';
import type { Outcome, Step } from '../../core/steps/step.ts';
import type { Image } from '../../core/texture.ts';

export interface ExecuteOptions {
  signal?: AbortSignal;
  /** Fill outputs with a pattern first, so that a skipped write cannot be hidden by an earlier result. */
  poison?: boolean;
  /** Is told of the images that exist so far, where some are ready before the rest. */
  onImages?: (images: ReadonlyMap<Step, Image>) => void;
  /** Use only the general kernels, one step at a time. */
  general?: boolean;
  /** Use the kernels that a hardware GPU takes, or those that a software adapter takes, on either. */
  tiled?: boolean;
  /** Cut images into smaller bands than the backend needs. */
  bandBytes?: number;
  /** On a GPU, cut passes into bands of this cost, in the unit of `Pass.cost`. */
  bandCost?: number;
  /** On a GPU, submit slices of this cost, whatever its speed. */
  sliceCost?: number;
  /** Runs that give the same object share their turns. */
  job?: object;
}

export interface Backend {
  readonly name: BackendName;
  /** Makes the images of `wanted` for one layer, and the counts of every step on the way. */
  execute(wanted: Step[], sources: Map<Step, Image>, options?: ExecuteOptions): Promise<Outcome>;
}
