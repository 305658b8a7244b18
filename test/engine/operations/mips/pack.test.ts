import { describe, expect, test } from 'vitest';
import { TEXEL_FORMAT_NAMES, FORMATS } from '../../../../core/formats.ts';
import { imageFrom, randomImage, texelsOf } from '../../../support/backends.ts';
import { BACKENDS, pngOf, rawOf, useEngine } from '../../../support/engine.ts';

const kiln = useEngine();
const greys = (values) =>
  imageFrom('rgba32float', values.length, 1, (x) => [values[x], values[x], values[x], 1]);

function pack(job, image) {
  const [raw, bytes] = rawOf(image);
  return kiln.texture({ op: 'pack', ...raw, ...job }, bytes);
}

/** Packs one-channel floats, and returns the stored words. */
async function packedWords(backend, format, values) {
  const data = new Float32Array(Math.ceil(values.length / 512) * 512);
  data.set(values);
  const job = {
    op: 'pack',
    backend,
    format,
    container: 'raw',
    rawFormat: 'r32float',
    rawWidth: 512,
    rawHeight: data.length / 512,
  };
  const { buffer } = (await kiln.run(job, [new Uint8Array(data.buffer)])).bytes();
  return (FORMATS[format].bytes === 2 ? new Uint16Array(buffer) : new Uint32Array(buffer)).subarray(
    0,
    values.length,
  );
}

const bits = new Uint32Array(1);
const float = new Float32Array(bits.buffer);

/** The float32 that is `steps` places above the one nearest to a positive value. */
function nudged(value, steps) {
  float[0] = value;
  bits[0] += steps;
  return float[0];
}

/** Each code's own value, and the floats at and around each boundary, with the code that each must give. */
function boundaryCases(last, valueOf, tieGoesUp) {
  const cases = [[valueOf(last), last]];
  for (let code = 0; code < last; code++) {
    const boundary = (valueOf(code) + valueOf(code + 1)) / 2;
    cases.push([valueOf(code), code]);
    for (const value of [-1, 0, 1].map((steps) => nudged(boundary, steps))) {
      cases.push([value, code + Number(value === boundary ? tieGoesUp(code) : value > boundary)]);
    }
  }
  return cases;
}

const toEven = (code) => code % 2 === 1;
const smallFloat = (fraction) => (code) => {
  const exponent = code >> fraction;
  return (
    ((code % 2 ** fraction) + (exponent > 0 ? 2 ** fraction : 0)) *
    2 ** (Math.max(exponent, 1) - 15 - fraction)
  );
};

describe.each(BACKENDS)('on %s', (backend) => {
  const extremes = greys([-1, 1e-5, 40000, 1e6]);

  test('rgb9e5 is the default, and saturates', async () => {
    const { format, texels, report } = await pack({ backend }, extremes);
    expect([format, report.levels.length]).toEqual(['rgb9e5ufloat', 1]);
    expect(texels(0).map(([red]) => red)).toEqual([0, 168 * 2 ** -24, 40064, 65408]);
    expect(report.figures).toEqual({
      nan: 0,
      infinite: 0,
      clamped: 2,
      maxRelativeError: expect.closeTo(64 / 40000, 7),
    });
  });

  test('rg11b10 rounds to even, and keeps bytesPlane0 under zstd', async () => {
    const { texels } = await pack({ backend, format: 'rg11b10ufloat' }, extremes);
    expect(texels(0).slice(2)).toEqual([
      [39936, 39936, 39936],
      [65024, 65024, 64512],
    ]);
    expect(
      texels(0)
        .slice(0, 2)
        .map(([red]) => red),
    ).toEqual([0, 10 * 2 ** -20]);
    const { ktx } = await pack({ backend, format: 'rg11b10ufloat', zstd: 3 }, extremes);
    expect(ktx.dataFormatDescriptor[0].bytesPlane[0]).toBe(4);
  });

  test.each([
    ['r16float', 0, 16, 0x7bff, smallFloat(10)],
    ['rg11b10ufloat', 11, 11, 0x7bf, smallFloat(6)],
    ['rg11b10ufloat', 22, 10, 0x3df, smallFloat(5)],
    ['r16unorm', 0, 16, 65535, (code) => code / 65535],
    ['r16snorm', 0, 16, 32767, (code) => code / 32767],
    ['r16uint', 0, 16, 65535, (code) => code],
    ['rgb10a2unorm', 10, 10, 1023, (code) => code / 1023],
  ])(
    '%s, bits from %i: every code and every rounding boundary',
    async (format, offset, width, last, valueOf) => {
      const cases = boundaryCases(last, valueOf, toEven);
      const words = await packedWords(
        backend,
        format,
        cases.map(([value]) => value),
      );
      expect(
        cases.filter(([, code], index) => (words[index] >>> offset) % 2 ** width !== code).slice(0, 3),
      ).toEqual([]);
    },
  );

  test('rgb9e5: every mantissa and boundary at every exponent', async () => {
    // Codes in rising order: 512 mantissas at the lowest exponent, then the upper 256 at each other.
    const split = (code) => (code < 512 ? [0, code] : [(code >> 8) - 1, 256 + (code % 256)]);
    const cases = boundaryCases(
      512 + 31 * 256 - 1,
      (code) => split(code)[1] * 2 ** (split(code)[0] - 24),
      () => true,
    );
    const words = await packedWords(
      backend,
      'rgb9e5ufloat',
      cases.map(([value]) => value),
    );
    const wordOf = ([exponent, mantissa]: number[]) => exponent * 2 ** 27 + mantissa * (1 + 2 ** 9 + 2 ** 18);
    expect(cases.filter(([, code], index) => words[index] !== wordOf(split(code))).slice(0, 3)).toEqual([]);
  });

  test('means of 32-bit integers do not overflow', async () => {
    const [raw, bytes] = rawOf(imageFrom('rg32uint', 3, 2, (x) => [2 ** 32 - 1, 2 ** 32 - 1 - x]));
    expect((await kiln.texture({ op: 'mips', backend, ...raw }, bytes)).texels(1)).toEqual([
      [2 ** 32 - 1, 2 ** 32 - 2],
    ]);
  });

  test('six faces are a cube, whatever their colour tags', async () => {
    const faces = [0, 1, 2, 3, 4, 5].map((face) =>
      pngOf(
        2,
        [0, 1, 2, 3].map(() => [40 * face, 0, 0, 255]),
        face === 2 ? { chunks: { gAMA: [0, 0, 177, 143] } } : {},
      ),
    );
    const { ktx, texels } = await kiln.texture({ op: 'mips', backend, cube: true }, ...faces);
    expect([ktx.faceCount, ktx.layerCount, texels(1, 4)]).toEqual([6, 0, [[160, 0, 0, 255]]]);
  });
});

