// A job for each recipe id, and for each option that changes its arithmetic.

import { noise, photoLike } from '../../fixtures/content.ts';
import { encodePng } from '../../fixtures/png.ts';

const png = (width, height, seed = 1) => encodePng({ width, height, samples: noise(width, height, seed) });

function png16(width, height) {
  const samples = new Uint16Array(noise(2 * width, height).buffer);
  return encodePng({ width, height, depth: 16, samples });
}

/** Opaque light from 0 to 4. Every value is a float32 exactly. */
function floats(width, height) {
  const values = Float32Array.from(noise(width, height), (byte, at) => (at % 4 === 3 ? 1 : byte / 64));
  return new Uint8Array(values.buffer);
}

const raw = (rawWidth, rawHeight) => ({ rawFormat: 'rgba32float', rawWidth, rawHeight });

const [odd, even, other] = [png(67, 45), png(64, 32), png(64, 32, 2)];
const photo = encodePng({ width: 40, height: 24, samples: photoLike(40, 24) });
const faces = [1, 2, 3, 4, 5, 6].map((seed) => png(8, 8, seed));

/** The whole file has the same bytes on `gpu` and `cpu`. A part that is a job stands for that job's result. */
export const EXACT = {
  'mips color': [{ op: 'mips' }, [odd]],
  'mips data': [{ op: 'mips', role: 'data' }, [even]],
  'mips 16-bit': [{ op: 'mips', oddSizes: 'bilinear' }, [png16(33, 21)]],
  'mips premultiplied': [{ op: 'mips', outputAlpha: 'premultiplied', oddSizes: 'spd' }, [odd]],
  'mips integers': [{ op: 'mips', format: 'rg16uint' }, [odd]],
  'mips triangle': [{ op: 'mips', filter: 'triangle', wrap: 'mirror' }, [odd]],
  'mips mitchell': [{ op: 'mips', filter: 'mitchell', size: 'pow2' }, [odd]],
  'mips lanczos3': [{ op: 'mips', filter: 'lanczos3', wrap: 'repeat,clamp' }, [odd]],
  'mips kaiser': [{ op: 'mips', filter: 'kaiser', role: 'data' }, [even]],
  'mips minmax': [{ op: 'mips', reduction: 'minmax', role: 'data' }, [odd]],
  'mips cut-out': [{ op: 'mips', alphaCutoff: 0.7, bleed: true }, [odd]],
  'mips combined': [{ op: 'mips', combine: '0.r,1.g,1.a', flipY: true }, [even, other]],
  'mips cube': [{ op: 'mips', cube: true, swizzle: 'bgr1' }, faces],
  'mips zstd': [{ op: 'mips', zstd: 9 }, [photo]],
  'mips raw': [{ op: 'mips', container: 'raw' }, [even, other]],
  'hiz max': [{ op: 'hiz', depth: 'standard', ...raw(67, 45) }, [floats(67, 45)]],
  'hiz minmax': [{ op: 'hiz', reduction: 'minmax', format: 'rg16float' }, [png16(33, 21)]],
  'pack rgb9e5': [{ op: 'pack', ...raw(67, 45) }, [floats(67, 45)]],
  'pack rg11b10': [{ op: 'pack', format: 'rg11b10ufloat', ...raw(67, 45) }, [floats(67, 45)]],
  'color 8-bit': [{ op: 'color', from: 'display-p3' }, [odd]],
  'tiles minmax': [{ op: 'tiles', reduction: 'minmax', ...raw(67, 45) }, [floats(67, 45)]],
  'pipeline 8-bit': [{ op: 'pipeline', steps: [{ op: 'color', from: 'adobe-rgb' }, { op: 'mips' }] }, [odd]],
  'update mips': [{ op: 'update', rect: [9, 5] }, [png(7, 6)], { chain: 'mips color' }],
  'basis bc1': [{ op: 'mips', format: 'bc1-rgb-unorm-srgb' }, [photo]],
  'basis bc1 with alpha': [{ op: 'mips', format: 'bc1-rgba-unorm' }, [odd]],
  'basis bc3': [{ op: 'mips', format: 'bc3-rgba-unorm-srgb' }, [odd]],
  'basis bc4': [{ op: 'mips', format: 'bc4-r-unorm' }, [odd]],
  'basis bc5': [{ op: 'pack', format: 'bc5-rg-unorm', container: 'raw' }, [odd]],
  'basis bc7': [{ op: 'mips', format: 'bc7-rgba-unorm-srgb' }, [odd]],
  'basis bc7 in strips': [{ op: 'mips', format: 'bc7-rgba-unorm', levels: 2 }, [png(301, 259)]],
  'basis bc7 cube': [{ op: 'mips', format: 'bc7-rgba-unorm', cube: true, zstd: 3 }, faces],
  'basis astc': [{ op: 'mips', format: 'astc-4x4-unorm-srgb' }, [photo]],
  'basis uastc': [{ op: 'mips', encode: 'uastc' }, [photo]],
  'basis uastc with alpha': [{ op: 'mips', target: 'gltf', role: 'data' }, [odd]],
  'basis pipeline': [{ op: 'pipeline', steps: [{ op: 'mips' }], format: 'bc7-rgba-unorm-srgb' }, [odd]],
};

