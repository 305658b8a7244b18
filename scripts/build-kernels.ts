// Embeds the WGSL, and compiles the AssemblyScript into dist/wasm/.

import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';

function filesIn(folder: string, extension: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith(extension))
    .map((name) => join(folder, name))
    .toSorted();
}

/** Exports each kernel's text under its file name in camel case, so that GPU code needs no file system. */
function embedWgsl(): void {
  const lines = filesIn('engine', '.wgsl').map((path) => {
    const name = basename(path, '.wgsl').replaceAll(/-(.)/g, (_, letter: string) => letter.toUpperCase());
    return `export const ${name}: string = ${JSON.stringify(readFileSync(path, 'utf8'))};\n`;
  });
  writeFileSync(
    'engine/kernels/wgsl.generated.ts',
    `// Generated from the .wgsl files by scripts/build-kernels.ts.\n${lines.join('')}`,
  );
}

async function compileWasm(): Promise<void> {
  const folder = 'engine/kernels';
  const hash = createHash('sha256');
  for (const path of [...filesIn(folder, '.as.ts'), `${folder}/asconfig.json`])
    hash.update(readFileSync(path));
  const stamp = hash.digest('hex');
  if (existsSync('dist/wasm/stamp') && readFileSync('dist/wasm/stamp', 'utf8') === stamp) return;

  const { default: asc } = await import('assemblyscript/asc');
  for (const target of ['simd', 'scalar']) {
    const files = [
      `${folder}/index.as.ts`,
      '--config',
      `${folder}/asconfig.json`,
      '-o',
      `dist/wasm/${target}.wasm`,
    ];
    const { error } = await asc.main([...files, '--target', target], { stderr: process.stderr });
    if (error) throw error;
  }
  writeFileSync('dist/wasm/stamp', stamp);
}

export async function buildKernels(): Promise<void> {
  mkdirSync('dist/wasm', { recursive: true });
  embedWgsl();
  await compileWasm();
}
