import type { Command } from 'commander';
import { dxgiName, SHORT_NAMES, TOOL_NAMES } from '../core/format-names.ts';
import { FORMAT_CHOICES, FORMATS, type FormatName } from '../core/formats.ts';
import { print } from './messages.ts';
import { columns } from './terminal.ts';

function row(name: string, format: FormatName, apiNames: string[]): string[] {
  const { bytes, blockWidth, blockHeight } = FORMATS[format];
  const toolNames = Object.keys(TOOL_NAMES).filter((alias) => TOOL_NAMES[alias] === name);
  return [
    name,
    String(Math.round((800 * bytes) / (blockWidth * blockHeight)) / 100),
    [...toolNames, ...apiNames].join(', '),
  ];
}

function listFormats(): void {
  const short = Object.entries(SHORT_NAMES).map(([name, format]) => row(name, format, []));
  const full = FORMAT_CHOICES.map((name) =>
    row(name, name, [...new Set([FORMATS[name].vkName, dxgiName(name)])]),
  );
  print(
    ...columns([['format', 'bits a texel', 'other names'], ...short, ...full], 'padEnd'),
    '',
    'bc1, bc3, bc7, etc2-rgb, etc2-rgba and astc-4x4 to astc-12x12 are sRGB for role=color, and linear for any other role.',
    'Names may be in any case, and have VK_FORMAT_ or DXGI_FORMAT_ in front. For UASTC or ETC1S, give --encode.',
  );
}

export function addFormatsCommand(program: Command): void {
  program.command('formats').description('List the names that --format takes').action(listFormats);
}
