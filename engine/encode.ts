import type { EncodedFile } from '../codecs/codec.ts';
import { writeKtx2 } from '../codecs/ktx2-writer.ts';
import { writeRaw } from '../codecs/raw-writer.ts';
import type { Texture } from '../core/texture.ts';
import type { Plan } from './plans/plan.ts';
import { copyForThread } from './threads/messages.ts';
import type { ThreadPool } from './threads/thread-pool.ts';

export async function encode(
  texture: Texture,
  plan: Plan,
  threads: ThreadPool,
  signal?: AbortSignal,
): Promise<EncodedFile> {
  const { container, zstd } = plan.options;
  if (container === 'raw') return writeRaw(texture);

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
  return writeKtx2(texture, { metadata, compress: zstd === undefined ? undefined : compress });
}