const FLOATS = { format: 'rgba32float', container: 'raw' };
const small = [{ ...raw(7, 5), ...FLOATS }, [floats(7, 5)]];
const sky = [{ ...raw(32, 16), ...FLOATS }, [floats(32, 16)]];
const on = ([options, inputs], job) => [{ ...options, ...job }, inputs];

/**
 * Float results, each with its bound from docs/numerics.md, worked out for this input and rounded up. A bound counts
 * units of 2⁻²³ of the result's largest magnitude.
 */
export const BOUNDED = {
  // Two levels of at most 9 taps: 2 · 2 · (9 + 6).
  'mips floats': [60, ...on(small, { op: 'mips' })],
  // Two levels of 4 · (9 + 11) / r + 9. All vectors lie in one octant, so r > 0.57.
  'mips normals': [300, ...on(small, { op: 'mips', role: 'normal', normalRange: 'signed' })],
  // Rows of the matrix sum to less than 2.5 in magnitude: 12 · 2.5.
  'color floats': [30, ...on(small, { op: 'color', from: 'rec2020' })],
  // Two passes of 9 + 1 + 1.
  'convolve direct': [22, ...on(small, { op: 'convolve', kernel: 'gaussian:1', wrap: 'clamp' })],
  // (9 · 12 + 3) · √(2 · 64²) / 3, of an input that is at most twice the result.
  'convolve fft': [6700, ...on(small, { op: 'convolve', kernel: 'box:3', strategy: 'fft' })],
  // 3 · 2 + 2 for the sum, and 3 for the division.
  'tiles average': [11, ...on(small, { op: 'tiles', blocks: '2,4' })],
  // A weight of a projection is off by d²/2 < 2⁻¹⁰ of itself. A filtered sum of under 2¹³ patches adds as much.
  'envmap sky': [2 ** 13, ...on(sky, { op: 'envmap', faceSize: 2, rotate: 30 })],
  'envmap diffuse': [2 ** 14, ...on(sky, { op: 'envmap', kind: 'diffuse', faceSize: 2, samples: 256 })],
  'envmap specular': [2 ** 14, ...on(sky, { op: 'envmap', kind: 'specular', faceSize: 2, samples: 256 })],
  'envmap sh': [2 ** 13, { op: 'envmap', kind: 'sh', ...raw(32, 16) }, [floats(32, 16)]],
  // A cube of 32 has 9d²/2 = 0.035 of the contrast within a tile's texel, which is under half of its light.
  'atlas tiles': [2 ** 17, ...on(sky, { op: 'atlas', tileSize: 4 })],
  // 2⁻¹⁵ of each figure, which is the widest of the bounds.
  'stats floats': [256, { op: 'stats', bins: 4, projection: 'equirect', ...raw(7, 5) }, [floats(7, 5)]],
};

/** Runs a case of `EXACT`. */
export async function runExact(engine, name, backend) {
  const [job, inputs, madeParts = {}] = EXACT[name];
  const parts = {};
  for (const [part, from] of Object.entries(madeParts))
    parts[part] = (await runExact(engine, from, backend)).bytes();
  return engine.run({ ...job, backend }, inputs, { parts });
}

function numbersIn(value) {
  if (typeof value === 'number') return [value];
  return typeof value === 'object' && value ? Object.values(value).flatMap(numbersIn) : [];
}

/** The floats of a raw result, or the numbers of a JSON one. */
export function valuesOf(result) {
  if (result.contentType === 'application/json') return numbersIn(result.report.figures);
  return Array.from(new Float32Array(result.bytes().buffer));
}
