import { expect, test } from 'vitest';
import { writeKtx2 } from '../../../../codecs/ktx2/writer.ts';
import { FORMATS } from '../../../../core/formats.ts';
import { createSampler } from '../../../../engine/index.ts';
import { noise } from '../../../../fixtures/content.ts';
import { encodeDds } from '../../../../fixtures/dds.ts';
import { encodePng } from '../../../../fixtures/png.ts';
import { noiseTexture } from '../../../../fixtures/texture.ts';
import { readPicture, readStored } from '../../../codecs/read-picture.ts';
import { transcodedByKtx } from '../../../support/block-decoders.ts';
import { useEngine } from '../../../support/engine.ts';
import { createdByKtx, validKtx2 } from '../../../support/ktx.ts';

const { run } = useEngine();
const BC7 = 'bc7-rgba-unorm-srgb';
const PNG = encodePng({ width: 16, height: 8, samples: noise(16, 8, 1) });

/** Random blocks, which no encoder would give again. */
async function input(header = {}) {
  const texture = noiseTexture({ format: BC7, width: 12, height: 12, levelCount: 4, ...header });
  return { ...texture, file: Buffer.concat((await writeKtx2(texture, { metadata: {} })).pieces) };
}

async function made(job, ...files) {
  const result = await run({ backend: 'cpu', ...job }, files);
  const { report } = result;
  return {
    ...(await readStored(result.bytes())),
    file: result.bytes(),
    report,
    warnings: report.warnings.map(({ code }) => code),
  };
}

test.each([
  [{ op: 'pack' }, [0, 1, 2, 3]],
  [{ op: 'pack', container: 'dds' }, [0, 1, 2, 3]],
  [{ op: 'pack', zstd: 3, format: 'bc7', verify: true }, [0, 1, 2, 3]],
  [{ op: 'pack', levels: 2, format: BC7, minPsnr: 99 }, [0, 1]],
  [{ op: 'pack', onlyLevel: 2, target: 'godot' }, [2]],
  [{ op: 'mips', levels: 1, container: 'dds' }, [0]],
  [{ op: 'mips', baseLevel: 3 }, [0, 1, 2, 3]],
])('%j copies the blocks of levels %j', async (job, levels) => {
  const { file, images } = await input({ layers: 2, array: true });
  const { stored, report, warnings } = await made(job, file);
  expect(stored).toEqual(levels.map((level) => images[level]));
  expect([report.format, report.recipe, warnings]).toEqual([BC7, `texkiln.${job.op}/1+copy/1`, []]);
});

test.each([
  'bc1-rgb-unorm',
  'bc2-rgba-unorm-srgb',
  'bc4-r-snorm',
  'bc5-rg-unorm',
  'bc6h-rgb-float',
  'etc2-rgb8a1unorm',
  'eac-rg11snorm',
  'astc-10x6-unorm',
  'uastc-4x4-rrrg-unorm',
])('%s is copied into a valid file', async (format) => {
  const { file, images } = await input({ format });
  const copy = await made({ op: 'pack', zstd: 1 }, file);
  validKtx2(copy.file);
  expect(copy.stored).toEqual(images);
});

test('UASTC still says whether it has alpha', async () => {
  for (const format of ['R8G8B8_SRGB', 'R8G8B8A8_SRGB']) {
    const file = createdByKtx(`--format ${format} --assign-tf srgb --encode uastc`, PNG);
    const { info, stored } = await made({ op: 'pack', target: 'gltf' }, file);
    expect([info.hasAlpha, info.supercompression]).toEqual([format.includes('A8'), 'zstd']);
    expect(stored).toEqual((await readStored(file)).stored);
  }
});

