import { expect, test } from 'vitest';
import { checkClashes } from '../../../assets/targets/clashes.ts';
import { parseManifest } from '../../../assets/manifest/parse.ts';
import { starterManifest } from '../../../assets/manifest/starter.ts';
import { listTargets } from '../../../assets/targets/list.ts';
import { project } from '../project.ts';

test('every image falls in one job, with the role that its name says', () => {
  const roles = {
    'art/wood.png': undefined,
    'art/wood.JPG': undefined,
    'art/sky.hdr': undefined,
    'art/metal_plate_diffuse.png': undefined,
    'art/oak_normal_1k.jpg': 'normal',
    'art/rock/Normal.png': 'normal',
    'art/rock/brickNormal (1).tga': 'normal',
    'art/Helmet_OcclusionRoughMetal.png': 'data',
    'art/[old] hill-height.exr': 'data',
    'art/a_ORM.png': 'data',
  };
  const { path, write } = project(Object.fromEntries(Object.keys(roles).map((name) => [name, ''])));
  const { text, counts } = starterManifest(path('.'), 'art', 'build');
  expect(counts).toEqual({ color: 4, normal: 3, data: 3 });

  const later = { 'art/new/ash_normal_2k.png': 'normal', 'art/b_height.png': 'data' };
  for (const name of Object.keys(later)) write(name, '');
  const list = listTargets(path('texkiln.yaml'), parseManifest('texkiln.yaml', text));
  checkClashes(path('texkiln.yaml'), list);
  const found = list.targets.map(({ inputs, entry }) => [inputs[0], entry.job.role]);
  expect(Object.fromEntries(found)).toStrictEqual({ ...roles, ...later });
});
