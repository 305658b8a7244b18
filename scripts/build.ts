// Embeds the WGSL, compiles the WASM kernels and bundles the entry points into dist/.

import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build, type BuildOptions } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };
import { buildCommand } from './build-command.ts';
import { buildPage } from './build-page.ts';
import { BUNDLED } from './bundled.ts';

const ENTRY_POINTS = {
  index: 'engine/index.ts',
  client: 'client/index.ts',
  worker: 'engine/backends/worker.ts',
};

const FOR_NODE: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  external: Object.keys(manifest.dependencies).filter((name) => !BUNDLED.includes(name)),
  tsconfig: 'tsconfig.json',
  logLevel: 'warning',
};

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
    `// Generated from the .wgsl files by scripts/build.ts.\n${lines.join('')}`,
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

await buildPage();
mkdirSync('dist/wasm', { recursive: true });
rmSync('dist/chunks', { recursive: true, force: true });
embedWgsl();
await compileWasm();
await build({
  ...FOR_NODE,
  entryPoints: ENTRY_POINTS,
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  splitting: true,
  format: 'esm',
});
await buildCommand(FOR_NODE);
// Apart from the rest, and for no platform, so that an import of Node's own modules fails the build.
await build({
  entryPoints: { webgpu: 'engine/device/index.ts', three: 'engine/device/three.ts' },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'neutral',
  external: ['three'],
  tsconfig: 'tsconfig.json',
  logLevel: 'warning',
});
