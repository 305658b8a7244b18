import type { Role } from './operations/shared-options.ts';

const NORMAL_WORDS = /^(normals?|normalmap|nrm|nor)$/;
const DATA_WORDS =
  /^(rough|roughness|metal|metallic|metalness|orm|arm|ao|occlusion|height|heightmap|disp|displacement|bump|gloss|mask|depth)$/;
const COLOR_WORDS = /^(albedo|colou?r|basecolou?r|diffuse|diff|emissive|photo)$/;

/** The last word that names a role decides: `metal_plate_diffuse` is colour. */
export function roleInName(name = ''): Role | undefined {
  const stem = name.replace(/^.*[\\/]/, '').replace(/\.\w+$/, '');
  const words = stem
    .replaceAll(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);
  const word = words.findLast((candidate) =>
    [NORMAL_WORDS, DATA_WORDS, COLOR_WORDS].some((list) => list.test(candidate)),
  );
  if (word === undefined) return undefined;
  if (NORMAL_WORDS.test(word)) return 'normal';
  return DATA_WORDS.test(word) ? 'data' : 'color';
}
