// From texels to the blocks of a compressed format, and back.

import type { Shape } from '../texture.ts';
import type { Step } from './step.ts';

/** The input in the step's format, a block format that decodes to the input's. It counts what that loses. */
export interface EncodeStep extends Shape {
  kind: 'encode';
  inputs: [Step];
}

/** The texels that blocks stand for. */
export interface DecodeStep extends Shape {
  kind: 'decode';
  inputs: [Step];
}

export type BlockStep = EncodeStep | DecodeStep;

export function isBlockStep(step: Step): step is BlockStep {
  return step.kind === 'encode' || step.kind === 'decode';
}
