import type { DecodeStep, RdoStep } from '../core/steps/blocks.ts';
import type { HostStep } from '../core/steps/host.ts';
import type { Image } from '../core/texture.ts';
import { expectClamp } from './clamp.ts';
import { expectCount, expectCoverage } from './coverage.ts';
import type { Expectation } from './expectation.ts';
import { expectArrange, expectBleed, expectMerge } from './moves.ts';
import { expectRoughness } from './normals.ts';
import { expectSh1 } from './probes.ts';
import { expectCrop, expectPaste } from './update.ts';

export function expectHostStep(step: Exclude<HostStep, DecodeStep | RdoStep>, inputs: Image[]): Expectation {
  switch (step.kind) {
    case 'arrange':
      return expectArrange(step, inputs);
    case 'merge':
      return expectMerge(step, inputs);
    case 'crop':
      return expectCrop(step, inputs);
    case 'paste':
      return expectPaste(step, inputs);
    case 'bleed':
      return expectBleed(step, inputs);
    case 'clamp':
      return expectClamp(step, inputs);
    case 'count':
      return expectCount(step, inputs);
    case 'coverage':
      return expectCoverage(step, inputs);
    case 'sh1':
      return expectSh1(step, inputs);
    case 'roughness':
      return expectRoughness(step, inputs);
  }
}
