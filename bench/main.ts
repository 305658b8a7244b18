import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { program } from 'commander';
import { compare, type Comparison, type Scenario } from './comparison.ts';
import { table } from './table.ts';

/** Imported after the build, which writes the embedded WGSL that the engine imports. */
async function allScenarios(): Promise<Scenario[]> {
  const sections = await Promise.all([
    import('./sections/kernels.ts'),
    import('./sections/formats.ts'),
    import('./sections/textures.ts'),
    import('./sections/quality.ts'),
    import('./sections/size.ts'),
    import('./sections/encode.ts'),
    import('./sections/engine.ts'),
    import('./sections/raw.ts'),
    import('./sections/scaling.ts'),
    import('./sections/service.ts'),
    import('./sections/cli.ts'),
    import('./sections/verify.ts'),
    import('./sections/stats.ts'),
    import('./sections/color.ts'),
    import('./sections/convolve.ts'),
    import('./sections/lighting.ts'),
    import('./sections/probes.ts'),
    import('./sections/build.ts'),
    import('./sections/build-bc7.ts'),
    import('./sections/rebuild.ts'),
    import('./sections/plan.ts'),
  ]);
  return sections.flatMap((section) => section.scenarios);
}

const flags = program
  .name('npm run bench --')
  .argument(
    '[filters...]',
    'run the scenarios whose name holds all of one filter\'s comma-separated words: "kernels,4096"',
  )
  .option('--rounds <count>', 'timed rounds a scenario', Number, 7)
  .option('--json <file>', 'write every sample to this file')
  .option('--corpus <folder>', 'where the public images are, if not in ../shared/corpus')
  .option('--list', 'print the names of the scenarios')
  .parse()
  .opts<{ rounds: number; json?: string; corpus?: string; list?: boolean }>();
if (!Number.isInteger(flags.rounds) || flags.rounds < 1)
  program.error('--rounds takes a whole number from 1 up');
if (flags.corpus) process.env.CORPUS_FOLDER = resolve(flags.corpus);

execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts'], { stdio: 'inherit' });
const filters = program.args.map((filter) => filter.split(','));
const chosen = (await allScenarios()).filter(
  ({ name }) => filters.length === 0 || filters.some((words) => words.every((word) => name.includes(word))),
);
if (chosen.length === 0)
  program.error(`no scenario matches ${program.args.join(' ')}; --list prints their names`);

if (flags.list) {
  for (const { name } of chosen) console.log(name);
} else {
  const host = { node: process.versions.node, cpu: cpus()[0]?.model, cores: availableParallelism() };
  console.log(
    `Node ${host.node}, ${host.cores} cores of ${host.cpu}; medians of ${flags.rounds} interleaved rounds`,
  );
  const comparisons: Comparison[] = [];
  for (const scenario of chosen) {
    if (scenario.skipped) {
      console.log(`\n${scenario.name} is skipped: ${scenario.skipped}`);
      continue;
    }
    try {
      const comparison = await compare(scenario, flags.rounds);
      console.log(`\n${table(comparison)}`);
      comparisons.push(comparison);
      for (const miss of comparison.misses) console.log(`MISS ${miss}`);
      if (Object.keys(comparison.failures).length + comparison.misses.length > 0) process.exitCode = 1;
    } catch (error) {
      console.error(`\n${scenario.name} was not timed:`, error);
      process.exitCode = 1;
    }
    if (flags.json)
      writeFileSync(flags.json, `${JSON.stringify({ host, rounds: flags.rounds, comparisons }, null, 2)}\n`);
  }
}
