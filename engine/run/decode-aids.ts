import type { DecodeAids } from '../../codecs/codec.ts';
import { decodePlainPng } from '../backends/cpu/png-decoder.ts';
import { compiledKernels } from '../backends/cpu/wasm.ts';
import { pipeBytes } from '../runtime/byte-pipe.ts';
import type { ThreadPool } from '../runtime/thread-pool.ts';

/** A file within both of these takes less time to decode than to hand to a thread. */
const INLINE = { texels: 1 << 14, bytes: 1 << 18 };

export function decodeAids(threads: ThreadPool, signal?: AbortSignal): DecodeAids {
  return {
    decodePlainPng(bytes, layout) {
      const kernels = compiledKernels();
      if (layout.width * layout.height <= INLINE.texels && bytes.length <= INLINE.bytes)
        return decodePlainPng([new Uint8Array(bytes)], layout, kernels);
      return threads.use(
        (thread) =>
          pipeBytes(bytes, thread, (file) => thread.call('decodePlainPng', [file, layout, kernels])),
        signal,
      );
    },
  };
}
