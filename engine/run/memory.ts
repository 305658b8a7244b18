// How much memory a job takes, from its plan. bench/memory/ holds these figures to what is measured.

import { zstdWorkingBytes } from '../../codecs/zstd.ts';
import { containerOf } from '../../core/containers.ts';
import type { Job } from '../../core/job.ts';
import { isHostStep } from '../../core/steps/host.ts';
import { stepsFor, type Step } from '../../core/steps/step.ts';
import { imageBytes, textureBytes } from '../../core/texture.ts';
import { hostStepBytes } from '../kernels/host/cost.ts';
import { kernelPasses, WASM_FUSION } from '../kernels/lower.ts';
import { twinBytes, twinOf } from '../kernels/shared/twin-bands.ts';
import { stagesOf, type Plan } from '../planning/plan.ts';
import { etc1sWork } from './etc1s.ts';
import { decodedBytes, type InputFile } from './inputs.ts';
import { runsAtOnce } from './runs-at-once.ts';
import { levelBytes } from './verification/stored-images.ts';

/** A number among the figures, its line of the file, and the text that is made on the way. */
const FIGURE_BYTES = 48;
/** The oracle cannot take these steps in bands. This is what it keeps for each texel, with its copies. */
const ORACLE_BYTES: Partial<Record<Step['kind'], number>> = { bleed: 32, count: 16, coverage: 56 };
/** Staging buffers, and the planes of an FFT. */
const DEVICE_SCRATCH_BYTES = 96 << 20;
/** The device has no more than this of one image at a time. */
const DEVICE_IMAGE_BYTES = 512 << 20;

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function bytesMade(outputs: Step[]): number {
  return sum(stepsFor(outputs).map((step) => (step.kind === 'source' ? 0 : imageBytes(step))));
}

/** A run that has ended leaves only its levels, unless the oracle is to see every step. */
function bytesOfRuns(job: Job, { levels, runs }: Plan): number {
  const open = job.verify ? runs : Math.min(runs, runsAtOnce(levels));
  const left = sum(levels.map((step) => (step.kind === 'source' ? 0 : imageBytes(step))));
  return open * bytesMade(levels) + (runs - open) * left;
}

/** Decoded sources and the images of steps. The oracle works on copies, and the file is read back from one. */
export function texelBytesOf(job: Job, files: InputFile[], plan: Plan): number {
  const { header, options, blocks, assemble } = plan;
  const made = sum(stagesOf(plan).map((stage) => bytesOfRuns(job, stage)));
  // The slices of a volume are copied into one image.
  const joined = ({ info }: InputFile): number => ((job.volume ?? info.depth) ? textureBytes(info) : 0);
  const decoded = sum(files.map((file) => decodedBytes(file) + joined(file)));
  const stored = header ? textureBytes({ ...header, format: (blocks?.[0] ?? header).format }) : 0;
  // An `rdo` step has the encoder's blocks beside its own, and an atlas is put together before it is encoded.
  const encoded = blocks
    ? (blocks[0].kind === 'rdo' ? 2 : 1) * stored + (assemble ? textureBytes(header!) : 0)
    : 0;
  const written = options.zstd !== undefined || containerOf(options).deflates ? 2 * stored : 0;
  const copies = job.verify || job.backend === 'reference' ? 2 : 1;
  return (decoded + made + encoded) * copies + written;
}

/** A software adapter's buffers are in the process, and an integrated GPU's in the same memory. */
function deviceBytes(steps: Step[]): number {
  const images = sum(steps.map((step) => Math.min(imageBytes(step), DEVICE_IMAGE_BYTES)));
  const transformed = steps.some((step) => step.kind === 'convolve' && step.fft);
  return images + (transformed ? DEVICE_SCRATCH_BYTES : Math.min(images, DEVICE_SCRATCH_BYTES));
}

/** A thread of `cpu` keeps the memory of its largest band. */
function backendBytes({ backend }: Job, levels: Step[], steps: Step[]): number {
  if (backend === 'reference') return 0;
  if (backend === 'gpu') return deviceBytes(steps);
  return Math.max(0, ...kernelPasses(levels, WASM_FUSION).map((pass) => twinBytes(twinOf(pass))));
}

function oracleBytes(step: Step): number {
  const bytes = ORACLE_BYTES[step.kind];
  return bytes ? bytes * step.inputs[0]!.width * step.inputs[0]!.height : 0;
}

/** What the work takes beside those texels: threads' copies and tables, a device's buffers, and figures. */
export function workingBytesOf(job: Job, plan: Plan): number {
  const { levels, blocks = [], counted = [], runs, options, figureCount = 0 } = plan;
  const steps = stepsFor([...levels, ...blocks, ...counted]);
  const ofRun =
    sum(steps.filter(isHostStep).map(hostStepBytes)) +
    (job.verify || job.backend === 'reference' ? sum(steps.map(oracleBytes)) : 0) +
    backendBytes(job, levels, steps);
  const { zstd } = options;
  const compressing =
    typeof zstd === 'number' ? levelBytes(plan).map((bytes) => zstdWorkingBytes(bytes, zstd)) : [];
  const own =
    Math.min(runs, runsAtOnce(levels)) * ofRun +
    sum(compressing) +
    etc1sWork(plan).bytes +
    figureCount * FIGURE_BYTES;
  return Math.max(Math.ceil(own), plan.earlier ? workingBytesOf(job, plan.earlier) : 0);
}
