// The head of a result: its format, bytes and PSNR, the download, and the command that makes it again.

import type { Report } from '../../core/report.ts';
import { imageBytes } from '../../core/texture.ts';
import type { Result } from '../../engine/types.ts';
import { curlLine } from './curl.ts';
import { byId, element, show } from './elements.ts';
import type { FilledJob } from './job-form.ts';
import { bytesText, counted, psnrText, sizeText } from './numbers.ts';
import { BASE_URL } from './service.ts';
import { formatOf } from './texture.ts';

type Tile = [name: string, value: string, detail: string];

/** Never the name of an input, which curl would overwrite. */
function outputName({ images, parts }: FilledJob, report: Report): string {
  const extension = report.levels.length > 0 ? (report.options.container as string) : 'json';
  const stem = images[0]?.name.replace(/(?<=.)\.[^.]*$/, '') ?? report.op;
  const plain = `${stem}.${extension}`;
  const taken = [...images, ...Object.values(parts)].some(
    ({ name }) => name.toLowerCase() === plain.toLowerCase(),
  );
  return taken ? `${stem}.${report.op}.${extension}` : plain;
}

function formatTile(report: Report): Tile {
  const [first] = report.levels;
  const layers = first.layers > 1 ? [counted(first.layers, 'layer')] : [];
  return [
    'Format',
    report.format!,
    [sizeText(first), ...layers, counted(report.levels.length, 'level')].join(' · '),
  ];
}

function gpuBytes(report: Report): number {
  const format = formatOf(report).name;
  return report.levels.reduce(
    (sum, { width, height, depth, layers }) =>
      sum + (depth ?? layers) * imageBytes({ format, width, height }),
    0,
  );
}

function fileTile({ report, byteLength }: Result): Tile {
  // A loader chooses what UASTC and ETC1S become.
  const isFinal = report.levels.length > 0 && formatOf(report).vkName !== '';
  const memory = isFinal ? [`${bytesText(gpuBytes(report))} on the GPU`] : [];
  const exact = byteLength >= 1000 ? [counted(byteLength, 'byte')] : [];
  return ['File', bytesText(byteLength), [...exact, ...memory].join(' · ')];
}

function lossTiles({ figures, options }: Report): Tile[] {
  const { psnr, psnrChannels, meanAngleError, maxAngleError } = figures as Record<string, number>;
  if (psnr === undefined) return [];
  const settings = ['quality', 'effort']
    .filter((name) => name in options)
    .map((name) => `${name} ${String(options[name])}`);
  const tiles: Tile[] = [
    ['PSNR', psnrText(psnr), [String(psnrChannels).toUpperCase(), ...settings].join(' · ')],
  ];
  if (meanAngleError !== undefined)
    tiles.push(['Mean angle error', `${meanAngleError}°`, `at most ${maxAngleError}°`]);
  return tiles;
}

function showCommand({ op, options, images, parts }: FilledJob, output: string, withKey: boolean): void {
  const url = new URL(`v1/${op}`, BASE_URL);
  url.search = new URLSearchParams(options).toString();
  const files = [...images.map((image) => ['image', image] as const), ...Object.entries(parts)];
  show('curl', curlLine({ url, files: files.map(([part, { name }]) => [part, name]), output, withKey }));
  byId('command').hidden = false;
}

export function showSummary(job: FilledJob, result: Result, withKey: boolean): void {
  const { report } = result;
  const tiles = [
    ...(report.levels.length > 0 ? [formatTile(report)] : []),
    fileTile(result),
    ...lossTiles(report),
  ];
  show(
    'figures',
    ...tiles.map(([name, value, detail]) =>
      element(
        'div',
        {},
        element('dt', {}, name),
        element('dd', {}, element('strong', {}, value), element('small', {}, detail)),
      ),
    ),
  );
  const output = outputName(job, report);
  const link = byId('download', HTMLAnchorElement);
  URL.revokeObjectURL(link.href);
  const file = new Blob([...result.chunks()] as BlobPart[], { type: result.contentType });
  Object.assign(link, { href: URL.createObjectURL(file), download: output, title: output });
  byId('summary').hidden = false;
  showCommand(job, output, withKey);
}