test.each(TEXEL_FORMAT_NAMES)('a chain in %s is valid, verified, and read back unchanged', async (format) => {
  const first = await pack({ format, levels: 3, role: 'data' }, randomImage('rgba32float', 7, 5));
  const again = await kiln.run({ op: 'pack', format, container: 'raw' }, [first.result.bytes()]);
  expect(Buffer.from(again.bytes())).toEqual(
    Buffer.concat([0, 1, 2].map((level) => first.layer(level).data)),
  );
});

describe('layers', () => {
  const [raw, bytes] = rawOf(
    imageFrom('r8uint', 2, 24, (_, y) => [Math.floor(y / 2)]),
    12,
  );

  test('make an array or a cube array, and a KTX2 input keeps its kind', async () => {
    const array = await kiln.texture({ op: 'mips', ...raw }, bytes);
    expect([array.ktx.layerCount, array.ktx.faceCount, array.texels(1, 11)]).toEqual([12, 1, [[11]]]);
    const cubes = await kiln.texture({ op: 'mips', cube: true, ...raw }, bytes);
    const packed = await kiln.texture({ op: 'pack', format: 'r16float' }, cubes.result.bytes());
    expect([packed.ktx.layerCount, packed.ktx.faceCount, packed.ktx.levelCount, packed.texels(1, 7)]).toEqual(
      [2, 6, 2, [[7]]],
    );
    expect((await kiln.texture({ op: 'mips', array: true }, pngOf(1, [[1, 2, 3, 4]]))).ktx.layerCount).toBe(
      1,
    );
  });

  test('must be alike, and a failure names the input', async () => {
    const one = { name: 'a.png', bytes: pngOf(1, [[0, 0, 0, 0]]) };
    await expect(
      kiln.run({ op: 'mips' }, [
        one,
        pngOf(1, [
          [0, 0, 0, 0],
          [0, 0, 0, 0],
        ]),
      ]),
    ).rejects.toThrow('a.png is 1×1 rgba8unorm and input 2 is 1×2');
    await expect(kiln.run({ op: 'mips', cube: true }, [one, one])).rejects.toThrow('six square faces');
    await expect(
      kiln.run({ op: 'mips' }, [one, { name: 'b.png', bytes: one.bytes.subarray(0, 45) }]),
    ).rejects.toThrow(/^b\.png: /);
  });
});

test('baseLevel keeps the levels of a KTX2 input up to it', async () => {
  const [raw, bytes] = rawOf(imageFrom('r8unorm', 4, 1, (x) => [[0, 100, 0, 200][x]]));
  const input = (await kiln.run({ op: 'mips', reduction: 'max', ...raw }, [bytes])).bytes();
  const { texels } = await kiln.texture({ op: 'mips', baseLevel: 1 }, input);
  expect([texels(1), texels(2)]).toEqual([[[100], [200]], [[150]]]);
  expect((await kiln.texture({ op: 'mips' }, input)).texels(1)).toEqual([[50], [100]]);
  await expect(kiln.run({ op: 'mips', baseLevel: 3 }, [input])).rejects.toThrow('use 0 to 2');
});

describe('one level as a picture', () => {
  const input = pngOf(2, [
    [255, 255, 0, 255],
    [0, 0, 0, 0],
  ]);
  const readBack = async (result) =>
    texelsOf((await kiln.texture({ op: 'mips', levels: 1 }, result.bytes())).layer(0));

  test('PNG holds straight sRGB, and EXR premultiplied light', async () => {
    const png = await kiln.run({ op: 'mips', container: 'png', onlyLevel: 1 }, [input]);
    expect([png.contentType, await readBack(png)]).toEqual(['image/png', [[255, 255, 0, 128]]]);
    const exr = await kiln.run({ op: 'mips', container: 'exr', onlyLevel: 1 }, [input]);
    expect(await readBack(exr)).toEqual([[0.5, 0.5, 0, 0.5]]);
  });

  test('a chain gives level 0 with a warning, and a format that it cannot hold is refused', async () => {
    expect((await kiln.run({ op: 'mips', container: 'png' }, [input])).report.warnings).toMatchObject([
      { code: 'one-level' },
    ]);
    await expect(kiln.run({ op: 'mips', container: 'png', format: 'rgba32float' }, [input])).rejects.toThrow(
      'cannot hold rgba32float',
    );
  });
});
