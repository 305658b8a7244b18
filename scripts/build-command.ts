// The command is CommonJS. That starts sooner than modules do, and can still size libuv's thread pool, which the
// module loader would have started.

import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { build, type BuildOptions } from 'esbuild';
import { codeCachePath, programScript } from '../cli/load-program.ts';

const PROGRAM = resolve('dist/program.cjs');

/** Code from a cache may not use `import()`, so a file that Node loads does that for it. */
function withImportsOutside(code: string): string {
  writeFileSync('dist/import.cjs', 'module.exports = (name) => import(name);\n');
  return code.replaceAll(/\bimport\((?=\s*")/g, 'require("./import.cjs")(');
}

/** V8 would otherwise leave each function for its first call, and so out of the cache. */
function writeCodeCache(source: Buffer): void {
  setFlagsFromString('--no-lazy');
  const script = programScript(PROGRAM, source);
  setFlagsFromString('--lazy');
  const path = codeCachePath(PROGRAM, source);
  rmSync(dirname(path), { recursive: true, force: true });
  mkdirSync(dirname(path));
  writeFileSync(path, script.createCachedData());
}

export async function buildCommand(forNode: BuildOptions): Promise<void> {
  await build({
    ...forNode,
    entryPoints: ['cli/main.ts'],
    outfile: 'dist/texkiln.cjs',
    format: 'cjs',
    define: { 'import.meta.dirname': '__dirname' },
  });
  const { outputFiles } = await build({
    ...forNode,
    entryPoints: ['cli/program.ts'],
    write: false,
    format: 'cjs',
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 160,
    define: { 'import.meta.url': 'moduleUrl' },
    banner: { js: "const moduleUrl = require('node:url').pathToFileURL(__filename).href;" },
  });
  const source = Buffer.from(withImportsOutside(outputFiles[0].text));
  writeFileSync(PROGRAM, source);
  writeCodeCache(source);
}
