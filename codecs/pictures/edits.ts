import type { Edits } from './picture-type.ts';
import { copyBytes } from './samples.ts';

/** The file itself, if there is nothing to change. */
export async function edited(
  file: Uint8Array,
  { patches = [], appended = new Uint8Array() }: Edits,
): Promise<Uint8Array> {
  if (patches.length === 0 && appended.length === 0) return file;
  const copy = await copyBytes(file, file.length + appended.length);
  copy.set(appended, file.length);
  for (const { offset, bytes } of patches) copy.set(bytes, offset);
  return copy;
}
