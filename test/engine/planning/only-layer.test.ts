import { expect, test } from 'vitest';
import { noise } from '../../../fixtures/content.ts';
import { encodePng } from '../../../fixtures/png.ts';
import { useEngine } from '../../support/engine.ts';

const suite = useEngine();
const pictures = (count, width = 4) =>
  Array.from({ length: count }, (_, at) =>
    encodePng({ width, height: 4, samples: [...noise(width, 4, at + 1)] }),
  );

/** The bytes of one layer of each level. */
function layerOf(result, layer) {
  return result.report.levels.flatMap(({ offset, byteLength, layers }) => {
    const size = byteLength / layers;
    return [...result.bytes().subarray(offset + layer * size, offset + (layer + 1) * size)];
  });
}

test.each([
  [{ op: 'mips' }, pictures(3), 2],
  [{ op: 'mips', cube: true, format: 'bc1' }, pictures(12), 7],
  [{ op: 'mips', alphaCutoff: 0.5, flipY: true }, pictures(3), 1],
  [{ op: 'hiz', depth: 'standard' }, pictures(2), 1],
  [{ op: 'pipeline', steps: [{ op: 'color' }, { op: 'mips' }] }, pictures(2), 1],
  [{ op: 'envmap', cube: true, backend: 'reference' }, pictures(12), 9],
  [{ op: 'envmap', cube: true, backend: 'reference', format: 'bc6h', effort: 'fast' }, pictures(6), 3],
])('%j gives one layer of its whole result', async (options, inputs, onlyLayer) => {
  const job = { backend: 'cpu', container: 'raw', verify: true, ...options };
  const [whole, one] = [await suite.run(job, inputs), await suite.run({ ...job, onlyLayer }, inputs)];
  expect([...one.bytes()]).toEqual(layerOf(whole, onlyLayer));
  expect(one.report.options.onlyLayer).toBe(onlyLayer);
});

test.each([
  [{ array: true }, { onlyLayer: 2 }, (whole) => layerOf(whole, 2)],
  [{ volume: true }, {}, (whole) => [...whole.bytes()]],
  [{ volume: true }, { onlyLevel: 0, onlyLayer: 1 }, (whole) => [...whole.bytes().subarray(8, 16)]],
])('the blocks of %j are copied under %j', async (shape, choice, expected) => {
  const job = { op: 'mips', backend: 'cpu', format: 'bc1', alpha: 'opaque', ...shape };
  const [file, whole] = [
    await suite.run(job, pictures(3)),
    await suite.run({ ...job, container: 'raw' }, pictures(3)),
  ];
  const copy = await suite.run({ op: 'pack', backend: 'cpu', format: 'bc1', container: 'raw', ...choice }, [
    file.bytes(),
  ]);
  expect([[...copy.bytes()], copy.report.recipe]).toEqual([expected(whole), 'texkiln.pack/1+copy/1']);
});

test('a face is a plain 2D texture, and stats measures it alone', async () => {
  const job = { backend: 'cpu', cube: true, onlyLayer: 4 };
  expect((await suite.texture({ op: 'mips', ...job }, ...pictures(6))).ktx).toMatchObject({
    faceCount: 1,
    layerCount: 0,
  });
  const [one, all] = await Promise.all(
    [4, undefined].map((onlyLayer) => suite.run({ op: 'stats', ...job, onlyLayer }, pictures(6))),
  );
  expect(one.report.figures).toEqual({ layers: [all.report.figures.layers[4]] });
});

test('a slice is of one level', async () => {
  const job = { op: 'mips', backend: 'cpu', volume: true, onlyLayer: 1 };
  const made = await suite.texture(job, ...pictures(2));
  expect([made.ktx.pixelDepth, made.report.levels.length, made.warnings]).toEqual([0, 1, ['one-level']]);
  expect(made.texels(0).flat()).toEqual([...noise(4, 4, 2)]);
});
