// Compresses a texture's levels into blocks, in strips on worker threads.

import type { CompressedStrip } from '../../codecs/basis/compress-strip.ts';
import { BLOCK_SIDE, compressedBytes, type BlockFormat } from '../../core/block-formats.ts';
import { FORMATS } from '../../core/formats.ts';
import { rowBytes, type Image } from '../../core/texture.ts';
import { mapConcurrently } from '../runtime/concurrency.ts';
import type { ThreadPool } from '../runtime/thread-pool.ts';

/** Strips depend on the image alone, so the bytes do not depend on the threads. One takes under a second. */
const STRIP_TEXELS = 2 ** 16;
const MAX_STRIP_ROWS = 4096;

export interface Compressed {
  /** `images[level][layer]`, with blocks as their `data`. */
  images: Image[][];
  hasAlpha: boolean;
  figures: Record<string, unknown>;
}

interface Strip {
  level: number;
  layer: number;
  top: number;
  rows: number;
}

type Loss = Omit<CompressedStrip, 'blocks'> & { level: number; texels: number };

function stripsOf({ width, height }: Image, level: number, layer: number): Strip[] {
  const step = Math.min(MAX_STRIP_ROWS, BLOCK_SIDE * Math.ceil(STRIP_TEXELS / BLOCK_SIDE / width));
  return Array.from({ length: Math.ceil(height / step) }, (_, index) => {
    const top = index * step;
    return { level, layer, top, rows: Math.min(step, height - top) };
  });
}

/** In dB, over the first `channels` channels. JSON has no Inf, so it is null where nothing was lost. */
function psnr(losses: Loss[], channels: number): number | null {
  const error = losses
    .flatMap(({ squaredErrors }) => squaredErrors.slice(0, channels))
    .reduce((a, b) => a + b);
  const samples = channels * losses.reduce((sum, { texels }) => sum + texels, 0);
  return error === 0 ? null : Math.round(1000 * Math.log10((255 ** 2 * samples) / error)) / 100;
}

export async function compressLevels(
  levels: Image[][],
  format: BlockFormat,
  threads: ThreadPool,
  signal?: AbortSignal,
): Promise<Compressed> {
  const images = levels.map((layers) =>
    layers.map((image) => ({
      ...image,
      data: new Uint8Array(compressedBytes(format, image.width, image.height)),
    })),
  );
  const strips = levels.flatMap((layers, level) =>
    layers.flatMap((image, layer) => stripsOf(image, level, layer)),
  );
  const losses = await mapConcurrently(
    strips,
    threads.size,
    async ({ level, layer, top, rows }): Promise<Loss> => {
      const image = levels[level][layer];
      const { blocks, ...loss } = await threads.use((thread) => {
        const data = new Uint8Array(
          image.data.subarray(top * rowBytes(image), (top + rows) * rowBytes(image)),
        );
        return thread.call('compressStrip', [
          { format: image.format, width: image.width, height: rows, data },
          format,
        ]);
      }, signal);
      images[level][layer].data.set(blocks, compressedBytes(format, image.width, top));
      return { ...loss, level, texels: image.width * rows };
    },
  );

  const hasAlpha = losses.some((loss) => loss.hasAlpha);
  // An opaque alpha channel would only flatter the figure.
  const channels = Math.min(FORMATS[format.texels].channels, hasAlpha ? 4 : 3);
  const ofLevel = (level: number): Loss[] => losses.filter((loss) => loss.level === level);
  const figures = {
    psnr: psnr(losses, channels),
    psnrByLevel: levels.map((_, level) => psnr(ofLevel(level), channels)),
    psnrChannels: 'rgba'.slice(0, channels),
  };
  return { images, hasAlpha, figures };
}
