import { FAINTEST, ROOT_SIDE, ROOTS, type EnvmapStep } from '../../../core/steps/envmap.ts';
import { projectPass } from './envmap-project.ts';
import { resizePass } from './envmap-resize.ts';
import { floatBits, layOut, NO_TABLE, type Pass, type WgslPart } from '../shared/pass.ts';

const TREE_CONSTANTS = `const ROOT_SIDE = ${ROOT_SIDE}u; const ROOTS = ${ROOTS}u; const FAINTEST = ${FAINTEST}f;`;

/** A filter reads four texels of each of some 32 patches for a unit of detail. */
const TAPS_PER_DETAIL = 128;

/** Every band reads the whole input, which is small. An invocation makes `texelsEach` texels. */
function wholeInputPass(step: EnvmapStep, part: WgslPart, cost: number, texelsEach = 1): Pass {
  const [source] = step.inputs;
  const lobe = step.mode === 'filter' ? [step.alpha, step.detail] : [0, 0];
  return {
    kernel: { name: part, wgsl: ['envmapSphere', 'envmapWhole', part], prelude: TREE_CONSTANTS },
    inputs: [source],
    outputs: [step],
    table: NO_TABLE,
    cost,
    rowAlignment: 1,
    band(rows) {
      const regions = layOut([step], [rows]);
      const params = Uint32Array.of(
        (rows.first * step.width) / texelsEach,
        (rows.count * step.width) / texelsEach,
        regions[0].offset,
        step.width,
        source.width,
        source.height,
        ...lobe.map(floatBits),
      );
      return { sourceRows: [{ first: 0, count: source.height }], regions, params };
    },
  };
}

export function envmapPasses(step: EnvmapStep): Pass[] {
  const [source] = step.inputs;
  switch (step.mode) {
    case 'resize':
      return [resizePass(step)];
    case 'project':
      return [projectPass(step)];
    case 'patches':
      return [wholeInputPass(step, 'envmapPatches', Math.log2(source.width), 4)];
    case 'filter':
      return [wholeInputPass(step, 'envmapFilter', TAPS_PER_DETAIL * step.detail)];
    case 'harmonics':
      return [wholeInputPass(step, 'envmapHarmonics', source.width)];
  }
}
