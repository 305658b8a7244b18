// Sums of a cube's light: over patches, under a lobe, and against spherical harmonics.

import { FAINTEST, ROOT_SIDE, ROOTS, type SkyFilterStep, type SkyPatchesStep } from '../../core/steps/envmap.ts';
import type { Image } from '../../core/texture.ts';
import {
  DIRECTION_ERROR,
  floatsOf,
  SOLID_ANGLE_ERROR,
  texelAngle,
  texelDirection,
  type Vector,
} from './sphere.ts';
import { FLOAT_ERROR, FLUSH_ERROR, type Exact, type Expectation } from '../expectation.ts';
import { clamp } from '../rounding.ts';

const PATCH_SAMPLES = 16_384;
const FILTER_SAMPLES = 1536;
const CHANNELS = [0, 1, 2, 3];

/** Texels of a cube's tall image. */
interface Block {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Sums a block's energy times a function of direction. */
function integrator(cube: Image): (block: Block, factor: (direction: Vector) => number) => number[] {
  const floats = floatsOf(cube);
  const side = cube.width;
  const angles = Float64Array.from({ length: side * side }, (_, at) =>
    texelAngle(at % side, Math.floor(at / side), side),
  );
  return (block, factor) => {
    const sums = [0, 0, 0, 0];
    for (let y = block.y; y < block.y + block.height; y++) {
      for (let x = block.x; x < block.x + block.width; x++) {
        const weight = angles[(y % side) * side + x] * factor(texelDirection(x, y, side));
        for (const c of CHANNELS) sums[c] += weight * floats[4 * (y * side + x) + c];
      }
    }
    return sums;
  };
}

/** What summing a block's energy may lose, relative to that energy. */
function sumError({ width, height }: Block): number {
  return SOLID_ANGLE_ERROR + (width * height + 4) * FLOAT_ERROR;
}

function quarter({ x, y, width }: Block, which: number): Block {
  const half = width / 2;
  return { x: x + half * (which % 2), y: y + half * Math.floor(which / 2), width: half, height: half };
}

function blockOf(patch: number, side: number): Block {
  if (patch >= ROOTS) return quarter(blockOf(Math.floor((patch - ROOTS) / 4), side), patch % 4);
  const face = { x: 0, y: side * Math.floor(patch / ROOT_SIDE ** 2), width: side, height: side };
  return quarter(quarter(face, Math.floor(patch / 4) % 4), patch % 4);
}

export function expectPatches(step: SkyPatchesStep, cube: Image): Expectation {
  const integrate = integrator(cube);
  const texel: Expectation = (x, y) => {
    const block = blockOf(Math.floor((y * step.width + x) / 4), cube.width);
    const flushed = 4 * block.width * block.height * FLUSH_ERROR;
    const energy = integrate(block, () => 1);
    if (x % 4 === 0) return { value: energy, margin: energy.map((sum) => sum * sumError(block) + flushed) };
    const moment = integrate(block, (direction) => direction[(x % 4) - 1]);
    return {
      value: moment.map((sum, c) => sum / Math.max(energy[c], FAINTEST)),
      margin: moment.map(() => 2 * sumError(block) + DIRECTION_ERROR + flushed / FAINTEST),
    };
  };
  return Object.assign(texel, { samples: PATCH_SAMPLES });
}

function underLobe(patches: Float32Array, { alpha, detail }: SkyFilterStep, [x, y, z]: Vector): Exact {
  const core = Math.min(2 * alpha, 0.5);
  // A function of distance² + width² changes, relative to itself, by at most 1 / width a unit of distance.
  const shift = 2 * DIRECTION_ERROR;
  const lobeError = shift / alpha + 32 * FLOAT_ERROR;
  const openError = 3 * (shift / core + 12 * FLOAT_ERROR);
  const sums = [0, 0, 0, 0];
  const errors = [0, 0, 0, 0];
  let terms = 0;

  const distanceSquared = (at: number): number =>
    (x - patches[at + 4]) ** 2 + (y - patches[at + 8]) ** 2 + (z - patches[at + 12]) ** 2;
  const add = (patch: number, share: number, doubt: number): void => {
    terms++;
    for (const c of CHANNELS) {
      const at = 16 * patch + c;
      const cosine = x * patches[at + 4] + y * patches[at + 8] + z * patches[at + 12];
      // The half vector's angle has a sine of half the distance.
      const sineSquared = distanceSquared(at) / 4;
      const light = (patches[at] * alpha ** 4) / (sineSquared + alpha ** 2 * (1 - sineSquared)) ** 2;
      sums[c] += share * light * Math.max(cosine, 0);
      if (cosine > -shift)
        errors[c] += light * (share * shift + (share * lobeError + doubt) * (cosine + shift));
    }
  };
  const visit = (patch: number, share: number, doubt: number): void => {
    const child = ROOTS + 4 * patch;
    const nearness = (detail * patches[16 * patch + 3]) / (distanceSquared(16 * patch + 3) + core ** 2);
    const ramp = 16 * child < patches.length ? 2 * (nearness - 1) : -Infinity;
    const open = clamp(ramp, 0, 1);
    const more = ramp > -openError && ramp < 1 + openError ? (share + doubt) * openError : 0;
    if (ramp < 1 + openError) add(patch, share * (1 - open), doubt * (1 - open) + more);
    if (ramp > -openError)
      for (let next = 0; next < 4; next++) visit(child + next, share * open, doubt * open + more);
  };
  for (let root = 0; root < ROOTS; root++) visit(root, 1, 0);

  const error = errors.map((sum, c) => sum + (terms + 4) * FLOAT_ERROR * sums[c] + 4 * terms * FLUSH_ERROR);
  const value = sums.map((sum) => sum / sums[3]);
  return { value, margin: value.map((mean, c) => (error[c] + mean * error[3]) / (sums[3] - error[3])) };
}

export function expectFilter(step: SkyFilterStep, patches: Image): Expectation {
  const floats = floatsOf(patches);
  const texel: Expectation = (x, y) => underLobe(floats, step, texelDirection(x, y, step.width));
  return Object.assign(texel, { samples: FILTER_SAMPLES });
}

const HARMONICS: ((direction: Vector) => number)[] = [
  () => Math.sqrt(1 / (4 * Math.PI)),
  ([, y]) => Math.sqrt(3 / (4 * Math.PI)) * y,
  ([, , z]) => Math.sqrt(3 / (4 * Math.PI)) * z,
  ([x]) => Math.sqrt(3 / (4 * Math.PI)) * x,
  ([x, y]) => Math.sqrt(15 / (4 * Math.PI)) * x * y,
  ([, y, z]) => Math.sqrt(15 / (4 * Math.PI)) * y * z,
  ([, , z]) => Math.sqrt(5 / (16 * Math.PI)) * (3 * z * z - 1),
  ([x, , z]) => Math.sqrt(15 / (4 * Math.PI)) * x * z,
  ([x, y]) => Math.sqrt(15 / (16 * Math.PI)) * (x * x - y * y),
];

/** No harmonic is larger than 1, or steeper than 2. */
export function expectHarmonics(cube: Image): Expectation {
  const integrate = integrator(cube);
  return (harmonic, y) => {
    const row = { x: 0, y, width: cube.width, height: 1 };
    const error = sumError(row) + 3 * DIRECTION_ERROR;
    return {
      value: integrate(row, HARMONICS[harmonic]),
      margin: integrate(row, () => 1).map((energy) => energy * error + 4 * cube.width * FLUSH_ERROR),
    };
  };
}
