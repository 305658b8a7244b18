// Whatever a build with nothing to do can go without is imported late.

import { Option } from 'commander';
import type { BuildOptions, BuildReport } from '../../assets/build.ts';
import { LazyEngine } from '../../assets/lazy-engine.ts';
import { lockPath } from '../../assets/lock-file.ts';
import { findManifest } from '../../assets/manifest/manifest.ts';
import { refuse } from '../../core/errors.ts';
import { reportFailure } from '../failures.ts';
import { print, printJson } from '../messages.ts';
import { checkOutputs, writeReport } from '../output-files.ts';
import type { StrictCommand } from '../strict-command.ts';
import { BuildProgress } from './progress.ts';

interface Flags extends Pick<BuildOptions, 'check' | 'verify' | 'prune' | 'cacheDir'> {
  variant?: string[];
  server?: string;
  junit?: string;
  summary?: string;
  watch?: boolean;
  json?: boolean;
  schema?: boolean;
}

async function optionsOf({ variant, server, junit, summary, ...flags }: Flags): Promise<BuildOptions> {
  const url = server?.trim();
  return {
    ...flags,
    variants: variant,
    server: url ? (await import('../remote.ts')).remoteRunner(url, { patient: true }) : undefined,
    reports: [junit, summary].filter((path) => path !== undefined),
  };
}

async function writeReports(report: BuildReport, { junit, summary }: Flags): Promise<void> {
  if (junit) await writeReport(junit, (await import('./junit.ts')).junitOfBuild(report));
  if (summary) await writeReport(summary, (await import('./markdown.ts')).markdownOfBuild(report));
}

async function buildOnce(manifest: string, flags: Flags, engine: LazyEngine): Promise<BuildReport> {
  const { build } = await import('../../assets/build.ts');
  const progress = new BuildProgress(flags.json ?? false);
  const report = await build(manifest, await optionsOf(flags), engine, progress).finally(() =>
    progress.clear(),
  );
  progress.finish(report);
  if (flags.json && flags.watch) print(JSON.stringify(report));
  else if (flags.json) printJson(report);
  if (!report.ok) process.exitCode = 1;
  await writeReports(report, flags);
  return report;
}

async function keepBuilding(manifest: string, flags: Flags, engine: LazyEngine): Promise<void> {
  const { watch } = await import('../../assets/watch.ts');
  await engine.open();
  await watch(manifest, async () => {
    const report = await buildOnce(manifest, flags, engine).catch(
      (error: unknown) => void reportFailure(error),
    );
    if (!flags.json) print('Watching for changes. Ctrl-C stops.');
    return report;
  });
}

async function run(given: string | undefined, flags: Flags): Promise<void> {
  if (flags.schema) return printJson((await import('../../assets/manifest/schema.ts')).manifestSchema());
  if (flags.cacheDir === '') refuse('--cache-dir is empty; name a folder');
  const manifest = findManifest(given);
  checkOutputs([flags.junit, flags.summary], [manifest, lockPath(manifest)]);
  const engine = new LazyEngine(async () => (await import('../one-shot-engine.ts')).openOneShotEngine());
  try {
    await (flags.watch ? keepBuilding : buildOnce)(manifest, flags, engine);
  } finally {
    await engine.close();
  }
}

export function addBuildCommand(program: StrictCommand): void {
  const variant = new Option(
    '--variant <names>',
    'Build only these variants, separated by commas.',
  ).argParser((names, earlier: string[] | undefined) => [
    ...(earlier ?? []),
    ...names.split(',').map((name) => name.trim()),
  ]);
  const command = program
    .command('build')
    .description("Make a manifest's outputs, skipping those that are up to date")
    .argument('[manifest]', 'A YAML or JSON file, or its folder. (default: texkiln.yaml, .yml or .json)')
    .addOption(
      new Option('--check', 'Write nothing, and exit 1 if an output is stale.').conflicts(['watch', 'prune']),
    )
    .option('--verify', 'Check against the CPU oracle every result that has not passed it yet.')
    .option('--watch', 'Build again whenever the manifest or an input changes, or an output is deleted.')
    .addOption(variant)
    .option(
      '--server <url>',
      'Compute what the cache lacks on this texkiln service, with the key in TEXKILN_API_KEY. (default: here)',
    )
    .option('--junit <file>', 'Write each output and budget as a test case in JUnit XML.')
    .option('--summary <file>', 'Write the summary in Markdown, for a pull request.')
    .option('--json', 'Print the report as JSON.')
    .option('--cache-dir <folder>', 'Where results are kept. (default: .texkiln-cache beside the manifest)')
    .option('--prune', 'After the build, remove the cached results that it did not use.')
    .option('--schema', "Print the manifest's JSON Schema, and build nothing.")
    .action(run);
  command.repeatable.add(variant);
}
