// Convolution by overlap-save. The window is cut into chunks of one FFT's size, and of each chunk's circular
// convolution the part that did not wrap round is kept. The kernel is real, so two chunks of a channel share
// one complex plane, as its real and imaginary parts.

import { FORMATS } from '../../../core/formats.ts';
import type { ConvolveStep } from '../../../core/steps/convolve.ts';
import { alignUp, stepPass, type Kernel, type Pass, type Stage, type WgslPart } from '../shared/pass.ts';
import { FFT_COLUMN_PADDING, FFT_TWIDDLES } from '../structs.generated.ts';
import { windowBand, windowBytes, type StageParams } from './convolve-window.ts';

/** A workgroup transforms this many points, which fill the 16 KiB of memory that every device gives it. */
const WORKGROUP_POINTS = 2048;
export const FFT_LENGTHS = [64, 128, 256, 512, 1024, WORKGROUP_POINTS];
/** At each barrier, a software adapter puts away every invocation's state and takes it up again. */
const WORKGROUP = { hardware: 128, software: 16 };

/** The planes in flight hold this many points: it bounds a submit's work, and scratch storage to 64 MiB. */
const BATCH_POINTS = WORKGROUP_POINTS ** 2;
const POINT_BYTES = 8;
/** There and back. It is measured on a software adapter. */
const POINT_COST = 3;
const TWIN_POINT_COST = 0.3;
/** The planes that the twin takes at once, one in each lane. */
const TWIN_PLANES = 4;
/** A partial sum of the inverse transform is at most ‖chunks‖₂ · ‖kernel‖₂, or 2048 · √2 times the peak. */
const HEADROOM = 4096;

type FftSize = NonNullable<ConvolveStep['fft']>;

/** Entry n + k is e^(−2πik/n), for each power of two n. WGSL's own sine may be off by 2⁻¹¹. The weights follow. */
function tableOf(weights: Float32Array): Uint32Array {
  const table = new Float32Array(2 * FFT_TWIDDLES + weights.length + 1);
  for (let n = 1; n <= WORKGROUP_POINTS; n *= 2) {
    for (let k = 0; k < n; k++) {
      const angle = (-2 * Math.PI * k) / n;
      table.set([Math.cos(angle), Math.sin(angle)], 2 * (n + k));
    }
  }
  table.set(weights, 2 * FFT_TWIDDLES);
  return new Uint32Array(table.buffer);
}

function kernelFor(name: WgslPart, [width, height]: FftSize, software: boolean): Kernel {
  const prelude = `const FFT = vec2(${width}u, ${height}u); const WORKGROUP = ${WORKGROUP[software ? 'software' : 'hardware']}u;`;
  return { name, wgsl: ['convolveWindow', 'fft', 'fftChunks', name], prelude, scratch: true };
}

function chunksOf(
  { kernel, width }: ConvolveStep,
  fft: FftSize,
  rows: number,
): [across: number, all: number] {
  const across = Math.ceil(width / (fft[0] - kernel.width + 1));
  return [across, across * Math.ceil(rows / (fft[1] - kernel.height + 1))];
}

/** A band is whole rows of chunks. The last may be short, and then takes a shorter transform. */
function fftTwin(step: ConvolveStep, [width, height]: FftSize): Pass {
  const { kernel } = step;
  const sizeFor = (rows: number): FftSize => [
    width,
    Math.min(height, FFT_LENGTHS.find((length) => length >= rows + kernel.height - 1) ?? height),
  ];
  const chunkRows = height - kernel.height + 1;
  const [across] = chunksOf(step, [width, height], chunkRows);
  const planes = alignUp(Math.ceil(across / 2) * FORMATS[step.format].channels, TWIN_PLANES);
  const scratchBytes = POINT_BYTES * width * (height + TWIN_PLANES * (1 + height + FFT_COLUMN_PADDING));
  const twin: Kernel = { name: 'fftChunks', wgsl: [] };
  return {
    ...stepPass(step, {
      kernel: twin,
      cost:
        ((1 + planes) * width * height * TWIN_POINT_COST) / (step.width * Math.min(chunkRows, step.height)),
      bandBytes: windowBytes(step, chunkRows) + scratchBytes + kernel.weights.byteLength,
      table: () => tableOf(kernel.weights),
      band(rows, offset) {
        const fft = { size: sizeFor(rows.count), firstPlane: 0, chunksAcross: across, ofKernel: false };
        const makeStages = (params: StageParams): Stage[] => [
          { kernel: twin, params: params({ fft }), workgroups: [1, 1] },
        ];
        return { ...windowBand(step, rows, offset, HEADROOM, makeStages), scratchBytes };
      },
    }),
    rowAlignment: chunkRows,
  };
}

export function fftPass(step: ConvolveStep, fft: FftSize, software: boolean): Pass {
  const points = fft[0] * fft[1];
  const rowsKernel = kernelFor('fftRows', fft, software);
  const columnsKernel = kernelFor('fftColumns', fft, software);
  const cropKernel = kernelFor('fftCrop', fft, software);
  const planesOf = (rows: number): number =>
    Math.ceil(chunksOf(step, fft, rows)[1] / 2) * FORMATS[step.format].channels;
  // The kernel has a plane too. A plane takes as long for one texel as for a whole chunk.
  const costOf = (rows: number): number => (1 + planesOf(rows)) * points * POINT_COST;
  return stepPass(step, {
    kernel: rowsKernel,
    laterKernels: [columnsKernel, cropKernel],
    cost: costOf(step.height) / (step.width * step.height),
    bandingCost: 4,
    twin: fftTwin(step, fft),
    table: () => tableOf(step.kernel.weights),
    band(rows, offset) {
      const [across] = chunksOf(step, fft, rows.count);
      const planes = planesOf(rows.count);
      const batch = Math.min(planes, BATCH_POINTS / points);
      const makeStages = (params: StageParams): Stage[] => {
        const run = (kernels: Kernel[], first: number, count: number, ofKernel: boolean): Stage[] =>
          kernels.map((kernel) => ({
            kernel,
            params: params({ fft: { size: fft, firstPlane: first, chunksAcross: across, ofKernel } }),
            workgroups: [points / WORKGROUP_POINTS, count],
          }));
        const stages = run([rowsKernel, columnsKernel], 0, 1, true);
        for (let first = 0; first < planes; first += batch)
          stages.push(
            ...run([rowsKernel, columnsKernel, cropKernel], first, Math.min(batch, planes - first), false),
          );
        return stages;
      };
      return {
        ...windowBand(step, rows, offset, HEADROOM, makeStages),
        cost: costOf(rows.count),
        scratchBytes: (1 + batch) * points * POINT_BYTES,
      };
    },
  });
}
