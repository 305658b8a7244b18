// The manifest that `texkiln init` writes: globs for the name endings found, so that later files fall in too.

import { posix } from 'node:path';
import { escapePath } from 'tinyglobby';
import { stringify } from 'yaml';
import { counted } from '../../core/counted.ts';
import type { Job } from '../../core/job.ts';
import type { PresetName } from '../../core/presets.ts';
import { MANIFEST_VERSION } from '../manifest/manifest.ts';
import { globsIn } from '../targets/globs.ts';
import { kindInName, materialSets, type MapKind, type MaterialSet } from './map-names.ts';

export type StarterOptions = Pick<Job, 'target' | 'preset'>;

export interface Starter {
  text: string;
  /** How many images fell to each role. */
  counts: Record<string, number>;
  /** A sentence for each. */
  guesses: string[];
}

/** The images' folder, what is in it, and where the results go. */
interface Project {
  source: string;
  outDir: string;
  found: string[];
  extensions: string[];
  /** A glob for files of this name anywhere in the folder. */
  glob(name: string, extensions?: string[]): string;
  find: (glob: string) => string[];
}

const EXTENSIONS = 'png jpg jpeg webp avif tif tiff tga bmp gif exr hdr pfm'.split(' ');
/** Covered even before there is such a file. */
const USUAL_NAMES = ['x_normal.png', 'x_orm.png', 'x_height.jpg'];

const PRESET_OF: Record<NonNullable<Job['target']>, PresetName> = {
  three: 'web',
  gltf: 'web',
  bevy: 'desktop',
  godot: 'desktop',
};

/** What a target needs done: all of them draw OpenGL's normals, and read occlusion, roughness and metalness in that order. */
const KINDS = {
  color: { role: 'color', words: 'colour' },
  data: { role: 'data', words: 'data' },
  letter: { role: 'data', words: "data by Unreal's _R or _M" },
  mra: { role: 'data', words: 'packed metalness, roughness and occlusion', forTarget: { swizzle: 'bgra' } },
  rma: { role: 'data', words: 'packed roughness, metalness and occlusion', forTarget: { swizzle: 'brga' } },
  normal: { role: 'normal', words: 'normals' },
  directX: { role: 'normal', words: "DirectX's normals", forTarget: { normalY: 'flip' } },
} satisfies Record<MapKind, object>;

const PACKING = { combine: '0.r,1.r,2.r', constants: { 0: 1, 2: 0 }, role: 'data' };

function kindOf(path: string): MapKind {
  return kindInName(posix.parse(path).name) ?? 'color';
}

/** The shortest ending that names a kind. The last such word decides, so all names with that ending agree. */
function endingGlob(path: string): string {
  const { name } = posix.parse(path);
  const endings = [...name.matchAll(/[-_ .]/g)].map(({ index }) => name.slice(index));
  const ending = endings.findLast((text) => kindInName(text) === kindOf(path));
  const glob = escapePath(ending ?? name).replaceAll(/\d+/g, '+([0-9])');
  return `${ending === undefined ? '' : '*'}${glob.toLowerCase()}`;
}

function oneOf(choices: string[]): string {
  return choices.length > 1 ? `{${choices.join(',')}}` : choices[0];
}

function distinct<Value extends string>(values: Value[]): Value[] {
  return [...new Set(values)].toSorted();
}

function pathsOf(sets: MaterialSet[]): string[] {
  return sets.flatMap(({ maps }) => maps.flatMap((map) => map?.path ?? []));
}

function projectAt(root: string, source: string, outDir: string): Project {
  const folder = source.replaceAll(/[*?[\]{}]/g, '\\$&');
  const parseGlob = globsIn(root);
  const glob = (name: string, extensions: string[]): string =>
    posix.join(folder, '**', `${name}.${oneOf(extensions)}`);
  const find = (text: string): string[] =>
    parseGlob(text)
      .find()
      .map(({ path }) => path);
  const found = find(glob('*', EXTENSIONS));
  const extensions = distinct(
    [...found, ...USUAL_NAMES].map((name) => posix.extname(name).slice(1).toLowerCase()),
  );
  return { source, outDir, found, extensions, find, glob: (name, own = extensions) => glob(name, own) };
}

/** A job for a set that `{stem}` cannot pair, such as `oak_ao_1k` and `oak_rough_1k`. */
function ownJob({ source, outDir }: Project, { path, maps }: MaterialSet): object {
  const input = maps.flatMap((map) => map?.path ?? []);
  const combine = maps.map((map, channel) =>
    map ? `${input.indexOf(map.path)}.r` : ['1', '', '0'][channel],
  );
  const output = posix.join(outDir, `${posix.relative(source, path)}_orm.ktx2`);
  return { input, combine: combine.join(), role: 'data', output };
}

