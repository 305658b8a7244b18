import { refuse } from '../../../core/errors.ts';
import { FORMATS } from '../../../core/formats.ts';
import type { JobOf } from '../../../core/job.ts';
import type { Step } from '../../../core/steps/step.ts';
import { asRead, converted } from '../../planning/conversion.ts';
import { countsOf, countWarnings } from '../../planning/counts.ts';
import { withFireflyFigures } from '../../planning/fireflies.ts';
import { outputFormat, planOutput } from '../../planning/output.ts';
import type { Operands, Plan, Source } from '../../planning/plan.ts';
import { AREA_MEAN } from '../mips/chain.ts';
import { resized } from '../mips/resize.ts';
import { atlasIndex, atlasSize, gridOf, placeTiles } from './atlas-grid.ts';
import { axesOf } from './envmap-axes.ts';
import { LEAST_CUBE, LIGHT, readLight, readSky, resizedCube, type Light, type Sky } from './envmap-sky.ts';
import { irradianceOf } from './envmap.ts';

type AtlasJob = JobOf<'atlas'>;
type Projection = NonNullable<AtlasJob['projection']>;

/** With its border, a diffuse tile is five blocks wide. */
const DEFAULT_TILE = { sky: 64, diffuse: 18 };

function projectionOf({ projection }: AtlasJob, { cube, layers, width, height }: Source): Projection {
  const square = width === height;
  const chosen = projection ?? (cube ? 'cube' : undefined) ?? (square ? 'octahedral' : 'equirect');
  if (chosen === 'cube' ? !square || layers % 6 !== 0 : cube || (chosen === 'octahedral' && !square)) {
    const found = cube ? 'cube faces' : `${layers} of ${width}×${height}`;
    refuse(
      `projection=${chosen} does not fit the input, which is ${found}: a cube is six squares, and an octahedral tile is one; leave projection out`,
    );
  }
  return chosen;
}

/** An even side keeps every texel of the cube inside one octant. */
function cubeFor(sky: Sky, kind: AtlasJob['kind'], tileSize: number): Step {
  if (kind === 'diffuse') {
    // A cube of the tile's side has six texels for each of the tile's, and irradiance is too smooth to need more than 64.
    const side = Math.min(2 ** Math.round(Math.log2(Math.max(tileSize, 16))), 64);
    return resizedCube(irradianceOf(sky, side), Math.max(LEAST_CUBE, side));
  }
  const side = Math.max(LEAST_CUBE, Math.min(tileSize, sky.ownSize));
  return sky.cube(side + (side % 2));
}

/** Each probe as an octahedral map without a border. */
function readTiles(job: AtlasJob, source: Source, projection: Projection, size: number): Light {
  const shape = { format: LIGHT.name, width: size, height: size };
  if (projection === 'octahedral') {
    if (job.kind === 'diffuse')
      refuse(
        'kind=diffuse filters panoramas and cubes, not octahedral tiles; give those, with cube=true for faces',
      );
    const light = readLight(job, source, 'octahedron');
    return { ...light, step: resized(light.step, shape, AREA_MEAN) };
  }
  const sky = readSky(job, source, projection === 'cube');
  const inputs: [Step] = [cubeFor(sky, job.kind, size)];
  const { world } = axesOf(job.target);
  return {
    ...sky,
    step: { kind: 'envmap', mode: 'project', inputs, ...shape, from: 'cube', onto: 'octahedron', ...world },
    flipY: false,
  };
}

export function planAtlas(job: AtlasJob, { sources: [source] }: Operands): Plan {
  const projection = projectionOf(job, source);
  const { kind = 'sky', border = 1, nonFinite = 'clamp', target } = job;
  const { tileSize = projection === 'octahedral' ? source.width : DEFAULT_TILE[kind] } = job;
  const names = source.layerNames.filter((_, layer) => projection !== 'cube' || layer % 6 === 0);
  const runs = names.length;
  const grid = gridOf(runs, tileSize, border, job.columns);
  const tiles = readTiles(job, source, projection, tileSize);
  const format = outputFormat(job, FORMATS.rgb9e5ufloat, 'color');
  const side = tileSize + 2 * border;
  const shape = { format: LIGHT.name, width: side, height: side };
  const bordered: Step = { kind: 'atlas', inputs: [tiles.step], ...shape, border, flipY: tiles.flipY };
  const tile = converted(asRead(bordered), format);
  const output = planOutput(job, [{ ...tile, ...atlasSize(grid) }], {
    layers: 1,
    cube: false,
    array: false,
    premultiplied: false,
    primaries: source.primaries,
    bottomUp: false,
  });
  const plan: Plan = {
    recipe: 'texkiln.atlas/1',
    revisions: tiles.revisions,
    options: {
      kind: kind === 'sky' ? undefined : kind,
      projection,
      role: tiles.role,
      tileSize,
      border,
      columns: grid.columns,
      target,
      format: format.name,
      nonFinite,
      ...output.options,
    },
    warnings: [...tiles.warnings, ...output.warnings],
    levels: [tile],
    runs,
    header: output.header,
    assemble: async ([images]) => [[await placeTiles(grid, images)]],
    figureRules: [{ kind: 'atlas', grid }],
    conclude: (computed) => ({
      warnings: [
        ...tiles.findings(computed),
        ...countWarnings(countsOf(computed.countsByStep, [tile]), format, 'clamp', job),
      ],
      figures: atlasIndex(grid, names),
    }),
  };
  return withFireflyFigures(plan, tiles.clamp);
}
