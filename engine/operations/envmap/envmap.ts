import { FORMATS } from '../../../core/formats.ts';
import type { JobOf } from '../../../core/job.ts';
import { THREE_ROUGHNESS, type Revision } from '../../../core/revisions.ts';
import { ROOT_SIDE, ROOTS, type SkyHarmonicsStep } from '../../../core/steps/envmap.ts';
import type { Step } from '../../../core/steps/step.ts';
import { fullChainLength, unstack } from '../../../core/texture.ts';
import { BASIS, coefficientsOf } from '../../kernels/host/harmonics.ts';
import { asRead, converted } from '../../planning/conversion.ts';
import { countsOf, countWarnings } from '../../planning/counts.ts';
import { withFireflyFigures } from '../../planning/fireflies.ts';
import { outputFormat, planOutput } from '../../planning/output.ts';
import { unused, type Operands, type Plan, type Source } from '../../planning/plan.ts';
import { levelCountFor } from '../mips/chain.ts';
import { axesOf } from './envmap-axes.ts';
import { cubeShape, LEAST_CUBE, LIGHT, multipleOf, readSky, resizedCube, type Sky } from './envmap-sky.ts';

type EnvmapJob = JobOf<'envmap'>;
type Kind = Exclude<EnvmapJob['kind'], 'sh' | undefined>;
type Filtering = Pick<EnvmapJob, 'target'> & { samples: number };
type KindPlan = Omit<Plan, 'recipe' | 'runs'>;

/** The finest cube whose light is summed. Its tree of patches takes up to 32 MiB. */
const MOST_SUMMED = 256;

/** The cosine lobe is so wide that a finer cube than this would add time and little else. */
const DIFFUSE_SKY = 128;

/** A lobe that is sampled at least every 1.4 · alpha radians keeps its energy to about 0.2 %. */
const LOBE_SPACING = 1.4;

/** Smaller faces are filtered at this size and reduced: a few directions cannot stand for a sphere. */
const LEAST_FILTERED = 8;

/** A texel sums about this many patches for each unit of a filter's `detail`. */
const SAMPLES_PER_DETAIL = 64;

const DIFFUSE_SAMPLES = 4096;

function summedSize(wanted: number): number {
  return Math.min(Math.max(2 ** Math.ceil(Math.log2(wanted)), LEAST_CUBE), MOST_SUMMED);
}

function sizeForLobe(alpha: number): number {
  return Math.max(2 / (LOBE_SPACING * alpha), LEAST_FILTERED);
}

/** No filter divides the patches of this many to a face's side, so the tree need go no deeper. */
function finestPatches(alpha: number, samples: number): number {
  return 2 ** Math.ceil(Math.log2((2 * Math.sqrt(samples / SAMPLES_PER_DETAIL)) / Math.min(2 * alpha, 0.5)));
}

function patchesOf(sky: Sky, narrowest: number, samples: number): Step {
  const cube = sky.cube(summedSize(Math.max(sky.ownSize, sizeForLobe(narrowest))));
  const height = (4 * (Math.min(cube.width, finestPatches(narrowest, samples)) / ROOT_SIDE) ** 2 - 1) / 3;
  return { ...cubeShape(cube.width), width: 4 * ROOTS, height, mode: 'patches', inputs: [cube] };
}

function diffusePatches(sky: Sky, samples: number): Step {
  return patchesOf({ ...sky, ownSize: Math.min(sky.ownSize, DIFFUSE_SKY) }, 1, samples);
}

function filtered(patches: Step, size: number, alpha: number, { samples, target }: Filtering): Step {
  // The default level 1 for three.js has 128 texels and wants 128.2, which is not worth four times the work.
  const least = target === 'three' ? Math.floor(sizeForLobe(alpha)) : sizeForLobe(alpha);
  const shape = cubeShape(multipleOf(size, least));
  const detail = samples / SAMPLES_PER_DETAIL;
  return resizedCube(
    { ...shape, mode: 'filter', inputs: [patches], alpha: Math.fround(alpha), detail },
    size,
  );
}

/** Irradiance divided by π, at the centre of each texel. */
export function irradianceOf(sky: Sky, size: number): Step {
  const detail = DIFFUSE_SAMPLES / SAMPLES_PER_DETAIL;
  return {
    ...cubeShape(size),
    mode: 'filter',
    inputs: [diffusePatches(sky, DIFFUSE_SAMPLES)],
    alpha: 1,
    detail,
  };
}

export function harmonicsOf(sky: Sky): SkyHarmonicsStep {
  const cube = sky.cube(summedSize(sky.ownSize));
  return { ...cubeShape(cube.width), width: BASIS.length, mode: 'harmonics', inputs: [cube] };
}

function withMips(base: Step, levels: number): Step[] {
  return levels === 1 ? [base] : [base, ...withMips(resizedCube(base, base.width >> 1), levels - 1)];
}

/** three.js looks a roughness r up at the share r · (2 − r) of the chain, and the others at the share r. */
function roughnessOf(levels: number, { target }: EnvmapJob): number[] {
  const shares = Array.from({ length: levels }, (_, level) => level / Math.max(1, levels - 1));
  return target === 'three' ? shares.map((share) => 1 - Math.sqrt(1 - share)) : shares;
}

