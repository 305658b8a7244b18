import { symlinkSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { globsIn } from '../../../assets/targets/globs.ts';
import { NameIndex } from '../../../assets/targets/name-index.ts';
import { workspace } from '../../cli/built-cli.ts';

const FILES = [
  ['oak_ao.png', 'Oak_AO.PNG.png', 'OAK-rough.png', 'oak bark_ao.jpg', 'cloak_ao.png', '.oak_ao.png'],
  ['ash_ao_1k.png', 'ΟΔΟΣ_ao.png', '石_ao.png', 'a+b_ao.png', 'sub/oak_ao.png', 'sub/deep/x.png'],
  ['.hidden/oak_ao.png', 'node_modules/oak_ao.png', 'dir.png/x.png'],
].flat();
const GLOBS = [
  ['*', '*.png', 'oak*', 'oak_*.png', '*_ao.png', '*oak_ao.*', '*_AO_*', '?ak_ao.png', '*-rough.{png,jpg}'],
  ['.oak*', '{oak,ash}_*', '[ao]*_ao*', 'οδος_*', '石_*', 'a+b*', 'oak+([_ ])*', '* bark_*', 'oa*(k)_ao.png'],
  ['**', '**/*', '**/oak_*.png', '*/oak_ao.png', '*/*/*.png', '{sub/deep,.hidden}/*.png', '{sub/oak*,ash*}'],
].flat();

test.each([false, true])(
  'globs that share listings find what a search of their own does; link: %s',
  (link) => {
    const { path } = workspace(Object.fromEntries(FILES.map((name) => [name, ''])));
    if (link) symlinkSync(path('sub'), path('linked'), 'junction');
    const parseGlob = globsIn(path('.'));
    const options = { cwd: path('.'), caseSensitiveMatch: false, expandDirectories: false };
    for (const glob of GLOBS) {
      const expected = globSync(glob, { ...options, ignore: '**/node_modules/**' });
      const found = parseGlob(glob).find();
      expect(expected, glob).not.toEqual([]);
      expect(found.map((match) => match.path).toSorted(), glob).toEqual(expected.toSorted());
    }
  },
);

test("a glob for one material tries only that material's files", () => {
  const paths = Array.from({ length: 100 }, (_, index) => [`a/m${index}_ao.png`, `rough_m${index}.png`]);
  const index = new NameIndex(paths.flat());
  expect(index.candidates('m7_*.{png,jpg}')).toEqual(['a/m7_ao.png']);
  expect(index.candidates('*_M7.png')).toEqual(['rough_m7.png']);
});
