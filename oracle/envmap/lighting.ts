// Sums of a cube's light: over patches, under a lobe, and against spherical harmonics.

import {
  FAINTEST,
  ROOT_SIDE,
  ROOTS,
  type SkyFilterStep,
  type SkyPatchesStep,
} from '../../core/steps/envmap.ts';
import type { Image } from '../../core/texture.ts';
import { DIRECTION_ERROR, SOLID_ANGLE_ERROR, texelAngle, texelDirection, type Vector } from './sphere.ts';
import { blankAnswer, FLOAT_ERROR, FLUSH_ERROR, type Expectation } from '../expectation.ts';
import { clamp } from '../rounding.ts';
import { floatsOf } from '../texels.ts';

type Factor = (direction: Vector) => number;

/** Texels of a cube's tall image. */
interface Block {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Sums each channel of a block's energy: alone, and then times each function of direction. */
export function integrator(cube: Image, factors: Factor[]): (block: Block) => Float64Array {
  const floats = floatsOf(cube);
  const side = cube.width;
  const angles = new Float64Array(side * side).map((_, at) =>
    texelAngle(at % side, Math.floor(at / side), side),
  );
  const sums = new Float64Array(4 * (1 + factors.length));
  return (block) => {
    sums.fill(0);
    for (let y = block.y; y < block.y + block.height; y++) {
      for (let x = block.x; x < block.x + block.width; x++) {
        const direction = texelDirection(x, y, side);
        for (let term = 0; term <= factors.length; term++) {
          const weight = angles[(y % side) * side + x] * (term === 0 ? 1 : factors[term - 1](direction));
          for (let c = 0; c < 4; c++) sums[4 * term + c] += weight * floats[4 * (y * side + x) + c];
        }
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
  const integrate = integrator(
    cube,
    [0, 1, 2].map((axis) => (direction) => direction[axis]),
  );
  const answer = blankAnswer(4);
  // A patch's four texels are asked for in order.
  let kept: { patch: number; block: Block; sums: Float64Array } | undefined;
  return (x, y) => {
    const patch = Math.floor((y * step.width + x) / 4);
    if (kept?.patch !== patch) {
      const block = blockOf(patch, cube.width);
      kept = { patch, block, sums: integrate(block) };
    }
    const { block, sums } = kept;
    const flushed = 4 * block.width * block.height * FLUSH_ERROR;
    for (let c = 0; c < 4; c++) {
      const energy = sums[c];
      answer.value[c] = x % 4 === 0 ? energy : sums[4 * (x % 4) + c] / Math.max(energy, FAINTEST);
      answer.margin[c] =
        x % 4 === 0
          ? energy * sumError(block) + flushed
          : 2 * sumError(block) + DIRECTION_ERROR + flushed / FAINTEST;
    }
    return answer;
  };
}

export function expectFilter(step: SkyFilterStep, tree: Image): Expectation {
  const patches = floatsOf(tree);
  const { alpha, detail } = step;
  const alphaSquared = alpha * alpha;
  const core = Math.min(2 * alpha, 0.5);
  // A function of distance² + width² changes, relative to itself, by at most 1 / width a unit of distance.
  const shift = 2 * DIRECTION_ERROR;
  const lobeError = shift / alpha + 32 * FLOAT_ERROR;
  const openError = 3 * (shift / core + 12 * FLOAT_ERROR);
  const [normal, sums, errors] = [3, 4, 4].map((length) => new Float64Array(length));
  const answer = blankAnswer(4);
  let terms = 0;

  const distanceSquared = (at: number): number => {
    const x = normal[0] - patches[at + 4];
    const y = normal[1] - patches[at + 8];
    const z = normal[2] - patches[at + 12];
    return x * x + y * y + z * z;
  };
  const add = (patch: number, share: number, doubt: number): void => {
    terms++;
    for (let c = 0; c < 4; c++) {
      const at = 16 * patch + c;
      const cosine = normal[0] * patches[at + 4] + normal[1] * patches[at + 8] + normal[2] * patches[at + 12];
      if (cosine <= -shift) continue;
      // The half vector's angle has a sine of half the distance.
      const sineSquared = distanceSquared(at) / 4;
      const root = alphaSquared / (sineSquared + alphaSquared * (1 - sineSquared));
      const light = patches[at] * root * root;
      sums[c] += share * light * Math.max(cosine, 0);
      errors[c] += light * (share * shift + (share * lobeError + doubt) * (cosine + shift));
    }
  };
  const visit = (patch: number, share: number, doubt: number): void => {
    const child = ROOTS + 4 * patch;
    const nearness = (detail * patches[16 * patch + 3]) / (distanceSquared(16 * patch + 3) + core * core);
    const ramp = 16 * child < patches.length ? 2 * (nearness - 1) : -Infinity;
    const open = clamp(ramp, 0, 1);
    const more = ramp > -openError && ramp < 1 + openError ? (share + doubt) * openError : 0;
    if (ramp < 1 + openError) add(patch, share * (1 - open), doubt * (1 - open) + more);
    if (ramp > -openError)
      for (let next = 0; next < 4; next++) visit(child + next, share * open, doubt * open + more);
  };
  const errorOf = (c: number): number =>
    errors[c] + (terms + 4) * FLOAT_ERROR * sums[c] + 4 * terms * FLUSH_ERROR;

  return (x, y) => {
    normal.set(texelDirection(x, y, step.width));
    sums.fill(0);
    errors.fill(0);
    terms = 0;
    for (let root = 0; root < ROOTS; root++) visit(root, 1, 0);
    for (let c = 0; c < 4; c++) {
      answer.value[c] = sums[c] / sums[3];
      answer.margin[c] = (errorOf(c) + answer.value[c] * errorOf(3)) / (sums[3] - errorOf(3));
    }
    return answer;
  };
}

export const HARMONICS: Factor[] = [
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

/** By Funk and Hecke, the cosine lobe over π scales band l by 2 ∫ t · Pₗ(t) dt from 0 to 1. */
export const BAND_GAINS = [2 * (1 / 2), 2 * (1 / 3), 2 * (3 / 8 - 1 / 4)];

/** The error of a row's sum against a harmonic, none of which is larger than 1 or steeper than 2. */
export function harmonicError(energy: number, side: number): number {
  const relative = sumError({ x: 0, y: 0, width: side, height: 1 }) + 3 * DIRECTION_ERROR;
  return energy * relative + 4 * side * FLUSH_ERROR;
}

export function expectHarmonics(cube: Image): Expectation {
  const integrate = integrator(cube, HARMONICS);
  // A row's texels are asked for in order.
  let kept: { y: number; sums: Float64Array } | undefined;
  return (harmonic, y) => {
    if (kept?.y !== y) kept = { y, sums: integrate({ x: 0, y, width: cube.width, height: 1 }) };
    return {
      value: kept.sums.slice(4 * (harmonic + 1), 4 * (harmonic + 2)),
      margin: kept.sums.slice(0, 4).map((energy) => harmonicError(energy, cube.width)),
    };
  };
}
