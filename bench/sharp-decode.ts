// sharp doing nothing but decoding a picture on all cores: the rate that no service or build can pass.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { promisify } from 'node:util';
import type { Contender } from './comparison.ts';

export const SHARP_DECODE = 'sharp decode';
const AT_ONCE = 32;

/** A process of its own, since the size of the thread pool is fixed at the start. It prints its milliseconds. */
const DECODER = `
  const sharp = require('sharp');
  const file = require('node:fs').readFileSync(process.argv[1]);
  sharp.cache(false);
  const decodeAll = (left) => Promise.all(Array.from({ length: ${AT_ONCE} }, async () => {
    while (left-- > 0) await sharp(file).raw().toBuffer();
  }));
  decodeAll(${AT_ONCE}).then(async () => {
    const start = performance.now();
    await decodeAll(Number(process.argv[2]));
    console.log(performance.now() - start);
  });
`;

export function sharpDecode(path: string, times: number): Contender {
  const env = { ...process.env, UV_THREADPOOL_SIZE: String(availableParallelism() + 2) };
  const sample = async (): Promise<number> =>
    Number((await promisify(execFile)(process.execPath, ['-e', DECODER, path, `${times}`], { env })).stdout);
  return { name: SHARP_DECODE, check: async () => assert.ok((await sample()) > 0), sample };
}
