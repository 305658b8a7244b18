// From a panorama or six faces to a cube of light of any size, with its energy kept.

import { counted } from '../../../core/counted.ts';
import { refuse, TexkilnError, type Warning } from '../../../core/errors.ts';
import { FORMATS } from '../../../core/formats.ts';
import type { JobOf } from '../../../core/job.ts';
import type { Role } from '../../../core/operations/shared-options.ts';
import type { Revision } from '../../../core/revisions.ts';
import type { Orientation, SkyResizeStep } from '../../../core/steps/envmap.ts';
import type { ClampStep } from '../../../core/steps/host.ts';
import type { Step } from '../../../core/steps/step.ts';
import { converted, ownChannels, readSource, type Read } from '../../planning/conversion.ts';
import { countsOf, nonFiniteWarnings } from '../../planning/counts.ts';
import { clamped } from '../../planning/fireflies.ts';
import { unused, type Computed, type Source } from '../../planning/plan.ts';
import { defaultRole, doubtAboutRole, transferTags } from '../../planning/role.ts';
import { axesOf } from './envmap-axes.ts';

type SkyJob = Pick<
  JobOf<'envmap'>,
  'role' | 'nonFinite' | 'rotate' | 'maxLuminance' | 'inputAlpha' | 'outputAlpha' | 'flipY' | 'target'
>;

export const LIGHT = FORMATS.rgba32float;

/** The least sizes that a projection takes and makes. They keep its cells nearly flat. */
const LEAST_PANORAMA = 256;
export const LEAST_CUBE = 32;
const LEAST_PROJECTED = 16;

/** A panorama is reduced to 8 texels for each of a face's side, or to as few as 4 if it then fits one binding. */
const WHOLE_PANORAMA = 4096;

/** The most that one step shrinks a cube, which bounds the texels that one invocation reads. */
const MAX_RATIO = 64;

export interface Light {
  role: Role;
  revisions: Revision[];
  /** Finite rgba32float: a cube's faces one below the other, or else one layer. */
  step: Step;
  /** The step that applies `maxLuminance`. */
  clamp?: ClampStep;
  flipY: boolean;
  warnings: Warning[];
  /** What was found in the input. */
  findings(computed: Computed): Warning[];
}

export interface Sky extends Light {
  /** The face size that matches the input's detail. */
  ownSize: number;
  /** The same step each time for the same size. */
  cube(size: number): Step;
}

export function cubeShape(size: number): Pick<SkyResizeStep, 'kind' | 'format' | 'width' | 'height'> {
  return { kind: 'envmap', format: LIGHT.name, width: size, height: 6 * size };
}

/** The least whole multiple of `size` that is at least `least`. Its texels nest in those of `size`. */
export function multipleOf(size: number, least: number): number {
  return size * Math.ceil(least / size);
}

function resizeStep(cube: Step, size: number, flipY: boolean): Step {
  const input = cube.width > size * MAX_RATIO ? resizeStep(cube, size * MAX_RATIO, false) : cube;
  return { ...cubeShape(size), mode: 'resize', inputs: [input], surface: 'cube', flipY };
}

export function resizedCube(cube: Step, size: number): Step {
  return cube.width === size ? cube : resizeStep(cube, size, false);
}

function readFaces(source: Source, role: Role): Read {
  const { arrangement, steps } = source;
  if (steps || arrangement?.transpose || arrangement?.mirrorX)
    refuse(
      "a cube's faces are read only as they are stored; turn or change them in a job of their own first",
    );
  const { step, srgb } = readSource({ ...source, arrangement: undefined }, role);
  return { step: { ...step, height: 6 * step.height, ...(step.kind === 'source' && { stack: 6 }) }, srgb };
}

