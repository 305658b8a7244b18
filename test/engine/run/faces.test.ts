import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CORPUS, hasCorpus } from '../../support/corpus.ts';
import { pngOf, useEngine } from '../../support/engine.ts';

const suite = useEngine();
const CUBE = { op: 'mips', backend: 'cpu', role: 'data', cube: true, levels: 1 };

/** Each face is 2×2, with the values 10 · face + 0 to 3. `~` turns one upside down. */
function picture(...rows: string[]) {
  const cells = rows.map((row) => row.split(' '));
  const texels = Array.from({ length: 4 * cells.length * cells[0].length }, (_, at) => {
    const [x, y] = [at % (2 * cells[0].length), Math.floor(at / (2 * cells[0].length))];
    const [cell, corner] = [cells[y >> 1][x >> 1], (x % 2) + 2 * (y % 2)];
    const face = ['+X', '-X', '+Y', '-Y', '+Z', '-Z'].indexOf(cell.slice(0, 2));
    return [face < 0 ? 255 : 10 * face + (cell.endsWith('~') ? 3 - corner : corner), 0, 0, 255];
  });
  return pngOf(2 * cells[0].length, texels);
}

const LAYOUTS = {
  row: picture('+X -X +Y -Y +Z -Z'),
  column: picture('+X', '-X', '+Y', '-Y', '+Z', '-Z'),
  'wide cross': picture('.. +Y .. ..', '-X +Z +X -Z', '.. -Y .. ..'),
  'tall cross': picture('.. +Y ..', '-X +Z +X', '.. -Y ..', '.. -Z~ ..'),
};
const FACES = [0, 1, 2, 3, 4, 5].map((face) => [0, 1, 2, 3].map((corner) => 10 * face + corner));
const facesOf = (made) => FACES.map((_, face) => made.texels(0, face).map(([red]) => red));

test.each(Object.entries(LAYOUTS))(
  'a %s is cut into faces, whichever row its file has first',
  async (_, file) => {
    const made = await suite.texture(CUBE, file);
    expect([made.ktx.faceCount, made.ktx.layerCount, facesOf(made), made.warnings]).toEqual([
      6,
      0,
      FACES,
      [],
    ]);
    const bottomUp = await suite.run({ ...CUBE, cube: false, flipY: true }, [file]);
    expect(facesOf(await suite.texture(CUBE, bottomUp.bytes()))).toEqual(FACES);
  },
);

test('envmap makes of a cross what it makes of the six faces', async () => {
  const job = { op: 'envmap', role: 'data', cube: true, container: 'raw', backend: 'reference' };
  const faces = (await suite.run(CUBE, [LAYOUTS.row])).bytes();
  const [cut, given] = await Promise.all(
    [LAYOUTS['tall cross'], faces].map((file) => suite.run(job, [file])),
  );
  expect([cut.bytes(), cut.report.warnings]).toEqual([given.bytes(), given.report.warnings]);
});

test('two pictures make a cube array, and levels are kept while their faces are whole', async () => {
  expect((await suite.texture(CUBE, LAYOUTS.row, LAYOUTS['wide cross'])).ktx.layerCount).toBe(2);
  const chain = (await suite.run({ op: 'mips', backend: 'cpu', role: 'data' }, [LAYOUTS.row])).bytes();
  const packed = await suite.texture({ op: 'pack', backend: 'cpu', format: 'r8uint', cube: true }, chain);
  expect([packed.report.levels.length, packed.texels(1, 5), packed.warnings]).toEqual([
    2,
    [[52]],
    ['levels-ignored'],
  ]);
});

test('a compressed cross is decoded before it is cut', async () => {
  const cross = await suite.run({ ...CUBE, cube: false, format: 'bc4' }, [LAYOUTS['wide cross']]);
  const decoded = await suite.run({ op: 'pack', backend: 'cpu', format: 'r8unorm' }, [cross.bytes()]);
  const [cut, expected] = await Promise.all(
    [cross, decoded].map((file) => suite.texture(CUBE, file.bytes())),
  );
  expect([facesOf(cut), cut.warnings]).toEqual([facesOf(expected), ['decompressed']]);
});

test('other proportions are refused with the layouts that work', async () => {
  await expect(suite.run(CUBE, [picture('+X -X +Y', '-Y +Z -Z')])).rejects.toThrow('4:3 or 3:4 cross');
  await expect(suite.run(CUBE, [picture('.. .. +Y ..', '-Z -X +Z +X', '.. .. -Y ..')])).rejects.toThrow(
    'column 3 of 4',
  );
});

test.skipIf(!hasCorpus)("the faces of OpenEXR's own cube meet at their edges", async () => {
  const file = readFileSync(join(CORPUS, 'exr/WavyLinesCube.exr'));
  const made = await suite.texture({ ...CUBE, format: 'rgba32float', verify: false }, file);
  const side = made.ktx.pixelWidth;
  const column = (face, x) =>
    made
      .texels(0, face)
      .filter((_, at) => at % side === x)
      .flat();
  const row = (face, y) =>
    made
      .texels(0, face)
      .slice(y * side, (y + 1) * side)
      .flat();
  const gap = (a, b) => a.reduce((sum, value, at) => sum + Math.abs(value - b[at]), 0) / a.length;
  // Around the horizon −X +Z +X −Z, and +Y above +Z. Faces in the wrong place are as far apart as opposite edges.
  const seams = [
    [1, 4],
    [4, 0],
    [0, 5],
    [5, 1],
  ].map(([left, right]) => gap(column(left, side - 1), column(right, 0)));
  const unrelated = gap(column(1, side - 1), column(5, 0));
  expect(Math.max(...seams, gap(row(2, side - 1), row(4, 0)))).toBeLessThan(unrelated / 4);
});
