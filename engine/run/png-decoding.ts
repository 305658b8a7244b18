import type { PngDecoder } from '../../codecs/codec.ts';
import { decodePlainPng } from '../backends/cpu/png-decoder.ts';
import { compiledKernels } from '../backends/cpu/wasm.ts';
import type { Threads } from '../backends/tasks.ts';
import { pipeBytes } from '../runtime/byte-pipe.ts';

/** A file within both of these takes less time to decode than to hand to a thread. */
const INLINE = { texels: 1 << 14, bytes: 1 << 18 };
/** This many take about 50 ms. */
export const SHORT_DECODE_TEXELS = 1 << 21;

/** Decodes plain PNG files with our own kernel, on these threads. */
export function pngDecoderOn(threads: Threads, signal?: AbortSignal): PngDecoder {
  return (bytes, layout) => {
    const kernels = compiledKernels();
    const texels = layout.width * layout.height;
    if (texels <= INLINE.texels && bytes.length <= INLINE.bytes)
      return decodePlainPng([new Uint8Array(bytes)], layout, kernels);
    return threads.use(
      (thread) =>
        pipeBytes(bytes, thread, (file) =>
          thread.call('decodePlainPng', [file, layout, kernels], [file.port]),
        ),
      { signal, short: texels <= SHORT_DECODE_TEXELS },
    );
  };
}