test.each(['R8G8B8A8_SRGB', 'R8G8B8_UNORM', 'R8G8_UNORM', 'R8_UNORM'])(
  'ETC1S of %s is copied with its codebooks',
  async (format) => {
    const flags = `--format ${format} --assign-tf ${format.includes('SRGB') ? 'srgb' : 'linear'} --encode basis-lz --layers 2 --generate-mipmap`;
    const file = createdByKtx(flags, PNG, encodePng({ width: 16, height: 8, samples: noise(16, 8, 2) }));
    const copy = await made({ op: 'pack', onlyLevel: 1, zstd: 3, verify: true }, file);
    validKtx2(copy.file);
    expect([copy.info.supercompression, copy.warnings]).toEqual(['basis-lz', ['no-effect']]);
    for (const layer of ['0', '1'])
      expect(transcodedByKtx(copy.file, 0, ['--layer', layer])).toEqual(
        transcodedByKtx(file, 1, ['--layer', layer]),
      );
    expect((await made({ op: 'pack', levels: 3 }, file)).stored).toEqual(
      (await readPicture(file)).images.slice(0, 3),
    );
    for (const [job, ...files] of [
      [{ container: 'dds' }, file],
      [{}, file, file],
    ] as const)
      expect((await made({ op: 'pack', ...job }, ...files)).warnings).toEqual(['decompressed']);
  },
);

test.each([
  [{ flags: 0x41, masks: [32, 0xff, 0xff00, 0xff_0000, 0xff00_0000] }, 'rgba8unorm-srgb'],
  [{ fourCC: 112 }, 'rg16float'],
])('pack keeps the texels of a DDS file with %j, as it keeps blocks', async (fields, format) => {
  const { report, stored } = await made(
    { op: 'pack' },
    encodeDds({ width: 1, height: 1, ...fields }, [1, 2, 3, 4]),
  );
  expect([report.format, [...stored[0][0].data]]).toEqual([format, [1, 2, 3, 4]]);
});

test('pack says so when one of its layers cuts the chain short', async () => {
  const files = [(await input()).file, (await input({ levelCount: 2 })).file];
  const { stored, warnings } = await made({ op: 'pack' }, ...files);
  expect([stored.length, warnings]).toEqual([2, ['levels-ignored']]);
  const again = await made({ op: 'pack', levels: 4, format: 'rgba8unorm-srgb' }, ...files);
  expect([again.stored.length, again.warnings]).toEqual([4, []]);
});

test('raw blocks are read back, with tight rows or padded ones', async () => {
  const { file, images } = await input({ width: 7, height: 5, levelCount: 1, layers: 2, array: true });
  const raw = (await run({ op: 'pack', container: 'raw' }, [file])).bytes();
  const padded = Buffer.concat(
    [0, 1, 2, 3].flatMap((row) => [raw.subarray(32 * row, 32 * row + 32), new Uint8Array(8)]),
  );
  const job = { op: 'pack', rawFormat: BC7, rawWidth: 7, rawHeight: 5, rawLayers: 2 };
  expect((await made(job, raw)).stored).toEqual(images);
  expect((await made({ ...job, rawRowPitch: 40 }, padded)).stored).toEqual(images);
  expect((await made({ ...job, format: 'rgba8unorm-srgb' }, raw)).stored).toEqual(
    (await readPicture(file)).images,
  );
});

test('a volume, one of its slices, one layer and the faces of a cube are copied too', async () => {
  const volume = await input({ depth: 5 });
  expect((await made({ op: 'pack', container: 'dds' }, volume.file)).stored).toEqual(volume.images);
  expect((await made({ op: 'pack', onlyLevel: 1, onlyLayer: 1 }, volume.file)).stored).toEqual([
    [volume.images[1][1]],
  ]);
  const { file, images } = await input({ layers: 3, array: true });
  expect((await made({ op: 'pack', onlyLayer: 2 }, file)).stored).toEqual(
    images.map((layers) => [layers[2]]),
  );
  const cube = await made({ op: 'pack', cube: true }, file, file);
  expect([cube.info.cube, cube.stored]).toEqual([true, images.map((layers) => [...layers, ...layers])]);
});

