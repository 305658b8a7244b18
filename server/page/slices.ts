// Parts of a level: some of its layers, or a slice of a volume across any axis.

import type { Picture } from './texels.ts';

export type Axis = 'x' | 'y' | 'z';

export function layersOf(level: Picture, first: number, layers = 1): Picture {
  const { format, width, height, data } = level;
  const size = width * height * format.bytes;
  return { ...level, layers, data: new DataView(data.buffer, data.byteOffset + first * size, layers * size) };
}

export function sliceCount({ width, height, layers }: Picture, axis: Axis): number {
  return { x: width, y: height, z: layers }[axis];
}

/** Across X, z runs to the right. Across Y, z runs down. */
export function sliceOf(level: Picture, axis: Axis, at: number): Picture {
  if (axis === 'z') return layersOf(level, at);
  const { bytes } = level.format;
  const [width, height] = axis === 'x' ? [level.layers, level.height] : [level.width, level.layers];
  const volume = new Uint8Array(level.data.buffer, level.data.byteOffset);
  const slice = new Uint8Array(width * height * bytes);
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const [x, y, z] = axis === 'x' ? [at, row, column] : [column, at, row];
      const start = ((z * level.height + y) * level.width + x) * bytes;
      slice.set(volume.subarray(start, start + bytes), (row * width + column) * bytes);
    }
  }
  return { ...level, width, height, layers: 1, data: new DataView(slice.buffer) };
}
