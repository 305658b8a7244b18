// From a job's levels or figures to its file.

import type { EncodedFile } from '../../codecs/codec.ts';
import { writerFor } from '../../codecs/writers.ts';
import { CONTAINERS, type ContainerName } from '../../core/containers.ts';
import type { Image } from '../../core/texture.ts';
import { copyImages, imageBuffers } from '../backends/images.ts';
import type { Threads } from '../backends/tasks.ts';
import type { Findings, Plan } from '../planning/plan.ts';
import { copyInPieces } from '../runtime/copies.ts';
import { mapConcurrently } from '../runtime/concurrency.ts';
import { buffersOf } from '../runtime/thread.ts';

export interface WrittenFile extends EncodedFile {
  contentType: string;
}

function writeJson(value: unknown): WrittenFile {
  const text = JSON.stringify(value, undefined, 2);
  return { contentType: 'application/json', pieces: [new TextEncoder().encode(`${text}\n`)], levels: [] };
}

function compressOn(
  threads: Threads,
  level: number,
  signal?: AbortSignal,
): (layers: Uint8Array[]) => Promise<Uint8Array> {
  return (layers) =>
    threads.use(
      async (thread) => {
        const copies = await mapConcurrently(layers, 1, (layer) => copyInPieces(layer));
        return thread.call('compress', [copies, level], buffersOf(copies));
      },
      { signal },
    );
}

/** `images[level][layer]` become a texture's file. A plan without a header gives its figures, as JSON. */
export async function write(
  { header, recipe, options }: Plan,
  images: Image[][],
  { figures, hasAlpha }: Findings,
  threads: Threads,
  signal?: AbortSignal,
): Promise<WrittenFile> {
  if (!header) return writeJson(figures);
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
      { signal },
    );
    return { ...file, contentType };
  }
  // The writer has no version: a release that keeps a recipe keeps its bytes.
  const metadata = { KTXwriter: 'texkiln', 'texkiln.recipe': JSON.stringify({ id: recipe, options }) };
  const compress = typeof options.zstd === 'number' ? compressOn(threads, options.zstd, signal) : undefined;
  return { ...(await writer.write(texture, { metadata, compress, hasAlpha })), contentType };
}
