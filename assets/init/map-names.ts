// What a texture's name says it holds, in the conventions of Substance, Unreal, Poly Haven and ambientCG.

import { posix } from 'node:path';
import { roleInName } from '../../core/role-in-name.ts';

/**
 * `mra` is metalness, roughness and occlusion in red, green and blue, and `rma` has roughness first. `letter` is data
 * by Unreal's `_R` or `_M`. Such maps are never packed, since `_M` may be metalness or a mask.
 */
export type MapKind = 'color' | 'normal' | 'directX' | 'data' | 'letter' | 'mra' | 'rma';

/** Such as `_2k`. */
const RESOLUTION = String.raw`(?:[-_]\d+k)?`;

function ending(words: string): RegExp {
  return new RegExp(`[-_](?:${words})${RESOLUTION}$`, 'i');
}

/** These count only at the end of a name, where `T_Metal_D` and `T_Metal_N` say what they are. */
const ENDINGS: [MapKind, RegExp][] = [
  ['directX', ending('(?:normal|nor|nrm)[-_]?(?:dx|directx)')],
  ['normal', ending('n|normalgl')],
  ['mra', ending('mra')],
  ['rma', ending('rma')],
  ['data', ending('opacity|ambientocclusion|glossiness')],
  ['letter', ending('r|m')],
  ['color', ending('d|bc|emission')],
];

/** `name` has no extension. Undefined where it says nothing. */
export function kindInName(name: string): MapKind | undefined {
  return ENDINGS.find(([, pattern]) => pattern.test(name))?.[0] ?? roleInName(`${name}.png`);
}

/** In the order of glTF's channels. */
const SET_MAPS = ['(?:mixed_)?ao|ambient_?occlusion|occlusion', 'rough(?:ness)?', 'metal(?:lic|ness)?'];
const PACKED_MAPS = 'orm|arm|mra|rma|occlusionroughnessmetallic';
const MAP_NAME = new RegExp(`^(.+?)([-_](?:(${SET_MAPS.join(')|(')})|${PACKED_MAPS}))(${RESOLUTION})$`, 'i');

export interface MaterialSet {
  /** Its maps' path without their own word and their extension: `art/oak_1k` for `art/oak_ao_1k.jpg`. */
  path: string;
  /** Occlusion, roughness and metalness. */
  maps: ({ path: string; ending: string } | undefined)[];
}

/** The materials that have roughness and another of those maps, each once, and no packed map yet. */
export function materialSets(paths: string[]): MaterialSet[] {
  const sets = new Map<string, MaterialSet>();
  const unfit = new Set<MaterialSet>();
  for (const path of paths) {
    const { dir, name } = posix.parse(path);
    const [, stem, word, ...rest] = MAP_NAME.exec(name) ?? [];
    if (!stem) continue;
    const resolution = rest.pop()!;
    const key = posix.join(dir, stem + resolution);
    const set = sets.get(key) ?? { path: key, maps: [undefined, undefined, undefined] };
    sets.set(key, set);
    const channel = rest.findIndex(Boolean);
    if (channel < 0 || set.maps[channel]) unfit.add(set);
    else set.maps[channel] = { path, ending: word + resolution };
  }
  return [...sets.values()].filter((set) => !unfit.has(set) && set.maps[1] && (set.maps[0] ?? set.maps[2]));
}
