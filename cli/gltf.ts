import { basename, dirname, join } from 'node:path';
import { FileError } from '../assets/file-error.ts';
import { labelOf } from '../assets/gltf/model.ts';
import { gltf, parseGltfOptions, type GltfOptions } from '../assets/gltf/options.ts';
import type { BeforeAndAfter, GltfReport, TextureBytes } from '../assets/gltf/report.ts';
import { counted } from '../core/counted.ts';
import { refuse, TexkilnError } from '../core/errors.ts';
import { FORMATS, type FormatName } from '../core/formats.ts';
import { reportFailure } from './failures.ts';
import { inFlagTerms } from './flags.ts';
import { addFlags } from './job-flags.ts';
import { about, print, printJson, printWarning } from './messages.ts';
import { withEngine } from './one-shot-engine.ts';
import { identity, writeOutput } from './output-files.ts';
import type { StrictCommand } from './strict-command.ts';
import { columns } from './terminal.ts';

type Arguments = { output: string; json?: boolean; server?: string } & Record<string, unknown>;

/** Enough to keep a server busy. Their images are in memory already. */
const IMAGES_ON_A_SERVER = 8;

function checkOutput(input: string, output: string): void {
  if (!/\.(glb|gltf)$/i.test(output)) refuse(`-o cannot be ${output}: name a .glb or .gltf file`);
  if (identity(input) === identity(output))
    refuse(`${output} is the input, and compression is lossy; choose another output`);
}

function count(bytes: number): string {
  return bytes.toLocaleString('en-US');
}

function byteCells({ before, after }: BeforeAndAfter<TextureBytes>): string[] {
  return [before.fileBytes, after.fileBytes, before.gpuBytes, after.gpuBytes].map(count);
}

function tableOf({ images, totals }: GltfReport): string[] {
  if (images.length === 0) return [];
  const rows = images.map((image) => {
    const [{ width, height }] = image.levels;
    const { psnr } = image.figures;
    return [
      String(image.image),
      `${width}×${height}`,
      FORMATS[image.format as FormatName].codec!.toUpperCase(),
      typeof psnr === 'number' ? `${psnr.toFixed(1)} dB` : 'lossless',
      ...byteCells(image),
    ];
  });
  const heads = ['image', 'size', 'format', 'PSNR', 'disk before', 'disk after', 'GPU before', 'GPU after'];
  const slots = ['slots', ...images.map((image) => image.slots.join(', ')), ''];
  return columns([heads, ...rows, ['total', '', '', '', ...byteCells(totals)]], 'padStart').map((line, row) =>
    `${line}  ${slots[row]}`.trimEnd(),
  );
}

function remedyForGrowth(images: GltfReport['images'], { fallback }: GltfOptions): string {
  if (fallback) return 'with --fallback it holds the original images too';
  const uastc = images.map(({ options }) => options).filter(({ encode }) => encode === 'uastc');
  if (uastc.length === 0) return 'a lower --quality or a lower --size makes it smaller';
  return uastc.every(({ preset }) => preset === 'web-small')
    ? '--encode etc1s, a lower --quality or a lower --size makes it smaller'
    : '--preset web-small makes it smaller';
}

/** Growth is no warning, since GPU memory may be all that the user is after. */
function downloadLines({ images, download: { before, after } }: GltfReport, options: GltfOptions): string[] {
  if (images.length === 0) return [];
  const change = `from ${count(before)} to ${count(after)} bytes`;
  if (after <= before) return [`the download shrank ${change}`];
  return [
    `the download grew ${change}, ${(after / before).toFixed(2)} times; ${remedyForGrowth(images, options)}`,
  ];
}

async function convert(input: string, { output, json, server, ...given }: Arguments): Promise<void> {
  const options = parseGltfOptions(given);
  checkOutput(input, output);
  // Imported here, so that other commands do not wait for them.
  const { readModel } = await import('../assets/gltf/read-model.ts');
  const { compressModel, prepareModel } = await import('../assets/gltf/compress-model.ts');
  const original = await readModel(input).catch((error: unknown) => {
    throw error instanceof TexkilnError ? error : new FileError(`read ${input}`, error);
  });
  const url = server?.trim();
  const remote = url ? (await import('./remote.ts')).remoteRunner(url, { patient: true }) : undefined;
  const { files, report } = await withEngine(async ({ engine }) => {
    const prepared = await prepareModel(engine, original, options);
    if (!remote) return compressModel(engine, prepared, basename(output));
    return compressModel({ ...engine, ...remote }, prepared, basename(output), {
      atOnce: IMAGES_ON_A_SERVER,
    });
  });
  const { images, kept, warnings } = report;
  for (const warning of warnings) printWarning(warning, (message) => about(input, message));

  const written: string[] = [];
  for (const { name, chunks } of files) {
    written.push(join(dirname(output), name));
    await writeOutput(written[written.length - 1], chunks);
  }
  if (json) return printJson({ input, output, files: written, ...report });
  print(...tableOf(report));
  for (const { image, texture, reason } of kept) {
    const owner = texture === undefined ? '' : ` with texture ${texture}`;
    print(`${labelOf(original, image)}: kept${owner}, because ${reason}`);
  }
  const compressed = `${counted(images.length, 'image')} compressed`;
  print(...downloadLines(report, options));
  print(`${output}: ${compressed}${kept.length > 0 ? `, ${kept.length} kept` : ''}`);
}

export function addGltfCommand(program: StrictCommand): void {
  const command = program
    .command('gltf')
    .description(gltf.summary)
    .argument('<model>', 'A .glb or .gltf file.')
    .requiredOption('-o, --output <file>', 'A .glb, or a .gltf whose other files go beside it.')
    .option('--json', 'Print the whole report as JSON.')
    .option(
      '--server <url>',
      'Make the textures on this texkiln service, with the key in TEXKILN_API_KEY. (default: here)',
    )
    .action((input: string, given: Arguments) =>
      convert(input, given).catch((error: unknown) => {
        const failure = reportFailure(error, (message) => about(input, inFlagTerms(message, gltf)));
        if (given.json) printJson({ input, output: given.output, error: failure });
      }),
    );
  addFlags(command, gltf);
}
