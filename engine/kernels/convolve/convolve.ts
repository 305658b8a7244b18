import { FORMATS } from '../../../core/formats.ts';
import type { ConvolutionKernel, ConvolveStep } from '../../../core/steps/convolve.ts';
import { alignUp, stepPass, type Kernel, type Pass, type Stage } from '../shared/pass.ts';
import { STRIP_VALUES } from '../structs.generated.ts';
import { windowBand, windowBytes, type StageParams } from './convolve-window.ts';
import { fftPass } from './fft.ts';

const SUM: Kernel = { name: 'convolveDirect', wgsl: ['convolveWindow', 'convolveDirect'] };
const MARK: Kernel = { name: 'convolveNonFinite', wgsl: ['convolveWindow', 'convolveNonFinite'] };

/** The values and rows that a workgroup makes, in both kernels. */
const TILE = { values: 32, rows: 16 };
/** Products in one submit, and for one value in one submit. */
const STAGE_PRODUCTS = 2 ** 29;
const STAGE_TAPS = 4096;
const HEADROOM = 2;
/** Measured on a software adapter. */
const PRODUCT_COST = 1 / 16;
/** A product is `marked` where every value may be NaN or Inf. */
const TWIN_COST = { value: 1 / 10, product: 1 / 250, marked: 1 / 50 };
/** It bounds the strip of a narrow image. */
const MOST_TWIN_ROWS = 256;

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

/** The twin has no limit on a submit, so one stage makes every sum. */
function directTwin(step: ConvolveStep): Pass {
  const { width, height, weights } = step.kernel;
  const { channels } = FORMATS[step.format];
  const scratchBytes = (rows: number): number =>
    alignUp(weights.byteLength, 64) + 4 * (STRIP_VALUES + (width - 1) * channels) * (rows + height - 1);
  // The rows above and below a band are copied in with it, and it must have enough products to repay that.
  const leastRows = Math.min(Math.ceil(32 / width), height);
  const makeStages = (params: StageParams): Stage[] =>
    (step.finite ? [SUM] : [SUM, MARK]).map((kernel) => ({ kernel, params: params({}), workgroups: [1, 1] }));
  const rows = Math.max(leastRows, Math.min(MOST_TWIN_ROWS, step.height));
  return {
    ...stepPass(step, {
      kernel: SUM,
      cost: channels * (TWIN_COST.value + weights.length * TWIN_COST[step.finite ? 'product' : 'marked']),
      maxRows: MOST_TWIN_ROWS,
      bandBytes: windowBytes(step, leastRows) + scratchBytes(rows) + weights.byteLength,
      table: () => windowWeights(step.kernel),
      band: (rows, offset) => ({
        ...windowBand(step, rows, offset, HEADROOM, makeStages),
        scratchBytes: scratchBytes(rows.count),
      }),
    }),
    rowAlignment: leastRows,
  };
}

function directPass(step: ConvolveStep): Pass {
  const products = step.kernel.weights.length * FORMATS[step.format].channels;
  return stepPass(step, {
    kernel: SUM,
    laterKernels: step.finite ? [] : [MARK],
    cost: products * PRODUCT_COST * (step.finite ? 1 : 2),
    bandingCost: Math.ceil(products / 64),
    twin: directTwin(step),
    table: () => windowWeights(step.kernel),
    band: (rows, offset) =>
      windowBand(step, rows, offset, HEADROOM, (params) => directStages(step, rows.count, params)),
  });
}

/** On a GPU, both strategies round differently in bands of another height. */
export function convolvePass(step: ConvolveStep, software = false): Pass {
  return step.fft ? fftPass(step, step.fft, software) : directPass(step);
}
