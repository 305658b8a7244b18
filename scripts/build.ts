// Writes the generated sources, and bundles the entry points into dist/.

import { rmSync } from 'node:fs';
import { build, type BuildOptions } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };
import { buildKernels } from './build-kernels.ts';
import { buildPage } from './build-page.ts';
import { BUNDLED } from './bundled.ts';
import { listPlanners } from './list-planners.ts';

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

await buildPage();
rmSync('dist/chunks', { recursive: true, force: true });
await buildKernels();
listPlanners();
await build({
  ...FOR_NODE,
  entryPoints: ENTRY_POINTS,
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  splitting: true,
  format: 'esm',
});
// The command is CommonJS. That starts sooner than modules do, and can still size libuv's thread pool, which the
// module loader would have started.
await build({
  ...FOR_NODE,
  entryPoints: ['cli/main.ts'],
  outfile: 'dist/texkiln.cjs',
  format: 'cjs',
  minifySyntax: true,
  minifyWhitespace: true,
  lineLimit: 160,
  define: { 'import.meta.url': 'moduleUrl' },
  banner: { js: "const moduleUrl = require('node:url').pathToFileURL(__filename).href;" },
});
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
