import { FAINTEST, ROOT_SIDE, ROOTS, type EnvmapStep } from '../../../core/steps/envmap.ts';
import { imageBytes } from '../../../core/texture.ts';
import { pack } from '../shared/pack.ts';
import { stepPass, type Pass, type WgslPart } from '../shared/pass.ts';
import { SkyWholeParams } from '../structs.generated.ts';
import { projectPass } from './envmap-project.ts';
import { resizePass } from './envmap-resize.ts';

const TREE_CONSTANTS = `const ROOT_SIDE = ${ROOT_SIDE}u; const ROOTS = ${ROOTS}u; const FAINTEST = ${FAINTEST}f;`;

/** Every band reads the whole input, which is small. An invocation makes `texelsEach` texels. */
function wholeInputPass(
  step: EnvmapStep,
  part: WgslPart,
  cost: number,
  twinCost: number,
  texelsEach = 1,
): Pass {
  const [source] = step.inputs;
  const { alpha, detail } = step.mode === 'filter' ? step : { alpha: 0, detail: 0 };
  return stepPass(step, {
    kernel: { name: part, wgsl: ['envmapSphere', 'envmapWhole', part], prelude: TREE_CONSTANTS },
    cost,
    twin: { cost: twinCost, rereads: 0, bandBytes: imageBytes(source) },
    band: (rows, offset) => ({
      sourceRows: [{ first: 0, count: source.height }],
      params: pack(SkyWholeParams, {
        first: (rows.first * step.width) / texelsEach,
        count: (rows.count * step.width) / texelsEach,
        offset,
        width: step.width,
        sourceWidth: source.width,
        sourceHeight: source.height,
        alpha,
        detail,
        rootSide: ROOT_SIDE,
        faintest: FAINTEST,
      }),
    }),
  });
}

export function envmapPass(step: EnvmapStep): Pass {
  const [source] = step.inputs;
  switch (step.mode) {
    case 'resize':
      return resizePass(step);
    case 'project':
      return projectPass(step);
    case 'patches': {
      // Each depth of the tree reads every texel of the cube.
      const depths = Math.log2(3 * step.height + 1) / 2;
      const reads = (depths * source.width * source.height) / (step.width * step.height);
      return wholeInputPass(step, 'envmapPatches', (2 * reads) / 3, 0.2 + reads / 6, 4);
    }
    case 'filter':
      // A texel takes some 32 patches for each unit of detail.
      return wholeInputPass(step, 'envmapFilter', 16 * step.detail, 5 * step.detail);
    case 'harmonics':
      return wholeInputPass(step, 'envmapHarmonics', source.width / 4, source.width / 16);
  }
}
