// Writes the generated sources, and bundles the entry points into dist/.

import { rmSync } from 'node:fs';
import { build, type BuildOptions } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };
import { buildCommand } from './build-command.ts';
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
