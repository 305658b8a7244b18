// Writes the generated sources, and bundles the entry points into dist/.

import { rmSync } from 'node:fs';
import { build, type BuildOptions } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };
import { buildKernels } from './build-kernels.ts';
import { BUNDLED } from './bundled.ts';
import { listPlanners } from './list-planners.ts';

const BUNDLE: BuildOptions = { bundle: true, tsconfig: 'tsconfig.json', logLevel: 'warning' };

const MODULES: BuildOptions = {
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  splitting: true,
  format: 'esm',
};

const FOR_NODE: BuildOptions = {
  ...BUNDLE,
  platform: 'node',
  target: 'node20',
  external: Object.keys(manifest.dependencies).filter((name) => !BUNDLED.includes(name)),
};

rmSync('dist/chunks', { recursive: true, force: true });
await buildKernels();
listPlanners();
await build({
  ...FOR_NODE,
  ...MODULES,
  entryPoints: {
    index: 'engine/index.ts',
    gltf: 'assets/gltf/index.ts',
    client: 'client/index.ts',
    worker: 'engine/backends/worker.ts',
  },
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
  // Only worker threads, which are modules, have a use for `resolve`.
  define: { 'import.meta.url': 'moduleUrl', 'import.meta.resolve': 'undefined' },
  banner: { js: "const moduleUrl = require('node:url').pathToFileURL(__filename).href;" },
});
// Apart from the rest, and for no platform, so that an import of Node's own modules fails the build.
await build({
  ...BUNDLE,
  ...MODULES,
  entryPoints: { webgpu: 'engine/device/index.ts', three: 'engine/device/three/index.ts' },
  platform: 'neutral',
  external: ['three'],
});
// The web page, which routes/page.ts serves.
await build({
  ...BUNDLE,
  entryPoints: ['index.html', 'main.ts', 'style.css', 'icon.svg'].map((name) => `server/page/${name}`),
  outdir: 'dist/page',
  loader: { '.html': 'copy', '.svg': 'copy' },
  format: 'esm',
  target: 'es2023',
});
