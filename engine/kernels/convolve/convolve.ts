import { FORMATS } from '../../../core/formats.ts';
import type { ConvolutionKernel, ConvolveStep } from '../../../core/steps/convolve.ts';
import { stepPass, type Kernel, type Pass, type Stage } from '../shared/pass.ts';
import { windowBand, type StageParams } from './convolve-window.ts';
import { fftPass } from './fft.ts';

const SUM: Kernel = { name: 'convolveDirect', wgsl: ['convolveWindow', 'convolveDirect'] };
const MARK: Kernel = { name: 'convolveNonFinite', wgsl: ['convolveWindow', 'convolveNonFinite'] };

/** The values and rows that a workgroup makes, in both kernels. */
const TILE = { values: 32, rows: 16 };
/** Products in one submit, and for one value in one submit. */
const STAGE_PRODUCTS = 2 ** 29;
const STAGE_TAPS = 4096;
const HEADROOM = 2;
/** Measured on a software adapter, against kernels that `cpu` has too. */
const PRODUCT_COST = 1 / 16;

/** In the order of the window that they multiply: turned by 180°, and column by column. */
function windowWeights({ width, height, weights }: ConvolutionKernel): Uint32Array {
  const columns = weights.map((_, at) => weights[(at % height) * width + Math.floor(at / height)]);
  return new Uint32Array(columns.toReversed().buffer);
}

/** Each stage takes some of the kernel's columns, for some of the band's rows. */
function directStages(step: ConvolveStep, rows: number, params: StageParams): Stage[] {
  const { width, height } = step.kernel;
  const values = step.width * FORMATS[step.format].channels;
  const taps = Math.min(STAGE_TAPS, STAGE_PRODUCTS / (values * rows));
  const stageColumns = Math.max(1, Math.floor(taps / height));
  const stageRows = TILE.rows * Math.ceil(STAGE_PRODUCTS / (values * stageColumns * height * TILE.rows));

  const stages: Stage[] = [];
  for (const kernel of step.finite ? [SUM] : [SUM, MARK]) {
    for (let row = 0; row < rows; row += stageRows) {
      const tiles = Math.ceil(Math.min(stageRows, rows - row) / TILE.rows);
      for (let column = 0; column < width; column += stageColumns) {
        const endColumn = Math.min(column + stageColumns, width);
        stages.push({
          kernel,
          params: params({ direct: { firstColumn: column, endColumn, firstRow: row } }),
          workgroups: [Math.ceil(values / TILE.values), tiles],
        });
      }
    }
  }
  return stages;
}

function directPass(step: ConvolveStep): Pass {
  const products = step.kernel.weights.length * FORMATS[step.format].channels;
  return stepPass(step, {
    kernel: SUM,
    laterKernels: step.finite ? [] : [MARK],
    cost: products * PRODUCT_COST * (step.finite ? 1 : 2),
    bandingCost: Math.ceil(products / 64),
    table: () => windowWeights(step.kernel),
    band: (rows, offset) =>
      windowBand(step, rows, offset, HEADROOM, (params) => directStages(step, rows.count, params)),
  });
}

/** Both strategies round differently in bands of another height. */
export function convolvePass(step: ConvolveStep): Pass {
  return step.fft ? fftPass(step, step.fft) : directPass(step);
}
