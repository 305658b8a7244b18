import { statSync, writeFileSync } from 'node:fs';
import { relative } from 'node:path';
import type { Command } from 'commander';
import { FileError } from '../assets/file-error.ts';
import { MANIFEST_NAMES, manifestsIn } from '../assets/manifest/manifest.ts';
import { refuse } from '../core/errors.ts';
import { print } from './messages.ts';

async function run(folder: string, { outDir }: { outDir: string }): Promise<void> {
  const [name] = MANIFEST_NAMES;
  const [existing] = manifestsIn('.');
  if (existing)
    throw new FileError(`write ${name}`, new Error(`${existing} exists; edit it, or delete it first`));
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    refuse(`${folder} is not a folder; name the one that holds the images`);

  const { withSlashes } = await import('../assets/targets/globs.ts');
  const { starterManifest } = await import('../assets/manifest/starter.ts');
  const [source, output] = [folder, outDir].map((path) => withSlashes(relative('.', path)));
  const { text, counts } = starterManifest(process.cwd(), source, output);
  try {
    writeFileSync(name, text, { flag: 'wx' });
  } catch (cause) {
    throw new FileError(`write ${name}`, cause);
  }
  const found = Object.entries(counts).map(([role, count]) => `${count} ${role}`);
  print(`Wrote ${name}. Images found: ${found.join(', ') || 'none yet'}. Check it, then run texkiln build.`);
}

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .description("Write a manifest for build, guessing each image's role from its name")
    .argument('[folder]', 'Where the images are.', '.')
    .option('--out-dir <folder>', 'Where the manifest sends the results.', 'build/textures')
    .action(run);
}
