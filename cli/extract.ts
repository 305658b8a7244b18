import { join, parse } from 'node:path';
import type { BudgetedEngine } from '../assets/lazy-engine.ts';
import { refuse, withoutAdvice, type Warning } from '../core/errors.ts';
import { parseOptions } from '../core/job.ts';
import { extract, type ExtractOptions } from '../core/operations/extract.ts';
import { levelSize, type TextureHeader } from '../core/texture.ts';
import { mapConcurrently } from '../engine/runtime/index.ts';
import { reportFailure } from './failures.ts';
import { inFlagTerms } from './flags.ts';
import { checkStandardInput, examine, inputName, readInput, STANDARD_STREAM } from './input-files.ts';
import { addFlags } from './job-flags.ts';
import { about, print, printJson, printWarning } from './messages.ts';
import { withEngine } from './one-shot-engine.ts';
import { checkOutputs, writeOutput } from './output-files.ts';
import type { StrictCommand } from './strict-command.ts';

type Arguments = { outDir: string; json?: boolean } & Record<string, unknown>;

/** Each axis that the texture has: where an image lies along it, and how long it is. */
function axesOf(
  header: TextureHeader,
  level: number,
  index: number,
): [name: string, at: number, count: number][] {
  const { levelCount, layers, cube, array, depth } = header;
  const faces = cube ? 6 : 1;
  const axes: Record<string, false | [number, number]> = {
    level: levelCount > 1 && [level, levelCount],
    layer: array && [Math.floor(index / faces), layers / faces],
    face: cube && [index % faces, faces],
    slice: depth !== undefined && [index, depth],
  };
  return Object.entries(axes).flatMap(([name, axis]) => (axis ? [[name, ...axis]] : []));
}

async function extractFile(
  opened: BudgetedEngine,
  path: string,
  outDir: string,
  options: ExtractOptions,
): Promise<{ files: { output: string }[]; warnings: Warning[] }> {
  const { planExtraction } = await import('../engine/internal.ts');
  const extraction = await planExtraction(opened, options, await readInput(path, opened.limits));
  const { source, container, images } = extraction;
  const stem = path === STANDARD_STREAM ? 'image' : parse(path).name;
  const files = images.map(({ level, index }) => {
    const axes = axesOf(source, level, index);
    // Numbers are padded, so that the files sort in their own order.
    const suffix = axes.map(
      ([name, at, count]) => `_${name}${String(at).padStart(String(count - 1).length, '0')}`,
    );
    const place = Object.fromEntries(axes.map(([name, at]) => [name, at]));
    return {
      output: join(outDir, `${stem}${suffix.join('')}.${container}`),
      level,
      ...place,
      ...levelSize(source, level),
    };
  });
  checkOutputs(
    files.map(({ output }) => output),
    [path],
  );

  const found = await mapConcurrently(images, opened.threads.size, async ({ level, index }, at) => {
    const [result, warnings] = await extraction.picture(level, index);
    await writeOutput(files[at].output, result.chunks());
    result.release();
    return warnings;
  });
  // Images that have the same fault differ only in its count, so the first speaks for them.
  const ofImages = found
    .flat()
    .filter(({ code }, at, all) => all.findIndex((other) => other.code === code) === at);
  return { files, warnings: [...extraction.warnings.map(withoutAdvice), ...ofImages] };
}

async function run(path: string, { outDir, json, ...given }: Arguments): Promise<void> {
  const reword = (message: string): string => about(inputName(path), inFlagTerms(message, extract));
  try {
    const options = parseOptions('extract', extract.options, given);
    checkStandardInput([path]);
    if (outDir === '') refuse('the output path is empty');
    if (examine(outDir)?.isDirectory() === false) refuse(`--out-dir names a folder, but ${outDir} is a file`);
    const { files, warnings } = await withEngine((opened) => extractFile(opened, path, outDir, options));
    for (const warning of warnings) printWarning(warning, reword);
    if (json) printJson({ input: path, files, warnings });
    else print(...files.map(({ output }) => output));
  } catch (error) {
    const failure = reportFailure(error, reword);
    if (json) printJson({ input: path, error: failure });
  }
}

export function addExtractCommand(program: StrictCommand): void {
  const command = program
    .command('extract')
    .description(extract.summary)
    .argument('<input>', 'A texture, or - for standard input.')
    .requiredOption('--out-dir <folder>', 'Where the images go.')
    .option('--json', 'Print each file, with its level, layer, face and slice, as JSON.')
    .action(run);
  addFlags(command, extract);
}
