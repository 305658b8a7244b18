import { expect, test } from 'vitest';
import { checkClashes } from '../../../assets/targets/clashes.ts';
import { parseManifest } from '../../../assets/manifest/parse.ts';
import { materialSets } from '../../../assets/init/map-names.ts';
import { starterManifest } from '../../../assets/init/starter.ts';
import { listTargets } from '../../../assets/targets/list.ts';
import { png, project } from '../project.ts';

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

const STUDIO = {
  // Unreal
  'ue/T_Metal_D.png': 1,
  'ue/T_Metal_N.png': 200,
  'ue/T_Metal_MRA.png': 3,
  'ue/T_Rock_R.png': 4,
  'ue/T_Rock_M.png': 5,
  // ambientCG and Substance
  'cg/Wood01_1K-PNG_NormalDX.png': 200,
  'cg/Wood01_1K-PNG_AmbientOcclusion.png': 10,
  'cg/Wood01_1K-PNG_Roughness.png': 20,
  'Door_Roughness.png': 30,
  'Door_Metallic.png': 40,
  'Door_Normal_DirectX.png': 200,
  'Dirt_Roughness.png': 50,
  // Poly Haven
  'ph/rock_nor_gl_1k.png': 200,
  'ph/rock_ao_1k.png': 60,
  'ph/rock_rough_1k.png': 70,
  'ph/sand_arm_1k.png': 80,
  'ph/sand_ao_1k.png': 80,
  'ph/sand_rough_1k.png': 80,
};

function studio(options) {
  const space = project(
    Object.fromEntries(Object.entries(STUDIO).map(([name, value]) => [`art/${name}`, png(value)])),
  );
  const starter = starterManifest(space.path('.'), 'art', 'out', options);
  const { targets } = listTargets(space.path('texkiln.json'), parseManifest('m', starter.text));
  const jobs = Object.fromEntries(
    targets.map(({ output, job }) => [output.slice('out/'.length, -'.ktx2'.length), job]),
  );
  return { ...space, ...starter, jobs };
}

test("with no target or preset, each tool's names give roles, and every image keeps its values", () => {
  const { jobs, counts, guesses } = studio({});
  expect(counts).toEqual({ color: 1, normal: 4, data: 13 });
  expect(Object.keys(jobs)).toHaveLength(18);
  expect(new Set(Object.values(jobs).flatMap(Object.keys))).toEqual(new Set(['op', 'role', 'container']));
  expect(guesses).toContainEqual(expect.stringMatching(/^2 taken as DirectX's normals.*need normalY: flip/));
  expect(guesses).toContain("2 taken as data by Unreal's _R or _M, such as art/ue/T_Rock_M.png");
});

test('with a target, it compresses, packs sets, turns normals and channels its way, and says so', async () => {
  const { jobs, guesses, text, write, report, reds, ktx2 } = studio({ target: 'bevy' });
  const options = Object.entries<any>(jobs).map(([name, job]) => [
    name,
    job.combine ?? job.swizzle ?? job.normalY ?? job.role,
  ]);
  expect(Object.fromEntries(options)).toStrictEqual({
    'ue/T_Metal_D': undefined,
    'ue/T_Metal_N': 'normal',
    'ue/T_Metal_MRA': 'bgra',
    'ue/T_Rock_R': 'data',
    'ue/T_Rock_M': 'data',
    'cg/Wood01_1K-PNG_NormalDX': 'flip',
    'cg/Wood01_1K-PNG_orm': '0.r,1.r,0',
    Door_orm: '1,0.r,1.r',
    Door_Normal_DirectX: 'flip',
    Dirt_Roughness: 'data',
    'ph/rock_nor_gl_1k': 'normal',
    'ph/rock_1k_orm': '0.r,1.r,0',
    'ph/sand_arm_1k': 'data',
    'ph/sand_ao_1k': 'data',
    'ph/sand_rough_1k': 'data',
  });
  expect(guesses.join()).toMatch(/given normalY: flip.*3 material sets packed.*preset desktop/);
  write('texkiln.json', text);
  const { results } = await report();
  expect(results.filter(({ format }) => !format?.startsWith('bc'))).toEqual([]);

  write('texkiln.json', text.replace('  target: bevy\n  preset: desktop\n', ''));
  write('art/new/Gate_Roughness.png', png(90));
  await report();
  expect([...ktx2('out/new/Gate_orm.ktx2').levels[0].levelData.subarray(0, 3)]).toEqual([255, 90, 0]);
  expect(reds('out/ph/rock_1k_orm.ktx2')).toEqual([60]);
});

test('a material that Substance has packed already is not packed again', () => {
  const maps = ['Lid_Roughness.png', 'Lid_Metallic.png'];
  expect(materialSets(maps)).toHaveLength(1);
  expect(materialSets([...maps, 'Lid_OcclusionRoughnessMetallic.png'])).toEqual([]);
});
