import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { deflateSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import { build } from '../../assets/build.ts';
import { LazyEngine } from '../../assets/lazy-engine.ts';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { createEngineOn } from '../../engine/internal.ts';
import { ThreadPool, WeightedSemaphore } from '../../engine/runtime/index.ts';
import { pngChunk } from '../../fixtures/png.ts';
import { workspace } from '../cli/built-cli.ts';

/** Opaque grey. It is not compressed, so every value gives a file of the same size. */
export function png(value, side = 4) {
  const header = [0, 0, side >> 8, side & 255, 0, 0, side >> 8, side & 255, 8, 0, 0, 0, 0];
  const rows = Buffer.alloc(side * (side + 1)).map((_, at) => (at % (side + 1) ? value : 0));
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    pngChunk('IHDR', header),
    pngChunk('IDAT', deflateSync(rows, { level: 0 })),
    pngChunk('IEND', []),
  ]);
}

export function manifest(...jobs) {
  return JSON.stringify({ version: 1, defaults: { output: 'out/{dir}/{name}.ktx2' }, jobs }, null, 1);
}

/** Lets the clock pass the files just written, so that a build trusts their stamps. */
export function settle() {
  return setTimeout(80);
}

export function engineWith(memoryBytes = 2 ** 30) {
  const threads = new ThreadPool(1);
  return new LazyEngine(async () => ({
    engine: await createEngineOn(threads, { oneShot: true }),
    threads,
    limits: DEFAULT_LIMITS,
    memory: new WeightedSemaphore(memoryBytes),
  }));
}

/** A folder with a texkiln.json, built in this process. */
export function project(files) {
  const space = workspace(files);
  const own = engineWith();
  onTestFinished(() => own.close());
  const report = (options = {}, lazy = own) => build(space.path('texkiln.json'), options, lazy);
  return {
    ...space,
    report,
    statuses: async (options = {}) => (await report(options)).results.map(({ status }) => status),
    write: (name, bytes) => {
      mkdirSync(dirname(space.path(name)), { recursive: true });
      writeFileSync(space.path(name), bytes);
    },
    stamps: () =>
      space.list().map((name) => {
        const { ino, mtimeNs } = statSync(space.path(name), { bigint: true });
        return `${name} ${ino} ${mtimeNs}`;
      }),
    /** The red of each layer's first texel. */
    reds: (name) => {
      const { levels, pixelWidth, pixelHeight } = space.ktx2(name);
      return Array.from(levels[0].levelData).filter((_, at) => at % (4 * pixelWidth * pixelHeight) === 0);
    },
  };
}