test('a legacy DDS is colour unless the job says otherwise, and a doubt about that is still raised', async () => {
  const flatNormal = [0x1f, 0x84, 0x1f, 0x84, 0, 0, 0, 0];
  const file = encodeDds({ width: 4, height: 4, fourCC: 'DXT1' }, flatNormal);
  const [guessed, told] = [await made({ op: 'pack' }, file), await made({ op: 'pack', role: 'data' }, file)];
  expect([guessed.info.blocks, guessed.warnings]).toEqual(['bc1-rgba-unorm-srgb', ['role-guessed']]);
  expect([told.info.blocks, told.warnings]).toEqual(['bc1-rgba-unorm', []]);
  expect([...guessed.stored[0][0].data]).toEqual(flatNormal);
});

test.each([
  [{ op: 'mips' }, 'rgba8unorm-srgb', ['decompressed']],
  [{ op: 'pack', flipY: true }, 'rgba8unorm-srgb', ['decompressed']],
  [{ op: 'pack', format: 'rgba8unorm-srgb' }, 'rgba8unorm-srgb', []],
  [{ op: 'pack', container: 'png', onlyLevel: 0 }, 'rgba8unorm-srgb', []],
  [{ op: 'mips', format: 'bc7' }, BC7, ['recompressed']],
  [{ op: 'pack', format: 'bc7', outputAlpha: 'premultiplied' }, BC7, ['recompressed']],
  [{ op: 'pack', format: 'bc3' }, 'bc3-rgba-unorm-srgb', ['recompressed']],
  [{ op: 'pack', encode: 'uastc' }, 'uastc-4x4-unorm-srgb', ['recompressed']],
])('%j gives %s, with the warnings %j', async (job, format, expected) => {
  const { report, warnings } = await made({ ...job, verify: true }, (await input()).file);
  expect([report.format, warnings, report.verify!.status]).toEqual([format, expected, 'pass']);
  expect(report.recipe).not.toContain('copy');
});

test('raw texels in place of raw blocks get the warning too', async () => {
  const { report } = await run({ op: 'pack', container: 'raw', flipY: true, backend: 'cpu' }, [
    (await input()).file,
  ]);
  expect([report.format, report.warnings]).toMatchObject(['rgba8unorm-srgb', [{ code: 'decompressed' }]]);
});

test('blocks that the container does not hold, layers of two codecs and a strip of faces are decoded', async () => {
  const [etc2, bc7, strip] = await Promise.all(
    [{ format: 'etc2-rgba8unorm-srgb' }, {}, { width: 72, levelCount: 1 }].map(input),
  );
  for (const [job, ...files] of [
    [{ container: 'dds' }, etc2.file],
    [{}, bc7.file, etc2.file],
    [{ cube: true }, strip.file],
  ] as const) {
    const { report, warnings } = await made({ op: 'pack', ...job }, ...files);
    expect([report.format, warnings]).toEqual(['rgba8unorm-srgb', ['decompressed']]);
  }
});

test.each(['astc-10x5-unorm', 'astc-12x12-unorm'] as const)(
  '%s gives the same texels in strips as whole',
  async (format) => {
    const png = encodePng({ width: 1031, height: 141, samples: noise(1031, 141, 1) });
    const file = createdByKtx(
      `--format ${FORMATS[format].vkName} --assign-tf linear --astc-quality fastest`,
      png,
    );
    const { stored } = await made({ op: 'pack', format: 'rgba8unorm' }, file);
    expect(Buffer.compare(stored[0][0].data, (await readPicture(file)).image.data)).toBe(0);
  },
);

test('a sampler reads blocks, and an update refuses them', async () => {
  const red = encodeDds({ width: 4, height: 4, fourCC: 'DXT1' }, [0, 0xf8, 0, 0, 0, 0, 0, 0]);
  expect((await createSampler(red)).sample(0.5, 0.5, 0)).toEqual([1, 0, 0, 1]);
  const { file: chain } = await made({ op: 'mips', format: 'bc3' }, PNG);
  await expect(run({ op: 'update' }, [PNG], { parts: { chain } })).rejects.toMatchObject({
    code: 'unsupported-file',
    message: expect.stringContaining('block-compressed'),
  });
});
