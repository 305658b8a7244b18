import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { corpusFiles, hasCorpus } from '../support/corpus.ts';
import { useEngine } from '../support/engine.ts';
import { storedPng } from '../support/stored-png.ts';

const kiln = useEngine();

test.skipIf(!hasCorpus)('level 0 of every PNG in the corpus holds its stored values', async () => {
  expect(corpusFiles('png').length).toBeGreaterThan(80);
  for (const path of corpusFiles('png')) {
    const file = readFileSync(path);
    const { layer } = await kiln.texture({ op: 'mips', verify: file.length < 1e5 }, file);
    expect(Buffer.compare(layer(0).data, storedPng(file).data), path).toBe(0);
  }
});
