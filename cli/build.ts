// Whatever a build with nothing to do can go without is imported late.

import { type Command, Option } from 'commander';
import type { BuildOptions, BuildReport } from '../assets/build.ts';
import { LazyEngine } from '../assets/lazy-engine.ts';
import { findManifest } from '../assets/manifest/manifest.ts';
import { refuse } from '../core/errors.ts';
import { BuildProgress } from './build-progress.ts';
import { reportFailure } from './failures.ts';
import { addInitCommand } from './init.ts';
import { print, printJson } from './messages.ts';

interface Flags extends BuildOptions {
  watch?: boolean;
  json?: boolean;
  schema?: boolean;
}

async function buildOnce(manifest: string, flags: Flags, engine: LazyEngine): Promise<BuildReport> {
  const { build } = await import('../assets/build.ts');
  const progress = new BuildProgress(flags.json ?? false);
  const report = await build(manifest, flags, engine, progress).finally(() => progress.clear());
  progress.finish(report);
  if (flags.json && flags.watch) print(JSON.stringify(report));
  else if (flags.json) printJson(report);
  if (!report.ok) process.exitCode = 1;
  return report;
}

async function keepBuilding(manifest: string, flags: Flags, engine: LazyEngine): Promise<void> {
  const { watch } = await import('../assets/watch.ts');
  await engine.open();
  await watch(manifest, async () => {
    const report = await buildOnce(manifest, flags, engine).catch((error: unknown) => void reportFailure(error));
    if (!flags.json) print('Watching for changes. Ctrl-C stops.');
    return report;
  });
}

async function run(given: string | undefined, flags: Flags): Promise<void> {
  if (flags.schema) return printJson((await import('../assets/manifest/schema.ts')).manifestSchema());
  if (flags.cacheDir === '') refuse('--cache-dir is empty; name a folder');
  const manifest = findManifest(given);
  const engine = new LazyEngine(async () => (await import('./one-shot-engine.ts')).openOneShotEngine());
  try {
    await (flags.watch ? keepBuilding : buildOnce)(manifest, flags, engine);
  } finally {
    await engine.close();
  }
}

export function addBuildCommand(program: Command): void {
  program
    .command('build')
    .description("Make a manifest's outputs, skipping those that are up to date")
    .argument('[manifest]', 'A YAML or JSON file, or its folder. (default: texkiln.yaml, .yml or .json)')
    .addOption(
      new Option('--check', 'Write nothing, and exit 1 if an output is stale.').conflicts(['watch', 'prune']),
    )
    .option('--verify', 'Check against the CPU oracle every result that has not passed it yet.')
    .option('--watch', 'Build again whenever the manifest or an input changes, or an output is deleted.')
    .option('--json', 'Print the report as JSON.')
    .option('--cache-dir <folder>', 'Where results are kept. (default: .texkiln-cache beside the manifest)')
    .option('--prune', 'After the build, remove the cached results that it did not use.')
    .option('--schema', "Print the manifest's JSON Schema, and build nothing.")
    .action(run);
  addInitCommand(program);
}
