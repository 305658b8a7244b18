import { basename, dirname, join } from 'node:path';
import { FileError } from '../assets/file-error.ts';
import { GLTF_OPTIONS } from '../assets/gltf/options.ts';
import type { ImageReport } from '../assets/gltf/compress-textures.ts';
import { refuse, TexkilnError } from '../core/errors.ts';
import { parseOptions } from '../core/job.ts';
import { reportFailure } from './failures.ts';
import { inFlagTerms } from './flags.ts';
import { addFlags } from './job-flags.ts';
import { about, print, printJson, printWarning } from './messages.ts';
import { withEngine } from './one-shot-engine.ts';
import { identity, writeOutput } from './output-files.ts';
import type { StrictCommand } from './strict-command.ts';

type Arguments = { output: string; json?: boolean } & Record<string, unknown>;

const GLTF = {
  summary: "Compress a glTF model's textures to UASTC, each as its material and sampler require",
  options: GLTF_OPTIONS,
};

function checkOutput(input: string, output: string): void {
  if (!/\.(glb|gltf)$/i.test(output)) refuse(`-o cannot be ${output}: name a .glb or .gltf file`);
  if (identity(input) === identity(output))
    refuse(`${output} is the input, and compression is lossy; choose another output`);
}

function summarize({ image, slots, levels: [{ width, height }], figures, byteLength }: ImageReport): string {
  const quality = typeof figures.psnr === 'number' ? `PSNR ${figures.psnr} dB` : 'lossless';
  return `image ${image} (${slots.join(', ')}): ${width}×${height}, ${byteLength} bytes, ${quality}`;
}

async function convert(input: string, { output, json, ...given }: Arguments): Promise<void> {
  const options = parseOptions('gltf', GLTF_OPTIONS, given);
  checkOutput(input, output);
  // Imported here, so that other commands do not wait for the glTF library.
  const { readModel } = await import('../assets/gltf/model.ts');
  const { compressTextures, labelOf } = await import('../assets/gltf/compress-textures.ts');
  const { checkMovable, modelFiles } = await import('../assets/gltf/files.ts');
  const original = await readModel(input).catch((error: unknown) => {
    throw error instanceof TexkilnError ? error : new FileError(`read ${input}`, error);
  });
  checkMovable(original);
  const { model, images, kept, warnings } = await withEngine(({ engine }) =>
    compressTextures(engine, original, options),
  );
  for (const warning of warnings) printWarning(warning, (message) => about(input, message));

  const written: string[] = [];
  for (const { name, chunks } of modelFiles(model, basename(output))) {
    written.push(join(dirname(output), name));
    await writeOutput(written[written.length - 1], chunks);
  }
  if (json) return printJson({ input, output, files: written, images, kept, warnings });
  for (const image of images) print(summarize(image));
  for (const { image, texture, reason } of kept) {
    const owner = texture === undefined ? '' : ` with texture ${texture}`;
    print(`${labelOf(original, image)}: kept${owner}, because ${reason}`);
  }
  const compressed = `${images.length} ${images.length === 1 ? 'image' : 'images'} compressed`;
  print(`${output}: ${compressed}${kept.length > 0 ? `, ${kept.length} kept` : ''}`);
}

export function addGltfCommand(program: StrictCommand): void {
  const command = program
    .command('gltf')
    .description(GLTF.summary)
    .argument('<model>', 'A .glb or .gltf file.')
    .requiredOption('-o, --output <file>', 'A .glb, or a .gltf whose other files go beside it.')
    .option('--json', 'Print the whole report as JSON.')
    .action((input: string, given: Arguments) =>
      convert(input, given).catch((error: unknown) => {
        const failure = reportFailure(error, (message) => about(input, inFlagTerms(message, GLTF)));
        if (given.json) printJson({ input, output: given.output, error: failure });
      }),
    );
  addFlags(command, GLTF);
}
