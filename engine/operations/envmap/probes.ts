import { counted } from '../../../core/counted.ts';
import { refuse, TexkilnError } from '../../../core/errors.ts';
import { FORMATS, isFloat, type Format } from '../../../core/formats.ts';
import type { JobOf } from '../../../core/job.ts';
import type { ProbeGrid } from '../../../core/steps/probes.ts';
import type { Step } from '../../../core/steps/step.ts';
import { createImage, unstack, type Image } from '../../../core/texture.ts';
import { asRead, converted } from '../../planning/conversion.ts';
import { countsOf, countWarnings } from '../../planning/counts.ts';
import { withFireflyFigures } from '../../planning/fireflies.ts';
import { outputFormat, planOutput } from '../../planning/output.ts';
import type { Operands, Plan, Source } from '../../planning/plan.ts';
import { axesOf } from './envmap-axes.ts';
import { LIGHT, readSky, type Sky } from './envmap-sky.ts';
import { harmonicsOf, irradianceOf } from './envmap.ts';

type ProbesJob = JobOf<'probes'>;

function sizeOf({ grid }: ProbesJob): ProbeGrid['size'] {
  if (grid === undefined) refuse('probes needs a grid; give the probes along x, y and z, as in grid=8x4x8');
  const [x, y, z] = grid.split('x').map(Number);
  return [x, y, z];
}

/** Squares can only be meant as faces. */
function holdsCubes(job: ProbesJob, { cube, layers, width, height }: Source, count: number): boolean {
  const faces = cube || width === height;
  if (faces && (job.cube === false || layers % 6 !== 0))
    refuse(
      `a probe is a 2:1 panorama or six square faces, and the input is ${layers} of ${width}×${height}; give panoramas, or cubes with cube=true`,
    );
  const found = faces ? layers / 6 : layers;
  if (found === count) return faces;
  throw new TexkilnError(
    'bad-request',
    `grid=${job.grid} has ${count} probes, and the input has ${counted(found, faces ? 'cube' : 'panorama')}; give one for each probe`,
  );
}

function formatOf(job: ProbesJob, { kind }: ProbeGrid): Format {
  const format = outputFormat(job, kind === 'sh1' ? FORMATS.rgba16float : FORMATS.rgb9e5ufloat, 'color');
  if (kind === 'sh1' && !(isFloat(format) && format.channels === 4))
    refuse(
      `kind=sh1 has four signed values a texel, which format=${format.name} cannot hold; use rgba16float or rgba32float`,
    );
  return format;
}

function probeOf(sky: Sky, { kind, world }: ProbeGrid): Step {
  if (kind === 'ambient-cube') return irradianceOf(sky, 1);
  return { kind: 'sh1', inputs: [harmonicsOf(sky)], format: LIGHT.name, width: 1, height: 3, world };
}

/** The volume's slices. A world at most negates a cube's x or its z. */
function placeProbes({ size: [width, rows, depth], world }: ProbeGrid, probes: Image[]): Image[] {
  const [{ format, height: texels }] = probes;
  const { bytes } = FORMATS[format];
  const halves = texels / 3;
  const negated = world.mirror && halves === 2 && (world.turn === 0 ? 0 : 2);
  const volume = createImage({ format, width, height: texels * rows * depth });
  for (const [index, { data }] of probes.entries()) {
    const [z, inSlice] = [Math.floor(index / (width * rows)), index % (width * rows)];
    for (let texel = 0; texel < texels; texel++) {
      const third = Math.floor(texel / halves);
      const half = (texel + Number(third === negated)) % halves;
      const at = ((third * depth + z) * halves + half) * width * rows + inSlice;
      volume.data.set(data.subarray(texel * bytes, (texel + 1) * bytes), at * bytes);
    }
  }
  return unstack(volume, 3 * depth);
}

export function planProbes(job: ProbesJob, { sources: [source] }: Operands): Plan {
  const { kind = 'ambient-cube', nonFinite = 'clamp', target } = job;
  if (job.onlyLayer !== undefined)
    refuse('onlyLayer cannot take a slice of the volume that probes makes; run pack with it on the result');
  if (target === 'godot') refuse('target=godot cannot load volumes from KTX2; use atlas with kind=diffuse');
  const grid: ProbeGrid = { kind, size: sizeOf(job), world: axesOf(target).world };
  const [x, y, z] = grid.size;
  const runs = x * y * z;
  const sky = readSky(job, source, holdsCubes(job, source, runs));
  const format = formatOf(job, grid);
  const probe = converted(asRead(probeOf(sky, grid)), format);
  const output = planOutput(job, [{ ...probe, width: x, height: probe.height * y * z }], {
    depth: 3 * z,
    layers: 1,
    cube: false,
    array: false,
    premultiplied: false,
    primaries: source.primaries,
    bottomUp: false,
  });
  const plan: Plan = {
    recipe: 'texkiln.probes/1',
    revisions: sky.revisions,
    options: {
      kind,
      grid: job.grid,
      role: sky.role,
      target,
      format: format.name,
      nonFinite,
      ...output.options,
    },
    warnings: [...sky.warnings, ...output.warnings],
    levels: [probe],
    runs,
    header: output.header,
    probeGrid: grid,
    assemble: async ([probes]) => [placeProbes(grid, probes)],
    conclude: (computed) => ({
      warnings: [
        ...sky.findings(computed),
        ...countWarnings(countsOf(computed.countsByStep, [probe]), format, 'clamp', job),
      ],
      figures: {},
    }),
  };
  return withFireflyFigures(plan, sky.clamp);
}
