import { readerFor } from '../codecs/readers.ts';
import { TexkilnError } from '../core/errors.ts';
import { checkTextureLimits, DEFAULT_LIMITS } from '../core/limits.ts';

/** Further out, float64 no longer resolves a texel's weights well. */
const MAX_REPEATS = 2 ** 20;

export interface Sampler {
  readonly levelCount: number;
  readonly layers: number;
  /**
   * Bilinear within the two levels around `lod`, and linear between them. The texture repeats, with texel
   * centres at (i + ½) / size and `v` = 0 at the first stored row. Gives a number for each channel of the
   * format, as a GPU would: sRGB decoded, and normalized codes scaled.
   */
  sample(u: number, v: number, lod: number, layer?: number): number[];
}

function checkRange(name: string, value: number, low: number, high: number): void {
  if (typeof value === 'number' && value >= low && value <= high) return;
  throw new TexkilnError('out-of-range', `${name} ${value} is out of range; use ${low} to ${high}`);
}

function mix(a: number[], b: number[], share: number): number[] {
  return share === 0 ? a : a.map((value, channel) => value * (1 - share) + b[channel] * share);
}

/** Reads a KTX2 or DDS file, such as `result.bytes()`, for sampling on the CPU. */
export async function createSampler(file: Uint8Array): Promise<Sampler> {
  const options = { limits: DEFAULT_LIMITS };
  const reader = readerFor(file);
  const info = await reader.inspect(file, options);
  if (!info.declaresFormat && info.fileType !== 'dds') {
    throw new TexkilnError(
      'unsupported-file',
      `a sampler reads KTX2 or DDS, not ${info.fileType}; run mips on the file first`,
    );
  }
  if (info.depth)
    throw new TexkilnError(
      'unsupported-file',
      'a sampler reads 2D textures, and this is a volume; pack it with volume=false first',
    );
  checkTextureLimits(options.limits, info);
  const { decodeImages } = await import('./kernels/decode/decode.ts');
  const images = await decodeImages(await reader.decode(file, info, options));
  const { meaningReader } = await import('../oracle/meaning.ts');
  const readers = images.map((layers) => layers.map(meaningReader));

  function bilinear(level: number, layer: number, u: number, v: number): number[] {
    const { width, height } = images[level][layer];
    const [x, y] = [(u - Math.floor(u)) * width - 0.5, (v - Math.floor(v)) * height - 0.5];
    const [left, top] = [Math.floor(x), Math.floor(y)];
    const at = (dx: number, dy: number): number[] =>
      readers[level][layer]((left + dx + width) % width, (top + dy + height) % height);
    return mix(mix(at(0, 0), at(1, 0), x - left), mix(at(0, 1), at(1, 1), x - left), y - top);
  }

  return {
    levelCount: info.levelCount,
    layers: info.layers,
    sample(u, v, lod, layer = 0) {
      checkRange('u', u, -MAX_REPEATS, MAX_REPEATS);
      checkRange('v', v, -MAX_REPEATS, MAX_REPEATS);
      checkRange('lod', lod, 0, info.levelCount - 1);
      checkRange('layer', Number.isInteger(layer) ? layer : NaN, 0, info.layers - 1);
      return mix(bilinear(Math.floor(lod), layer, u, v), bilinear(Math.ceil(lod), layer, u, v), lod % 1);
    },
  };
}
