import type { Command } from 'commander';
import { fullChainLength } from '../core/texture.ts';
import type { SourceInfo } from '../engine/types.ts';
import { reportFailure } from './failures.ts';
import { checkStandardInput, inputName, readInput } from './input-files.ts';
import { about, print, printJson, printWarning } from './messages.ts';
import { withEngine } from './one-shot-engine.ts';

function describe(name: string, info: SourceInfo): string[] {
  const alpha = info.premultiplied ? 'premultiplied' : 'straight';
  const rows = {
    type: info.fileType,
    size: `${info.width}×${info.height}`,
    format: info.format,
    levels: `${info.levelCount} of ${fullChainLength(info)}`,
    layers: (info.array || info.cube) && `${info.layers}${info.cube ? ' (cube faces)' : ''}`,
    alpha: info.hasAlpha ? alpha : 'none',
    transfer: info.taggedTransfer,
    primaries: info.primaries !== 'unspecified' && info.primaries,
    profile: info.icc && `ICC, ${info.icc.length} bytes`,
    orientation: info.orientation !== 1 && `EXIF ${info.orientation}`,
    rows: info.bottomUp && 'bottom first',
  };
  const lines = Object.entries(rows).flatMap(([label, value]) =>
    value ? `  ${label.padEnd(12)}${value}` : [],
  );
  return [name, ...lines];
}

async function run(paths: string[], { json }: { json?: boolean }): Promise<void> {
  checkStandardInput(paths);
  const entries: object[] = [];
  await withEngine(async ({ engine, limits }) => {
    for (const input of paths) {
      const name = inputName(input);
      const reword = (message: string): string => about(name, message);
      try {
        const info = await engine.inspect(await readInput(input, limits));
        for (const warning of info.warnings) printWarning(warning, reword);
        if (!json) print(...describe(name, info));
        const { icc, ...header } = info;
        entries.push({ input, ...header, iccBytes: icc?.length });
      } catch (error) {
        entries.push({ input, error: reportFailure(error, reword) });
      }
    }
  });
  if (json) printJson(paths.length === 1 ? entries[0] : entries);
}

export function addInfoCommand(program: Command): void {
  program
    .command('info')
    .description("Show what a file's header says, without decoding it")
    .argument('<inputs...>', 'Image files, or - for standard input.')
    .option('--json', 'Print JSON: an object, or an array for several inputs.')
    .action(run);
}
