// From a job's levels or figures to its file.

import type { EncodedFile } from '../../codecs/codec.ts';
import { writerFor } from '../../codecs/writers.ts';
import { zstdSeconds, zstdWorkingBytes } from '../../codecs/zstd.ts';
import { CONTAINERS, type ContainerName } from '../../core/containers.ts';
import { textureBytes, type Image } from '../../core/texture.ts';
import { copyImages, imageBuffers } from '../backends/images.ts';
import type { Threads } from '../backends/tasks.ts';
import type { Findings, Plan } from '../planning/plan.ts';
import { copyInPieces } from '../runtime/copies.ts';
import { mapConcurrently } from '../runtime/concurrency.ts';
import { jsonInPieces } from '../runtime/json.ts';
import { SHORT_SECONDS } from '../runtime/thread-pool.ts';
import { buffersOf } from '../runtime/thread.ts';
import { DEFLATE_SECONDS_A_BYTE } from './time.ts';

export interface WrittenFile extends EncodedFile {
  contentType: string;
}

async function writeJson(value: unknown, signal?: AbortSignal): Promise<WrittenFile> {
  const pieces = [...(await jsonInPieces(value, '  ', signal)), new TextEncoder().encode('\n')];
  return { contentType: 'application/json', pieces, levels: [] };
}

function compressOn(
  threads: Threads,
  level: number,
  signal?: AbortSignal,
): (layers: Uint8Array[]) => Promise<Uint8Array> {
  return (layers) => {
    const bytes = layers.reduce((sum, { length }) => sum + length, 0);
    return threads.use(
      async (thread) => {
        const copies = await mapConcurrently(layers, 1, (layer) => copyInPieces(layer));
        return thread.call('compress', [copies, level], buffersOf(copies));
      },
      {
        signal,
        short: zstdSeconds(bytes, level) <= SHORT_SECONDS,
        workingBytes: zstdWorkingBytes(bytes, level),
      },
    );
  };
}

/** `images[level][layer]` become a texture's file. A plan without a header gives its figures, as JSON. */
export async function write(
  { header, recipe, options }: Plan,
  images: Image[][],
  { figures, hasAlpha }: Findings,
  threads: Threads,
  signal?: AbortSignal,
): Promise<WrittenFile> {
  if (!header) return writeJson(figures, signal);
  const container = options.container as ContainerName;
  const contentType = CONTAINERS[container].mediaType;
  const texture = { ...header, format: images[0][0].format, images };
  const writer = await writerFor(container);
  if (writer.blocking) {
    const file = await threads.use(
      async (thread) => {
        const copies = await mapConcurrently(images, 1, copyImages);
        return thread.call('write', [container, { ...texture, images: copies }], imageBuffers(copies.flat()));
      },
      { signal, short: textureBytes(texture) * DEFLATE_SECONDS_A_BYTE <= SHORT_SECONDS },
    );
    return { ...file, contentType };
  }
  // The writer has no version: a release that keeps a recipe keeps its bytes.
  const metadata = { KTXwriter: 'texkiln', 'texkiln.recipe': JSON.stringify({ id: recipe, options }) };
  const compress = typeof options.zstd === 'number' ? compressOn(threads, options.zstd, signal) : undefined;
  return { ...(await writer.write(texture, { metadata, compress, hasAlpha })), contentType };
}
