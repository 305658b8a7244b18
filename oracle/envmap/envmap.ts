import type { EnvmapStep } from '../../core/steps/envmap.ts';
import type { Image } from '../../core/texture.ts';
import { expectFilter, expectHarmonics, expectPatches } from './lighting.ts';
import { expectProject } from './project.ts';
import { expectResize } from './resize.ts';
import type { Expectation } from '../expectation.ts';

export function expectEnvmap(step: EnvmapStep, [input]: Image[]): Expectation {
  switch (step.mode) {
    case 'resize':
      return expectResize(step, input);
    case 'project':
      return expectProject(step, input);
    case 'patches':
      return expectPatches(step, input);
    case 'filter':
      return expectFilter(step, input);
    case 'harmonics':
      return expectHarmonics(input);
  }
}
