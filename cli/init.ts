import { statSync, writeFileSync } from 'node:fs';
import { relative } from 'node:path';
import type { Command } from 'commander';
import { failureOf } from '../assets/failure.ts';
import { FileError } from '../assets/file-error.ts';
import type { BudgetedEngine } from '../assets/lazy-engine.ts';
import { MANIFEST_NAMES, manifestsIn } from '../assets/manifest/manifest.ts';
import { readBy, type Target } from '../assets/targets/target.ts';
import { refuse } from '../core/errors.ts';
import { PRESET_NAMES } from '../core/presets.ts';
import { sizeText } from './build/text.ts';
import { examine, readJobFiles } from './input-files.ts';
import { about, print, printWarning } from './messages.ts';

interface Flags {
  outDir: string;
  target?: string;
  preset?: string;
}

/** From the inputs' headers. What cannot be planned gets a warning, and does not count. */
async function gpuBytesOf({ engine, limits }: BudgetedEngine, targets: Target[]): Promise<number> {
  let sum = 0;
  for (const { job, inputs: paths } of targets) {
    try {
      sum += (await engine.plan(job, (await readJobFiles(paths, {}, limits)).inputs)).gpuBytes;
    } catch (error) {
      const { code, detail } = failureOf(error);
      printWarning({ code, message: detail }, (message) => `this will fail: ${about(paths[0], message)}`);
    }
  }
  return sum;
}

async function printSize(manifest: string, text: string, compressed: boolean): Promise<void> {
  const { parseManifest } = await import('../assets/manifest/parse.ts');
  const { listTargets } = await import('../assets/targets/list.ts');
  const { withEngine } = await import('./one-shot-engine.ts');
  const { targets } = listTargets(manifest, parseManifest(manifest, text));
  const sources = [...new Set(targets.flatMap(readBy))].reduce(
    (sum, path) => sum + Number(examine(path)?.size ?? 0),
    0,
  );
  const bytes = targets.length > 0 ? await withEngine((opened) => gpuBytesOf(opened, targets)) : 0;
  if (compressed) return print(`The textures will take ${sizeText(bytes)} on the GPU.`);
  const size = `about ${sizeText(bytes)}, ${(bytes / sources).toFixed(1)} times the ${sizeText(sources)} of the images`;
  print(
    `The textures are not compressed${bytes > 0 ? `, and will take ${size}` : ''}.`,
    `To compress them, delete ${manifest} and run init with --preset, one of ${PRESET_NAMES.join(', ')}.`,
  );
}

async function run(folder: string, { outDir, ...given }: Flags): Promise<void> {
  const { parseJob } = await import('../core/job.ts');
  const { target, preset } = parseJob({ op: 'mips', ...given });
  const [name] = MANIFEST_NAMES;
  const [existing] = manifestsIn('.');
  if (existing)
    throw new FileError(`write ${name}`, new Error(`${existing} exists; edit it, or delete it first`));
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    refuse(`${folder} is not a folder; name the one that holds the images`);

  const { withSlashes } = await import('../assets/targets/globs.ts');
  const { starterManifest } = await import('../assets/init/starter.ts');
  const [source, output] = [folder, outDir].map((path) => withSlashes(relative('.', path)));
  const { text, counts, guesses } = starterManifest(process.cwd(), source, output, { target, preset });
  try {
    writeFileSync(name, text, { flag: 'wx' });
  } catch (cause) {
    throw new FileError(`write ${name}`, cause);
  }
  const found = Object.entries(counts).map(([role, count]) => `${count} ${role}`);
  print(`Wrote ${name}. Images found: ${found.join(', ') || 'none yet'}. Check it, then run texkiln build.`);
  print(...guesses.map((guess) => `  ${guess}`));
  await printSize(name, text, (target ?? preset) !== undefined);
}

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .description("Write a manifest for build, guessing each image's role from its name")
    .argument('[folder]', 'Where the images are.', '.')
    .option('--out-dir <folder>', 'Where the manifest sends the results.', 'build/textures')
    .option('--preset <name>', `Compress, and pack material sets: ${PRESET_NAMES.join(', ')}.`)
    .option('--target <name>', 'The same, for what will draw the textures: three, bevy, godot or gltf.')
    .action(run);
}
