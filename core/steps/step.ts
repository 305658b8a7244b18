// A job is lowered to a graph of steps, each of which makes one image from others. A step only says what
// its image is. The oracle and each backend work that out in their own way.

import type { Image, Shape } from '../texture.ts';
import type { Counts } from './counts.ts';

/** Each file of this folder adds its own kinds of step, so none has to import another to be listed. */
export interface StepKinds {
  source: SourceStep;
}

export type Step = StepKinds[keyof StepKinds];

/** One level of an input, its bytes read as `format`. */
export interface SourceStep extends Shape {
  kind: 'source';
  inputs: [];
  /** Which input texture. Files that are stacked as layers are one. */
  operand: number;
  level: number;
  /** The layer at which the first run starts. */
  firstLayer?: number;
  /** This many layers or slices, one below the other, as one tall image. */
  stack?: number;
}

/** A level of the only input. */
export function sourceStep({ format, width, height }: Shape, level = 0): SourceStep {
  return { kind: 'source', inputs: [], operand: 0, level, format, width, height };
}

/** What running steps gave, for one layer. */
export interface Outcome {
  images: Map<Step, Image>;
  countsByStep: Map<Step, Counts>;
}

/** Every step that `outputs` need, each after its inputs. Those that are `known` are left out, with their inputs. */
export function stepsFor(outputs: readonly Step[], known?: ReadonlyMap<Step, unknown>): Step[] {
  const ordered = new Set<Step>();
  const visit = (step: Step): void => {
    if (ordered.has(step) || known?.has(step)) return;
    step.inputs.forEach(visit);
    ordered.add(step);
  };
  outputs.forEach(visit);
  return [...ordered];
}
