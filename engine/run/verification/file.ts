// What the user receives must hold the texels that were judged.

import { setImmediate } from 'node:timers/promises';
import { discard } from '../../../codecs/discard.ts';
import { containerOf } from '../../../core/containers.ts';
import { TexkilnError } from '../../../core/errors.ts';
import { FORMATS } from '../../../core/formats.ts';
import type { Limits } from '../../../core/limits.ts';
import type { SourceInfo } from '../../../core/source.ts';
import { rowBytes, type Image } from '../../../core/texture.ts';
import { unwrittenImage } from '../../backends/images.ts';
import { writesEtc1s, writtenFormat, type Plan } from '../../planning/plan.ts';
import { copyInPieces } from '../../runtime/copies.ts';
import type { Computation } from '../compute.ts';
import { decodeBlocks, inspectFile, readFile } from '../inputs.ts';
import type { OracleQueue } from './oracle-queue.ts';
import {
  asRuns,
  cellImages,
  channelsOf,
  gridOf,
  holdsChannelsOf,
  levelBytes,
  rawLevels,
  unlabelled,
} from './stored-images.ts';

const PIECE_BYTES = 4 << 20;

/** The offset of the first byte that differs, or −1. */
async function firstDifference(a: Uint8Array, b: Uint8Array): Promise<number> {
  for (let start = 0; start < a.length; start += PIECE_BYTES) {
    const [ours, theirs] = [a, b].map((bytes) => bytes.subarray(start, start + PIECE_BYTES));
    if (Buffer.compare(ours, theirs) !== 0) return start + ours.findIndex((byte, at) => byte !== theirs[at]);
    if (start > 0) await setImmediate();
  }
  return -1;
}

/** A line for each image of `found[level][index]` that is not the judged one. */
async function differences(judged: Image[][], found: Image[][], noun: string): Promise<string[]> {
  const lines: string[] = [];
  for (const [level, images] of judged.entries()) {
    for (const [index, image] of images.entries()) {
      const at = found[level]?.[index] ? await firstDifference(image.data, found[level][index].data) : 0;
      if (at < 0) continue;
      const { bytes, blockWidth, blockHeight } = FORMATS[image.format];
      const x = Math.floor((at % rowBytes(image)) / bytes) * blockWidth;
      const y = Math.floor(at / rowBytes(image)) * blockHeight;
      lines.push(`level ${level}, ${noun} ${index} is not what was judged, first at (${x}, ${y})`);
    }
  }
  return lines;
}

/** An atlas is zero where it has no tile. `atlas` is the only image of a plan that may not be one. */
export async function filledCells(plan: Plan, atlas: Image): Promise<string[]> {
  const grid = gridOf(plan);
  const spare = grid ? (await cellImages(atlas, grid)).slice(grid.count) : [];
  return spare.flatMap(({ data }, index) =>
    data.some(Boolean) ? [`cell ${grid!.count + index} has no tile, and is not zero`] : [],
  );
}

/** The layers that were put together from the runs must come apart into them again. */
export async function misplaced(plan: Plan, { images, assembled }: Computation): Promise<string[]> {
  if (!assembled) return [];
  const moved = await differences(images, await asRuns(plan, assembled), gridOf(plan) ? 'tile' : 'run');
  return [...moved, ...(await filledCells(plan, assembled[0][0]))];
}

function wrongFields(plan: Plan, info: SourceInfo): string[] {
  const { container } = plan.options;
  const header = { ...plan.header!, format: writtenFormat(plan)! };
  const read = { ...info, format: info.blocks ?? info.format };
  const fields: (keyof typeof header)[] = ['width', 'height', 'depth', 'levelCount', 'layers', 'cube'];
  if (container === 'ktx2') fields.push('bottomUp', 'primaries');
  const holdsFormat =
    containerOf(plan.options).levels === 'one'
      ? holdsChannelsOf(read.format, header.format)
      : read.format === header.format ||
        (writesEtc1s(plan) && read.format === header.format.replace('rgba', 'rgb')) ||
        (container === 'dds' && unlabelled(read.format) === unlabelled(header.format));
  if (!holdsFormat) fields.push('format');
  if (container === 'ktx2' && info.hasAlpha) fields.push('premultiplied');
  return fields
    .filter((field) => read[field] !== header[field])
    .map(
      (field) =>
        `its header gives ${field} as ${JSON.stringify(read[field])}, not ${JSON.stringify(header[field])}`,
    );
}

async function misread(
  plan: Plan,
  stored: Image[][],
  bytes: Uint8Array,
  limits: Limits,
  { threads, signal }: OracleQueue,
): Promise<string[]> {
  // Copied blocks were judged as the texels that they decode to.
  const compared = async (images: Image[][]): Promise<string[]> =>
    differences(stored, plan.copy ? await decodeBlocks(images, threads, signal) : images, 'layer');
  if (plan.options.container === 'raw') {
    const length = levelBytes(plan).reduce((sum, level) => sum + level);
    return bytes.length === length
      ? compared(rawLevels(plan, bytes))
      : [`it has ${bytes.length} bytes, not ${length}`];
  }
  // The limits on bytes are for inputs.
  const file = await inspectFile(bytes, {
    limits: { ...limits, maxDecodedBytes: Infinity },
    profile: 'replace',
  });
  const wrong = wrongFields(plan, file.info);
  if (wrong.length > 0) return wrong;
  const images = await readFile(file, threads, signal);
  if (containerOf(plan.options).levels === 'one')
    images[0][0] = await channelsOf(images[0][0], plan.header!.format);
  return compared(images);
}

/** Reads a texture's file with our own reader, and gives each way in which it is not `stored[level][layer]`. */
export async function readBack(
  plan: Plan,
  stored: Image[][],
  pieces: Uint8Array[],
  limits: Limits,
  queue: OracleQueue,
): Promise<string[]> {
  const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
  const { data: bytes } = unwrittenImage({ format: 'r8uint', width: length, height: 1 });
  let at = 0;
  for (const piece of pieces) await copyInPieces(piece, bytes.subarray(at, (at += piece.length)));
  try {
    return await misread(plan, stored, bytes, limits, queue);
  } catch (error) {
    if (error instanceof TexkilnError && error.code !== 'internal')
      return [`it cannot be read: ${error.message}`];
    throw error;
  } finally {
    discard(bytes.buffer as ArrayBuffer);
  }
}
