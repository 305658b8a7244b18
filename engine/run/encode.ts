import { blockLayout } from '../../codecs/basis/block-layout.ts';
import type { EncodedFile } from '../../codecs/codec.ts';
import { writeKtx2, type TexelLayout } from '../../codecs/ktx2/writer.ts';
import { writePng } from '../../codecs/png/writer.ts';
import { writeRaw } from '../../codecs/raw/writer.ts';
import { blockFormatOf, type BlockFormat } from '../../core/block-formats.ts';
import type { Image, Texture } from '../../core/texture.ts';
import { compressLevels } from './compress.ts';
import type { Plan } from '../planning/plan.ts';
import { copyForThread } from '../runtime/messages.ts';
import type { ThreadPool } from '../runtime/thread-pool.ts';

export interface Encoded extends EncodedFile {
  /** What encoding measured. */
  figures?: Record<string, unknown>;
}

function encodeJson(value: unknown): Encoded {
  const text = JSON.stringify(value, undefined, 2);
  return { contentType: 'application/json', pieces: [new TextEncoder().encode(`${text}\n`)], levels: [] };
}

function encodeExr(texture: Texture, threads: ThreadPool, signal?: AbortSignal): Promise<Encoded> {
  const [[image]] = texture.images;
  return threads.use(async (thread) => {
    const copy = { ...image, data: await copyForThread(image.data) };
    return thread.call('writeExr', [{ ...texture, images: [[copy]] }]);
  }, signal);
}

function encodeKtx2(
  texture: Texture,
  plan: Plan,
  threads: ThreadPool,
  signal?: AbortSignal,
  layout?: TexelLayout,
): Promise<Encoded> {
  const { zstd } = plan.options;
  const compress = (layers: Uint8Array[]): Promise<Uint8Array> =>
    threads.use(async (thread) => {
      const copies: Uint8Array[] = [];
      for (const layer of layers) copies.push(await copyForThread(layer));
      return thread.call('compress', [copies, Number(zstd)]);
    }, signal);
  // The writer has no version: a release that keeps a recipe keeps its bytes.
  const metadata = {
    KTXwriter: 'texkiln',
    'texkiln.recipe': JSON.stringify({ id: plan.recipe, options: plan.options }),
  };
  return writeKtx2(texture, { metadata, compress: zstd === undefined ? undefined : compress }, layout);
}

async function encodeBlocks(
  texture: Texture,
  format: BlockFormat,
  plan: Plan,
  threads: ThreadPool,
  signal?: AbortSignal,
): Promise<Encoded> {
  const { images, hasAlpha, figures } = await compressLevels(texture.images, format, threads, signal);
  const blocks = { ...texture, images };
  if (plan.options.container === 'raw') return { ...writeRaw(blocks), figures };
  return {
    ...(await encodeKtx2(blocks, plan, threads, signal, blockLayout(texture, format, hasAlpha))),
    figures,
  };
}

/** The result's file, from `images[level][run]`, or from the figures where the result is JSON. */
export async function encode(
  plan: Plan,
  images: Image[][],
  figures: unknown,
  threads: ThreadPool,
  signal?: AbortSignal,
): Promise<Encoded> {
  if (!plan.header) return encodeJson(figures);
  const texture = { ...plan.header, images: (await plan.assemble?.(images)) ?? images };
  const blockFormat = blockFormatOf(plan.options);
  if (blockFormat) return encodeBlocks(texture, blockFormat, plan, threads, signal);
  switch (plan.options.container) {
    case 'raw':
      return writeRaw(texture);
    case 'png':
      return writePng(texture);
    case 'exr':
      return encodeExr(texture, threads, signal);
    default:
      return encodeKtx2(texture, plan, threads, signal);
  }
}