function chainOf(kind: Kind, sky: Sky, size: number, roughnesses: number[], filtering: Filtering): Step[] {
  const levels = roughnesses.length;
  if (kind === 'diffuse')
    return withMips(filtered(diffusePatches(sky, filtering.samples), size, 1, filtering), levels);
  if (kind === 'sky' || levels === 1) return withMips(sky.cube(size), levels);
  const alphas = roughnesses.map((roughness) => roughness ** 2);
  const patches = patchesOf(sky, alphas[1], filtering.samples);
  return alphas.map((alpha, level) =>
    level === 0 ? sky.cube(size) : filtered(patches, size >> level, alpha, filtering),
  );
}

function defaultSize(kind: Kind, sky: Sky, cube: boolean): number {
  if (kind === 'diffuse') return 32;
  if (kind === 'specular') return Math.min(sky.ownSize, 256);
  return cube ? sky.ownSize : Math.min(sky.ownSize, 1024);
}

/** Godot loads no chain that stops early, and three.js needs room for a level below the roughest. */
function defaultLevels(kind: Kind, size: number, { target }: EnvmapJob): number {
  const full = fullChainLength({ width: size, height: size });
  if (kind === 'diffuse') return 1;
  if (kind === 'sky' || target === 'godot') return full;
  return Math.max(full - 3, Math.min(target === 'three' ? full - 1 : full, 4), 1);
}

function revisionsOf(kind: Kind, sky: Sky, { target }: EnvmapJob): Revision[] {
  if (kind === 'diffuse' && sky.ownSize > DIFFUSE_SKY) return ['diffuse-sky/1'];
  return kind === 'specular' && target === 'three' ? [THREE_ROUGHNESS] : [];
}

function planCube(job: EnvmapJob, kind: Kind, sky: Sky, source: Source, runs: number): KindPlan {
  const {
    faceSize = defaultSize(kind, sky, source.cube),
    samples = kind === 'diffuse' ? DIFFUSE_SAMPLES : 1024,
  } = job;
  const levels = levelCountFor(
    { width: faceSize, height: faceSize },
    job.levels ?? defaultLevels(kind, faceSize, job),
  );
  const format = outputFormat(job, FORMATS.rgb9e5ufloat, 'color');
  const roughnesses = roughnessOf(levels, job);
  const chain = chainOf(kind, sky, faceSize, roughnesses, { ...job, samples }).map((level) =>
    converted(asRead(level), format),
  );
  const filters = kind === 'diffuse' || (kind === 'specular' && levels > 1);

  // The file is planned for one face of each level.
  const faces = chain.map((level) => ({ ...level, height: level.width }));
  const output = planOutput(job, faces, {
    layers: 6 * runs,
    cube: true,
    array: runs > 1 || job.array === true,
    premultiplied: false,
    primaries: source.primaries,
    bottomUp: false,
  });
  const written = output.levels.map((face) => faces.indexOf(face));
  return {
    revisions: revisionsOf(kind, sky, job),
    header: output.header,
    levels: written.map((level) => chain[level]),
    options: {
      faceSize,
      levels,
      samples: filters ? samples : undefined,
      format: format.name,
      ...output.options,
    },
    warnings: [...(filters ? [] : unused(job, ['samples'], 'no level is filtered')), ...output.warnings],
    assemble: async (images) => images.map((cubes) => cubes.flatMap((cube) => unstack(cube, 6))),
    conclude({ countsByStep }) {
      const narrowed = format !== LIGHT;
      return {
        warnings: narrowed ? countWarnings(countsOf(countsByStep, chain), format, 'clamp', job) : [],
        figures: kind === 'specular' ? { roughness: written.map((level) => roughnesses[level]) } : {},
      };
    },
  };
}

function planHarmonics(job: EnvmapJob, sky: Sky, runs: number): KindPlan {
  const { world } = axesOf(job.target);
  const sums = harmonicsOf(sky);
  const layered = runs > 1 || job.array === true;
  return {
    levels: [sums],
    figureRules: [{ kind: 'harmonics', cube: sums.inputs[0], world, layered }],
    options: {},
    warnings: unused(job, ['faceSize', 'levels', 'samples', 'onlyLevel'], 'kind=sh gives JSON'),
    conclude({ images: [rows] }) {
      const layers = rows.map((image) => coefficientsOf(image, world));
      return { warnings: [], figures: { basis: BASIS, ...(layered ? { layers } : layers[0]) } };
    },
  };
}

export function planEnvmap(job: EnvmapJob, { sources: [given] }: Operands): Plan {
  const { kind = 'sky', rotate = 0, nonFinite = 'clamp', target } = job;
  // Six squares can only be meant as faces.
  const cube = given.cube || (job.cube !== false && given.layers === 6 && given.width === given.height);
  const source = { ...given, cube };
  const runs = cube ? source.layers / 6 : source.layers;
  const sky = readSky(job, source, cube);
  const plan = kind === 'sh' ? planHarmonics(job, sky, runs) : planCube(job, kind, sky, source, runs);
  const whole: Plan = {
    ...plan,
    recipe: 'texkiln.envmap/1',
    revisions: [...sky.revisions, ...(plan.revisions ?? [])],
    options: { kind, role: sky.role, rotate, target, nonFinite, ...plan.options },
    warnings: [...sky.warnings, ...plan.warnings],
    runs,
    conclude(computed) {
      const found = sky.findings(computed);
      const { warnings, figures } = plan.conclude(computed);
      return { warnings: [...found, ...warnings], figures };
    },
  };
  return withFireflyFigures(whole, sky.clamp);
}
