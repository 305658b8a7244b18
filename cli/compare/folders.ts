// The files of two folders, paired by name.

import { join } from 'node:path';
import { glob } from 'tinyglobby';
import { TexkilnError } from '../../core/errors.ts';

export interface Pair {
  /** Its path inside the folders. */
  name: string;
  paths: string[];
  /** Why it has no partner. */
  problem?: string;
}

const IMAGES = '**/*.{png,jpg,jpeg,webp,avif,tif,tiff,tga,bmp,gif,pfm,hdr,exr,dds,ktx,ktx2,basis,cube}';
const RAW = '**/*.{raw,bin}';

function stemOf(name: string): string {
  return name.slice(0, name.lastIndexOf('.'));
}

function byStem(names: string[]): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const name of names) groups.set(stemOf(name), [...(groups.get(stemOf(name)) ?? []), name]);
  return groups;
}

/** Equal names pair first. The rest pair by the name without its extension, so `wall.png` meets `wall.ktx2`. */
export async function pairFolders(folders: string[], withRaw: boolean): Promise<Pair[]> {
  const patterns = withRaw ? [IMAGES, RAW] : [IMAGES];
  const listed = await Promise.all(folders.map((cwd) => glob(patterns, { cwd, caseSensitiveMatch: false })));
  if (listed.flat().length === 0)
    throw new TexkilnError(
      'bad-request',
      `neither ${folders[0]} nor ${folders[1]} holds an image; check the paths`,
    );
  const second = new Set(listed[1]);
  const equal = new Set(listed[0].filter((name) => second.has(name)));
  const [left, right] = listed.map((names) => byStem(names.filter((name) => !equal.has(name))));

  const pairs: Pair[] = [...equal].map((name) => ({
    name,
    paths: folders.map((folder) => join(folder, name)),
  }));
  for (const stem of new Set([...left.keys(), ...right.keys()])) {
    const names = [left.get(stem) ?? [], right.get(stem) ?? []];
    const paths = names.flatMap((own, side) => own.map((name) => join(folders[side], name)));
    const [name] = names.flat();
    const lacking = names.findIndex(({ length }) => length === 0);
    if (lacking >= 0)
      pairs.push({ name, paths, problem: `${folders[lacking]} has no file for ${paths.join(' or ')}` });
    else if (paths.length > 2)
      pairs.push({
        name,
        paths,
        problem: `${paths.join(', ')} share a name; compare them one pair at a time`,
      });
    else pairs.push({ name, paths });
  }
  return pairs.toSorted((a, b) => (a.name < b.name ? -1 : 1));
}
