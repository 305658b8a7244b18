import { inflateSync } from '../zlib.ts';
import { ZSTDDecoder } from 'zstddec';
import { TexkilnError } from '../../core/errors.ts';
import { brokenFile } from '../refusals.ts';
import { LABEL, SUPERCOMPRESSION, type Level } from './container.ts';

/** The decoder's 2 GiB of memory hold both forms of a level, and it does not notice when they run out. */
const MAX_ZSTD_BYTES = 1536 * 2 ** 20;

async function inflateZstd({ stored, byteLength }: Level): Promise<Uint8Array> {
  if (stored.length + byteLength > MAX_ZSTD_BYTES) {
    throw new TexkilnError(
      'over-limit',
      `a level of ${stored.length} bytes that inflates to ${byteLength} is over the ${MAX_ZSTD_BYTES} ` +
        'that zstd can take for both; save the file without zstd',
    );
  }
  const decoder = new ZSTDDecoder();
  await decoder.init();
  // Damage, and output beyond the given size, both give an empty result.
  return decoder.decode(stored, byteLength);
}

function inflateZlib({ stored, byteLength }: Level): Uint8Array {
  try {
    return inflateSync(stored, { maxOutputLength: byteLength });
  } catch (error) {
    throw brokenFile(LABEL, `a level does not inflate to its ${byteLength} bytes`, error);
  }
}

/** Stops at the size that the header declares. */
export async function inflateLevel(level: Level, scheme: number): Promise<Uint8Array> {
  if (scheme === SUPERCOMPRESSION.none) return level.stored;
  const data = scheme === SUPERCOMPRESSION.zstd ? await inflateZstd(level) : inflateZlib(level);
  if (data.length !== level.byteLength)
    throw brokenFile(LABEL, `a level does not inflate to its ${level.byteLength} bytes`);
  return data;
}
