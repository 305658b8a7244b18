import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const CORPUS =
  process.env.CORPUS_FOLDER ?? fileURLToPath(new URL('../../../shared/corpus', import.meta.url));

/** The public images lie beside the checkout, so tests that read them are skipped in a plain clone. */
export const hasCorpus = existsSync(CORPUS);

/** Sorted absolute paths of the corpus files with an extension (`png` or `.png`); none without a corpus. */
export function corpusFiles(extension: string): string[] {
  if (!hasCorpus) return [];
  return readdirSync(CORPUS, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith(extension.replace(/^\.?/, '.')))
    .map((name) => join(CORPUS, name))
    .toSorted();
}