export function readLight(job: SkyJob, source: Source, surface: 'panorama' | 'cube' | 'octahedron'): Light {
  const cube = surface === 'cube';
  const guessed = defaultRole(source, undefined);
  // A 16-bit picture may be a height map elsewhere, but here it is light, so its tag holds.
  const byTag =
    job.role === undefined &&
    guessed === 'data' &&
    !source.declaresFormat &&
    transferTags(source).every((tag) => tag === 'srgb');
  const { nonFinite = 'clamp', role = byTag ? 'color' : guessed } = job;
  if (nonFinite === 'keep')
    refuse(
      'nonFinite=keep would let one NaN spread over the whole sky; use nonFinite=clamp or nonFinite=error',
    );
  if (role !== 'color' && role !== 'data')
    refuse(`a sky holds light, not role=${role}; use role=color or role=data`);
  const step = converted(cube ? readFaces(source, role) : readSource(source, role), LIGHT, {
    channels: ownChannels(FORMATS[source.format]).with(3, 'one'),
    makeFinite: true,
  });
  const clamp = clamped(step, job.maxLuminance, source, surface);
  return {
    role,
    revisions: byTag ? ['srgb-light/1'] : [],
    step: clamp ?? step,
    clamp,
    flipY: cube ? source.arrangement?.mirrorY === true : source.bottomUp,
    warnings: [
      ...unused(job, ['inputAlpha', 'outputAlpha'], 'a sky is opaque'),
      ...(cube ? [] : unused(job, ['flipY'], 'directions fix the order of the rows')),
    ],
    findings: ({ firstImage, countsByStep }) => [
      ...(job.role === undefined ? doubtAboutRole(role, source, firstImage) : []),
      ...nonFiniteWarnings(countsOf(countsByStep, [step]), LIGHT, nonFinite),
    ],
  };
}

function shapeWarnings({ width, height }: Source): Warning[] {
  if (Math.abs(width - 2 * height) <= 1) return [];
  const message = `the input is ${width}×${height}, not 2:1, and was stretched over the sphere as a panorama; give cube=true if it is a cross or a strip`;
  return [{ code: 'not-equirectangular', message }];
}

function rangeWarnings(count: number, { nonFinite }: SkyJob): Warning[] {
  if (count === 0) return [];
  const found = `the input has ${counted(count, 'texel')} with light below 0 or above 2^64`;
  if (nonFinite === 'error')
    throw new TexkilnError('out-of-range', `${found}; mend them, or use nonFinite=clamp`);
  return [{ code: 'light-out-of-range', message: `${found}; it was clamped` }];
}

function projected(input: Step, from: 'panorama' | 'cube', size: number, orientation: Orientation): Step {
  return { ...cubeShape(size), mode: 'project', inputs: [input], from, onto: 'cube', ...orientation };
}

function resizedPanorama({ step, flipY }: Light, faceSize: number): Step {
  const most = Math.max(LEAST_PANORAMA, Math.min(8 * faceSize, Math.max(WHOLE_PANORAMA, 4 * faceSize)));
  const width = Math.min(multipleOf(step.width, LEAST_PANORAMA), most);
  const height = Math.min(multipleOf(step.height, LEAST_PANORAMA / 2), most / 2);
  return {
    kind: 'envmap',
    mode: 'resize',
    inputs: [step],
    format: 'r32float',
    width: 3 * width,
    height,
    surface: 'panorama',
    flipY,
  };
}

/** A cube's faces are taken to be in the target's axes already. */
export function readSky(job: SkyJob, source: Source, cube: boolean): Sky {
  const { rotate = 0 } = job;
  const light = readLight(job, source, cube ? 'cube' : 'panorama');
  const axes = axesOf(job.target).cube;
  const turn = axes.mirror ? -rotate : rotate;

  const build = (size: number): Step => {
    const fine = multipleOf(size, LEAST_PROJECTED);
    if (!cube) {
      const panorama = resizedPanorama(light, fine);
      return resizedCube(projected(panorama, 'panorama', fine, { ...axes, turn: axes.turn + turn }), size);
    }
    if (rotate % 360 === 0) return resizeStep(light.step, size, light.flipY);
    const side = Math.min(multipleOf(source.width, LEAST_CUBE), Math.max(2 * fine, 1024));
    const faces = resizeStep(light.step, side, light.flipY);
    return resizedCube(projected(faces, 'cube', fine, { mirror: false, turn }), size);
  };
  const built = new Map<number, Step>();
  return {
    ...light,
    ownSize: cube ? source.width : 2 ** Math.max(0, Math.floor(Math.log2(source.width / 4))),
    warnings: [...light.warnings, ...(cube ? [] : shapeWarnings(source))],
    cube(size) {
      if (!built.has(size)) built.set(size, build(size));
      return built.get(size)!;
    },
    findings(computed) {
      // Every step that reads the input counts the same texels.
      const counted = [...computed.countsByStep].find(([step]) => step.inputs[0] === light.step);
      return [...light.findings(computed), ...rangeWarnings(counted?.[1].clamped ?? 0, job)];
    },
  };
}
