// Compiling the program takes a quarter of a small job's time, so V8's compiled code is used where there is some.

import { readFileSync, statSync } from 'node:fs';
import Module from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

/** V8 itself tells neither two builds of one Node release apart, nor two sources of one length. */
export function codeCachePath(program: string, source: Buffer): string {
  const { version, platform, arch, execPath, config } = process;
  const build = [statSync(execPath).size, crc32(JSON.stringify(config))];
  const name = [version, platform, arch, ...build, crc32(source)].join('-');
  return join(dirname(program), 'code-cache', name);
}

/** Running the script gives a function of `require` and `__filename`. */
export function programScript(filename: string, source: Buffer, cachedData?: Buffer): Script {
  return new Script(`(function (require, __filename) {${source.toString()}\n})`, { filename, cachedData });
}

function readCodeCache(program: string): { source: Buffer; cachedData: Buffer } | undefined {
  try {
    const source = readFileSync(program);
    return { source, cachedData: readFileSync(codeCachePath(program, source)) };
  } catch {
    return undefined;
  }
}

export function loadProgram(program: string): void {
  const cache = 'Deno' in globalThis ? undefined : readCodeCache(program);
  if (cache) {
    const script = programScript(program, cache.source, cache.cachedData);
    (script.runInThisContext() as (load: typeof require, filename: string) => void)(require, program);
  } else {
    // The package was built by another Node. From 22.8 on, Node can keep a cache of its own, as Deno always does.
    (Module as { enableCompileCache?(): void }).enableCompileCache?.();
    require(program);
  }
}
