// A band's rows, moved between whole images and the band's own buffers without leaving the device.

import { imageBytes, type Shape } from '../../../core/texture.ts';
import { alignUp, type Band, type Pass, type Rows } from '../../kernels/shared/pass.ts';
import type { GpuScope, Slice } from './scope.ts';

/** A storage binding starts at a multiple of this. */
const BINDING_ALIGNMENT = 256;
/** A copy starts at a multiple of this, and is a multiple of it long. */
const COPY_ALIGNMENT = 4;

export interface Copy {
  from: Slice;
  to: Omit<Slice, 'size'>;
}

function spanOf(shape: Shape, { first, count }: Rows): Omit<Slice, 'buffer'> {
  return { offset: imageBytes({ ...shape, height: first }), size: imageBytes({ ...shape, height: count }) };
}

function rowsIn({ buffer, offset }: Slice, shape: Shape, rows: Rows): Slice {
  const span = spanOf(shape, rows);
  return { buffer, offset: offset + span.offset, size: span.size };
}

/** Whether copies can move the band's rows. The end of the last run may be rounded up, since no rows follow it. */
export function isCopyable({ inputs, outputs }: Pass, { sourceRows, regions }: Band): boolean {
  const read = inputs.flatMap((input) =>
    sourceRows.flatMap((rows, index) => {
      const { offset, size } = spanOf(input, rows);
      return index < sourceRows.length - 1 ? [offset, size] : [offset];
    }),
  );
  const written = outputs.map((output, index) => spanOf(output, regions[index]).offset);
  return [...read, ...written].every((bytes) => bytes % COPY_ALIGNMENT === 0);
}

export function copyAll(scope: GpuScope, copies: Copy[]): void {
  scope.submit((encoder) => {
    for (const { from, to } of copies)
      encoder.copyBufferToBuffer(
        from.buffer,
        from.offset,
        to.buffer,
        to.offset,
        alignUp(from.size, COPY_ALIGNMENT),
      );
  });
}

/** The rows that a band reads of an image, packed together. They are bound where they lie if they can be. */
export function gatherRows(scope: GpuScope, image: Slice, shape: Shape, { sourceRows }: Band): Slice {
  const runs = sourceRows.map((rows) => rowsIn(image, shape, rows));
  const [first] = runs;
  if (runs.length === 1 && first.size > 0 && first.offset % BINDING_ALIGNMENT === 0)
    return { ...first, size: alignUp(first.size, 16) };
  let end = 0;
  const offsets = runs.map(({ size }) => (end += size) - size);
  const packed = scope.storage(Math.max(end, 1));
  copyAll(
    scope,
    runs.map((from, index) => ({ from, to: { buffer: packed.buffer, offset: offsets[index] } })),
  );
  return packed;
}

/** From a band's destination to its rows in each of the pass's whole `images`. */
export function regionCopies(
  { outputs }: Pass,
  { regions }: Band,
  destination: GPUBuffer,
  images: Slice[],
): Copy[] {
  return regions.map((region, index) => {
    const to = rowsIn(images[index], outputs[index], region);
    return { from: { buffer: destination, offset: region.offset, size: to.size }, to };
  });
}
