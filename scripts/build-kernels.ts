// Embeds the WGSL, derives the parameter layouts from it, and compiles the AssemblyScript into dist/wasm/.

import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { assemblyScriptOf, camelCase, readShared, typeScriptOf } from './wgsl-structs.ts';

const FOLDER = 'engine/kernels';

function filesIn(folder: string, extension: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith(extension))
    .map((name) => join(folder, name))
    .toSorted();
}

function generate(name: string, lines: string[]): void {
  const heading = '// Generated from the .wgsl files by scripts/build-kernels.ts.';
  writeFileSync(`${FOLDER}/${name}.generated.ts`, [heading, ...lines, ''].join('\n'));
}

/** Each file's text is exported under its name in camel case, so that GPU code needs no file system. */
function generateSources(): void {
  const paths = filesIn('engine', '.wgsl');
  const texts = paths.map((path) => readFileSync(path, 'utf8'));
  const names = paths.map((path) => camelCase(basename(path, '.wgsl')));
  generate(
    'wgsl',
    names.map((name, at) => `export const ${name}: string = ${JSON.stringify(texts[at])};`),
  );
  const shared = readShared(texts);
  generate('structs', typeScriptOf(shared));
  generate('structs.as', assemblyScriptOf(shared));
}

async function compileWasm(): Promise<void> {
  const hash = createHash('sha256');
  for (const path of [
    ...filesIn(FOLDER, '.as.ts'),
    ...filesIn(FOLDER, '.as.generated.ts'),
    `${FOLDER}/asconfig.json`,
  ])
    hash.update(readFileSync(path));
  const stamp = hash.digest('hex');
  if (existsSync('dist/wasm/stamp') && readFileSync('dist/wasm/stamp', 'utf8') === stamp) return;

  const { default: asc } = await import('assemblyscript/asc');
  for (const target of ['simd', 'scalar']) {
    const files = [
      `${FOLDER}/index.as.ts`,
      '--config',
      `${FOLDER}/asconfig.json`,
      '-o',
      `dist/wasm/${target}.wasm`,
    ];
    const readFile = (name: string, folder: string): string | null => {
      const path = resolve(
        folder,
        target === 'scalar' ? name.replace('vector.as', 'vector-scalar.as') : name,
      );
      return existsSync(path) ? readFileSync(path, 'utf8') : null;
    };
    const { error } = await asc.main([...files, '--target', target], { stderr: process.stderr, readFile });
    if (error) throw error;
  }
  writeFileSync('dist/wasm/stamp', stamp);
}

export async function buildKernels(): Promise<void> {
  mkdirSync('dist/wasm', { recursive: true });
  generateSources();
  await compileWasm();
}
