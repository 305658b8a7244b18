import { type Command, Option } from 'commander';
import { build, type BuildOptions } from '../assets/build.ts';
import type { BudgetedEngine } from '../assets/make-target.ts';
import { findManifest } from '../assets/manifest/manifest.ts';
import { manifestSchema } from '../assets/manifest/schema.ts';
import { changes } from '../assets/watch.ts';
import { refuse } from '../core/errors.ts';
import { BuildProgress } from './build-progress.ts';
import { reportFailure } from './failures.ts';
import { addInitCommand } from './init.ts';
import { print, printJson } from './messages.ts';
import { withEngine } from './one-shot-engine.ts';

interface Flags extends BuildOptions {
  watch?: boolean;
  json?: boolean;
  schema?: boolean;
}

async function buildOnce(manifest: string, flags: Flags, engine: BudgetedEngine): Promise<void> {
  const progress = new BuildProgress(flags.json ?? false);
  const report = await build(manifest, flags, engine, progress).finally(() => progress.clear());
  progress.finish(report);
  if (flags.json && flags.watch) print(JSON.stringify(report));
  else if (flags.json) printJson(report);
  if (!report.ok) process.exitCode = 1;
}

async function watch(manifest: string, flags: Flags, engine: BudgetedEngine): Promise<void> {
  for await (const _ of changes(manifest)) {
    await buildOnce(manifest, flags, engine).catch((error: unknown) => reportFailure(error));
    if (!flags.json) print('Watching for changes. Ctrl-C stops.');
  }
}

async function run(given: string | undefined, flags: Flags): Promise<void> {
  if (flags.schema) return printJson(manifestSchema());
  if (flags.cacheDir === '') refuse('--cache-dir is empty; name a folder');
  const manifest = findManifest(given);
  await withEngine((engine) => (flags.watch ? watch : buildOnce)(manifest, flags, engine));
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
    .option('--watch', 'Build again whenever the manifest or an input changes.')
    .option('--json', 'Print the report as JSON.')
    .option('--cache-dir <folder>', 'Where results are kept. (default: .texkiln-cache beside the manifest)')
    .option('--prune', 'After the build, remove the cached results that it did not use.')
    .option('--schema', "Print the manifest's JSON Schema, and build nothing.")
    .action(run);
  addInitCommand(program);
}
