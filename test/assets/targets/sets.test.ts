import { expect, test } from 'vitest';
import { parseManifest } from '../../../assets/manifest/parse.ts';
import { stemOf } from '../../../assets/manifest/template.ts';
import { listTargets } from '../../../assets/targets/list.ts';
import { pngOf } from '../../support/engine.ts';
import { manifest, png, project } from '../project.ts';

const ORM = {
  input: ['**/*_ao.png', '**/*_rough.png', '**/*_metal.png'],
  combine: '0.r,1.r,2.r',
  output: 'out/{stem}_orm.ktx2',
};
const MAPS = {
  'old_oak_ao.png': png(10),
  'old_oak_rough.png': png(20),
  'old_oak_metal.png': png(30),
  'tin_rough.png': png(50),
  'tin_metal.png': png(60),
};

function sets(job, files: object = MAPS) {
  const space = project({ 'texkiln.json': manifest(job), ...files });
  return {
    ...space,
    texel: (name, level = 0) => [...space.ktx2(name).levels[level].levelData.subarray(0, 3)],
  };
}

test('a stem is a name up to its last _ or -', () => {
  expect(['a_b_ao', 'a_b-ao', 'oak', '_ao'].map(stemOf)).toEqual(['a_b', 'a_b', 'oak', '_ao']);
});

test('one job packs every set, and a set that lacks a map fails alone and names it', async () => {
  const { report, texel } = sets(ORM);
  const detail = expect.stringMatching(/tin_rough.png has no tin_ao.png; .*constants: \{ 0: 1 \}/);
  expect(await report()).toMatchObject({
    errors: [],
    results: [{ status: 'built' }, { output: 'out/tin_orm.ktx2', error: { code: 'missing-map', detail } }],
  });
  expect(texel('out/old_oak_orm.ktx2')).toEqual([10, 20, 30]);
});

test('a constant stands in for a map until the map is there', async () => {
  const { statuses, texel, write } = sets({ ...ORM, constants: { 0: 1 } });
  expect(await statuses()).toEqual(['built', 'built']);
  expect(texel('out/tin_orm.ktx2')).toEqual([255, 50, 60]);
  write('tin_ao.png', png(40));
  expect(await statuses()).toEqual(['unchanged', 'built']);
  expect(texel('out/tin_orm.ktx2')).toEqual([40, 50, 60]);
});

test('a map that no set has may be a constant too', async () => {
  const { report, texel } = sets({ ...ORM, constants: { 0: 1, 2: 0 } }, { 'ash_rough.png': png(5) });
  expect(await report()).toMatchObject({ ok: true, warnings: [] });
  expect(texel('out/ash_orm.ktx2')).toEqual([255, 5, 0]);
});

test('a second file for one map does not pass for the missing one', async () => {
  const { report } = sets(ORM, { ...MAPS, 'copy/tin_metal.png': png(1) });
  expect((await report()).results).toMatchObject([{ status: 'built' }, { error: { code: 'ambiguous-map' } }]);
});

test('a set in a folder of its own names its missing map too', async () => {
  const job = { input: ['*/ao.png', '*/rough.png'], combine: '0.r,1.r', output: 'out/{dir}.ktx2' };
  const { report } = sets(job, { 'a/ao.png': png(1), 'a/rough.png': png(2), 'b/ao.png': png(3) });
  const error = { detail: expect.stringContaining('b/ao.png has no rough.png') };
  expect((await report()).results).toMatchObject([{ status: 'built' }, { error }]);
});

test("each roughness map is widened by its own set's normals, whatever their case, or by flat ones", async () => {
  const job = { input: '*_rough.png', roughness: 'rgb', parts: { normalMap: '{stem}_normal.png' } };
  const ridges = Array.from({ length: 16 }, (_, at) => [at % 2 ? 218 : 37, 128, 218, 255]);
  const { report, texel, write } = sets(job, { ...MAPS, 'tin_Normal.png': pngOf(4, ridges) });
  const error = { code: 'missing-map', detail: expect.stringContaining('has no old_oak_normal.png') };
  expect((await report()).results).toMatchObject([{ error }, { status: 'built' }]);
  expect(texel('out/tin_rough.ktx2', 1)[0]).toBeGreaterThan(100);

  write('texkiln.json', manifest({ ...job, constants: { normalMap: 'flat' } }));
  expect((await report()).results).toMatchObject([{ options: { role: 'data' } }, { status: 'unchanged' }]);
  expect(texel('out/old_oak_rough.ktx2', 1)).toEqual([20, 20, 20]);
});

test('backslashes in a glob do not pass for a missing map, or for an exclusion', async () => {
  const input = ['*_ao.png', '*_rough.png', 'art\\*_metal.png'];
  const { report } = sets({ ...ORM, input, exclude: 'art\\wip', constants: { 0: 1, 2: 0 } });
  expect(await report()).toMatchObject({
    errors: [{ detail: expect.stringContaining('put / between folders') }],
    warnings: [{ message: expect.stringContaining('art\\wip excludes nothing') }],
  });
});

test("a set's maps are found whatever the case of their names, also in a folder with brackets", async () => {
  const packed = sets(ORM, { 'Oak_AO.png': png(10), 'oak_rough.png': png(20), 'OAK_metal.png': png(30) });
  expect(await packed.statuses()).toEqual(['built']);
  expect(packed.texel('out/Oak_orm.ktx2')).toEqual([10, 20, 30]);
  const widened = sets(
    { input: '**/*_rough.png', roughness: 'rgb', parts: { normalMap: '{dir}/{stem}_normal.png' } },
    { 'a [old]/oak_rough.png': png(20), 'a [old]/Oak_Normal.png': png(128) },
  );
  const { targets } = listTargets(
    widened.path('texkiln.json'),
    parseManifest('m', widened.read('texkiln.json').toString()),
  );
  expect(targets.map(({ parts }) => parts)).toEqual([{ normalMap: 'a [old]/Oak_Normal.png' }]);
});
