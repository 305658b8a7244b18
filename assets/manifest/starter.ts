// The manifest that `texkiln init` writes: globs for the name endings found, so that later files fall in too.

import { posix } from 'node:path';
import { escapePath } from 'tinyglobby';
import { stringify } from 'yaml';
import type { Role } from '../../core/operations/shared-options.ts';
import { roleInName } from '../../core/role-in-name.ts';
import { globsIn } from '../targets/globs.ts';
import { MANIFEST_VERSION } from './manifest.ts';

export interface Starter {
  text: string;
  /** How many images fell to each role. */
  counts: Record<string, number>;
}

const EXTENSIONS = [
  'png',
  'jpg',
  'jpeg',
  'webp',
  'avif',
  'tif',
  'tiff',
  'tga',
  'bmp',
  'gif',
  'exr',
  'hdr',
  'pfm',
];
/** Covered even before there is such a file. */
const USUAL_NAMES = ['x_normal.png', 'x_orm.png', 'x_height.jpg'];

function roleOf(name: string): Role {
  return roleInName(name) ?? 'color';
}

/** The shortest ending that names a role. The last such word decides, so all names with that ending agree. */
function endingGlob(path: string): string {
  const { name } = posix.parse(path);
  const endings = [...name.matchAll(/[-_ .]/g)].map(({ index }) => name.slice(index));
  const ending = endings.findLast((text) => roleInName(`${text}.png`));
  const glob = escapePath(ending ?? name).replaceAll(/\d+/g, '+([0-9])');
  return `${ending === undefined ? '' : '*'}${glob.toLowerCase()}`;
}

function typed(name: string, extensions: string[]): string {
  return `${name}.${extensions.length > 1 ? `{${extensions.join(',')}}` : extensions[0]}`;
}

function distinct(values: string[]): string[] {
  return [...new Set(values)].toSorted();
}

/** `source` and `outDir` start from `root`, the manifest's folder. */
export function starterManifest(root: string, source: string, outDir: string): Starter {
  const folder = source.replaceAll(/[*?[\]{}]/g, '\\$&');
  const glob = (name: string, extensions: string[]): string =>
    posix.join(folder, '**', typed(name, extensions));
  const found = globsIn(root)(glob('*', EXTENSIONS))
    .find()
    .map(({ path }) => path);
  const names = [...found, ...USUAL_NAMES];
  const extensions = distinct(names.map((name) => posix.extname(name).slice(1).toLowerCase()));

  const named = distinct(names.map(roleOf))
    .filter((role) => role !== 'color')
    .map((role) => {
      const endings = distinct(names.filter((name) => roleOf(name) === role).map(endingGlob));
      return { input: endings.map((ending) => glob(ending, extensions)), role, optional: true };
    });
  const exclude = distinct(names.filter((name) => roleOf(name) !== 'color').map(endingGlob)).map((ending) =>
    typed(ending, extensions),
  );
  const pictures = {
    input: glob(
      '*',
      extensions.filter((name) => name !== 'hdr'),
    ),
    exclude,
    optional: true,
  };
  // Radiance files share an exponent too, so rgb9e5 holds them in a quarter of the default format's space.
  const radiance = { input: glob('*', ['hdr']), exclude, format: 'rgb9e5ufloat', optional: true };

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
    defaults: { op: 'mips', output },
    jobs: [...named, pictures, ...(extensions.includes('hdr') ? [radiance] : [])],
  };
  const counts: Starter['counts'] = {};
  for (const role of found.map(roleOf)) counts[role] = (counts[role] ?? 0) + 1;
  const heading = "# For `texkiln build`. Roles are guessed from the files' names: check them.\n";
  return {
    text: heading + stringify(manifest, { singleQuote: true, aliasDuplicateObjects: false, lineWidth: 0 }),
    counts,
  };
}