/** Returns the jobs that pack the sets, and globs for the files that the plain data job must then leave to them. */
function packingJobs(project: Project, sets: MaterialSet[]): { jobs: object[]; taken: string[] } {
  const isByStem = ({ maps }: MaterialSet): boolean =>
    maps.every((map) => !map || /^[-_][a-z]+$/i.test(map.ending));
  const [byStem, others] = [sets.filter(isByStem), sets.filter((set) => !isByStem(set))];
  const jobs = others.map((set) => ownJob(project, set));
  const taken = pathsOf(others).map(escapePath);
  if (byStem.length === 0) return { jobs, taken };

  const input = ['_ao', '_roughness', '_metallic'].map((usual, channel) => {
    const endings = distinct(byStem.flatMap(({ maps }) => maps[channel]?.ending.toLowerCase() ?? []));
    return project.glob(`*${endings.length > 0 ? oneOf(endings) : usual}`);
  });
  const [packed, inOthers] = [byStem, others].map((some) => new Set(pathsOf(some)));
  const strays = input.flatMap(project.find).filter((path) => !packed.has(path));
  const output = posix.join(project.outDir, '{dir}/{stem}_orm.ktx2');
  jobs.unshift({
    input,
    exclude: strays.length > 0 ? strays.map(escapePath) : undefined,
    ...PACKING,
    output,
  });
  const alone = strays.filter((path) => !inOthers.has(path)).map((path) => posix.parse(path));
  const names = distinct(alone.map(({ name, ext }) => project.glob(escapePath(name), [ext.slice(1)])));
  if (names.length > 0) jobs.push({ input: names, role: 'data' });
  return { jobs, taken: [...input, ...taken] };
}

function guessesAbout(found: string[], sets: MaterialSet[], { target }: StarterOptions): string[] {
  const lines = distinct(found.map(kindOf)).map((kind) => {
    const paths = found.filter((path) => kindOf(path) === kind);
    const row = KINDS[kind];
    const options = 'forTarget' in row && Object.entries(row.forTarget).flat().join(': ');
    const advice = options && (target ? `, and given ${options}` : `; most engines need ${options}`);
    const hint = kind === 'normal' && "; if they are Unreal's or DirectX's, most engines need normalY: flip";
    return `${paths.length} taken as ${row.words}, such as ${paths[0]}${advice || hint || ''}`;
  });
  if (sets.length === 0) return lines;
  const count = counted(sets.length, 'material set');
  const example = pathsOf(sets.slice(0, 1)).join(' and ');
  return [
    ...lines,
    `${count} packed into _orm textures of occlusion, roughness and metalness, such as ${example}`,
  ];
}

/** `source` and `outDir` start from `root`, the manifest's folder. With a target or a preset, it compresses and packs. */
export function starterManifest(
  root: string,
  source: string,
  outDir: string,
  options: StarterOptions = {},
): Starter {
  const { target, preset = target && PRESET_OF[target] } = options;
  const project = projectAt(root, source, outDir);
  const { found, extensions } = project;
  // An output's path cannot hold a brace.
  const sets = preset ? materialSets(found.filter((path) => !/[{}*\\]/.test(path))) : [];
  const packing = packingJobs(project, sets);

  const names = [...found, ...USUAL_NAMES].filter((name) => kindOf(name) !== 'color');
  const jobKindOf = (name: string): MapKind =>
    target ? kindOf(name) : (KINDS[kindOf(name)].role as MapKind);
  const named = distinct(names.map(jobKindOf)).map((kind) => {
    const row = KINDS[kind];
    const endings = distinct(names.filter((name) => jobKindOf(name) === kind).map(endingGlob));
    return {
      input: endings.map((ending) => project.glob(ending)),
      exclude: kind === 'data' && sets.length > 0 ? packing.taken : undefined,
      role: row.role,
      ...('forTarget' in row && row.forTarget),
      optional: true,
    };
  });
  const exclude = distinct(names.map(endingGlob)).map((ending) => `${ending}.${oneOf(extensions)}`);
  // Radiance files share an exponent too, so rgb9e5 holds them in a quarter of the default format's space.
  const radiance: string[] = preset ? [] : extensions.filter((name) => name === 'hdr');
  const others = extensions.filter((name) => !radiance.includes(name));
  const pictures = [
    { input: project.glob('*', others), exclude, optional: true },
    ...radiance.map((name) => ({
      input: project.glob('*', [name]),
      exclude,
      format: 'rgb9e5ufloat',
      optional: true,
    })),
  ];

  const stems = new Set(
    found.map((path) =>
      path
        .replace(/\.\w+$/, '')
        .normalize()
        .toLowerCase(),
    ),
  );
  const output = posix.join(
    outDir,
    stems.size < found.length ? '{dir}/{name}.{ext}.ktx2' : '{dir}/{name}.ktx2',
  );
  const manifest = {
    version: MANIFEST_VERSION,
    defaults: { op: 'mips', output, target, preset },
    jobs: [...packing.jobs, ...named, ...pictures],
  };
  const counts: Starter['counts'] = {};
  for (const { role } of found.map((path) => KINDS[kindOf(path)])) counts[role] = (counts[role] ?? 0) + 1;
  const heading = "# For `texkiln build`. Roles are guessed from the files' names: check them.\n";
  const guesses = guessesAbout(found, sets, options);
  return {
    text: heading + stringify(manifest, { singleQuote: true, aliasDuplicateObjects: false, lineWidth: 0 }),
    counts,
    guesses:
      options.preset || !preset ? guesses : [...guesses, `preset ${preset} taken for target ${target}`],
  };
}
