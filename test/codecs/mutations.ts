import fc from 'fast-check';
import { TexkilnError } from '../../core/errors.ts';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { textureBytes } from '../../core/texture.ts';
import { readPicture } from './read-picture.ts';

const limits = { ...DEFAULT_LIMITS, maxDecodedBytes: 1 << 22 };

/** Reads a sound file and seeded mutations of it. Lists those that give neither a whole texture nor a TexkilnError. */
export async function faultsUnderMutation(file: Uint8Array, numRuns: number) {
  await readPicture(file, { limits });
  const place = fc.nat(file.length - 1);
  const mutation = fc.record({
    edits: fc.array(fc.tuple(place, fc.oneof(fc.nat(255), fc.constantFrom(0, 1, 127, 128, 255))), {
      minLength: 1,
      maxLength: 3,
    }),
    length: fc.oneof({ arbitrary: place, weight: 1 }, { arbitrary: fc.constant(file.length), weight: 7 }),
  });
  const faults: string[] = [];
  for (const { edits, length } of fc.sample(fc.noBias(mutation), { seed: 1, numRuns })) {
    const bytes = new Uint8Array(file.subarray(0, length));
    for (const [at, byte] of edits) bytes[at] = byte;
    const fault = await readPicture(bytes, { limits }).then(
      ({ info, images }) =>
        images.flat().reduce((sum, { data }) => sum + data.length, 0) !== textureBytes(info) && 'wrong size',
      (error: Error) => !(error instanceof TexkilnError) && error.stack,
    );
    if (fault) faults.push(`${JSON.stringify({ edits, length })}: ${fault}`);
  }
  return faults;
}
