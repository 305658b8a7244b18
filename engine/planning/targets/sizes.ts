// Loaders that take only whole blocks, or only whole chains.

import type { Format } from '../../../core/formats.ts';
import { OPERATIONS, traitsOf, type OperationName } from '../../../core/job.ts';
import { resolveSize } from '../../../core/sizes.ts';
import { fullChainLength, type Size, type TextureHeader } from '../../../core/texture.ts';
import { advice, cannotLoad } from './remedies.ts';
import type { TextureJob } from '../texture-job.ts';

/** Whether its `size` resizes an input. */
function takesSize(job: TextureJob): boolean {
  return 'size' in OPERATIONS[job.op as OperationName].options && !traitsOf(job).takesNoInput;
}

/** `size` is that of level 0, so it is no remedy for another level. */
export function sizeHint(job: TextureJob, size: string): string {
  return takesSize(job) && !job.onlyLevel ? `, as size=${size} does` : '';
}

export function isWholeBlocks({ width, height }: Size, { blockWidth, blockHeight }: Format): boolean {
  return width % blockWidth === 0 && height % blockHeight === 0;
}

/** The `size` that rounds level 0 up to whole square blocks, unless the job fixes its size. */
export function resizedToBlocks(job: TextureJob, header: Size, blocks: Format): string | undefined {
  const isFixed = job.onlyLevel !== undefined || job.baseLevel || /^(same|\d+x\d+)$/.test(`${job.size}`);
  if (!takesSize(job) || isFixed) return undefined;
  const { width, height } = resolveSize(`multiple:${blocks.blockWidth}`, header);
  return `${width}x${height}`;
}

export function checkWholeBlocks(job: TextureJob, size: Size, blocks: Format): void {
  if (isWholeBlocks(size, blocks)) return;
  const { blockWidth, blockHeight } = blocks;
  const whole = [
    Math.ceil(size.width / blockWidth) * blockWidth,
    Math.ceil(size.height / blockHeight) * blockHeight,
  ];
  const remedy =
    blockWidth === blockHeight
      ? `make both sides multiples of ${blockWidth}${sizeHint(job, `multiple:${blockWidth}`)}`
      : `make the width a multiple of ${blockWidth} and the height of ${blockHeight}${sizeHint(job, whole.join('x'))}`;
  cannotLoad(job, `compressed textures of ${size.width}×${size.height}`, remedy);
}

export function checkWholeChain(job: TextureJob, header: TextureHeader): void {
  const full = fullChainLength(header);
  if (header.levelCount === 1 || header.levelCount === full) return;
  cannotLoad(
    job,
    `a chain that stops after ${header.levelCount} levels`,
    advice(job, `levels=${full} or levels=1`),
  );
}
