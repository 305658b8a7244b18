import type { Command } from 'commander';
import type { SourceInfo } from '../core/source.ts';
import { fullChainLength } from '../core/texture.ts';
import { about, reportFailure } from './failures.ts';
import { checkStandardInput, inputName, readInput } from './input-files.ts';
import { withEngine } from './one-shot-engine.ts';

function describe(name: string, info: SourceInfo): string {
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
  return [name, ...lines].join('\n');
}

async function run(paths: string[], { json }: { json?: boolean }): Promise<void> {
  checkStandardInput(paths);
  const entries: object[] = [];
  await withEngine(async (engine, { limits }) => {
    for (const input of paths) {
      const name = inputName(input);
      try {
        const info = await engine.inspect(await readInput(input, limits));
        for (const { code, message } of info.warnings) {
          console.error(`texkiln: warning: ${about(name, message)} [${code}]`);
        }
        if (!json) console.log(describe(name, info));
        const { icc, ...header } = info;
        entries.push({ input, ...header, iccBytes: icc?.length });
      } catch (error) {
        entries.push({ input, error: reportFailure(error, (message) => about(name, message)) });
      }
    }
  });
  if (json) console.log(JSON.stringify(paths.length === 1 ? entries[0] : entries, null, 2));
}

export function addInfoCommand(program: Command): void {
  program
    .command('info')
    .description("Show what a file's header says, without decoding it")
    .argument('<inputs...>', 'Image files, or - for standard input.')
    .option('--json', 'Print JSON: an object, or an array for several inputs.')
    .action(run);
}
