import type { Command } from 'commander';
import { infoJson } from '../core/info-json.ts';
import { describeExtent, fullChainLength, type Extent } from '../core/texture.ts';
import type { SourceInfo } from '../engine/types.ts';
import { reportFailure } from './failures.ts';
import { checkStandardInput, inputName, readInput } from './input-files.ts';
import { about, print, printJson, printWarning } from './messages.ts';
import { withEngine } from './one-shot-engine.ts';
import { expandPatterns } from './patterns.ts';
import { columns } from './terminal.ts';

function bytes(count: number): string {
  return `${count.toLocaleString('en-US')} bytes`;
}

/** As `id option=value …`. The text comes from the file, so it may be anything. */
function recipeOf(text: string): string {
  try {
    const { id, options } = JSON.parse(text) as { id: unknown; options: object };
    const settings = Object.entries(options).map(
      ([name, value]) => `${name}=${typeof value === 'string' ? value : JSON.stringify(value)}`,
    );
    return JSON.stringify([id, ...settings].join(' '))
      .slice(1, -1)
      .replaceAll('\\"', '"');
  } catch {
    return 'unreadable';
  }
}

function levelLines({ levels }: SourceInfo): string[] {
  if (levels.length === 1) return [];
  const rows = levels.map((level, index) => [
    String(index),
    sizeOf(level),
    ...[level.fileBytes, level.gpuBytes].map((count) => count?.toLocaleString('en-US') ?? ''),
  ]);
  return columns([['level', 'size', 'on disk', 'on the GPU'], ...rows], 'padStart').map(
    (line) => `  ${line}`,
  );
}

function sizeOf(extent: Extent): string {
  return describeExtent(extent).replaceAll('x', '×');
}

function describe(name: string, info: SourceInfo): string[] {
  const alpha = info.premultiplied ? 'premultiplied' : 'straight';
  const rows = {
    type: info.fileType,
    size: sizeOf(info),
    format: [info.storedFormat, info.supercompression].filter(Boolean).join(', '),
    'read as': info.storedFormat !== info.format && info.format,
    levels: `${info.levelCount} of ${fullChainLength(info)}`,
    layers: (info.array || info.cube) && `${info.layers}${info.cube ? ' (cube faces)' : ''}`,
    alpha: info.hasAlpha ? alpha : 'none',
    transfer: info.taggedTransfer,
    primaries: info.primaries !== 'unspecified' && info.primaries,
    profile: info.icc && `ICC, ${info.icc.length} bytes`,
    orientation: info.orientation !== 1 && `EXIF ${info.orientation}`,
    rows: info.bottomUp && 'bottom first',
    'on disk': bytes(info.fileBytes),
    'on the GPU': bytes(info.gpuBytes),
    recipe: info.recipe && recipeOf(info.recipe),
  };
  const lines = Object.entries(rows).flatMap(([label, value]) =>
    value ? `  ${label.padEnd(12)}${value}` : [],
  );
  return [name, ...lines, ...levelLines(info)];
}

async function run(given: string[], { json }: { json?: boolean }): Promise<void> {
  const paths = await expandPatterns(given);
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
        entries.push({ input, ...infoJson(info) });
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
