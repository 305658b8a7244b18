// What a case of the suite is, and the means to list many.

import type { FormatName } from '../../../core/formats.ts';
import type { Extent } from './patterns.ts';

export type Options = Record<string, unknown>;

export interface Case {
  /** Words joined by slashes. The first is the operation, or `blocks`. */
  name: string;
  /** Also in the quick tier. */
  quick: boolean;
  /** Of its input, roughly. */
  texels: number;
  make(): { job: Options; bytes: Uint8Array };
}

/** Every way to take one item from each list. */
export function product<Lists extends unknown[]>(
  ...lists: { [At in keyof Lists]: readonly Lists[At][] }
): Lists[] {
  return lists.reduce<unknown[][]>(
    (rows, list) => rows.flatMap((row) => list.map((item) => [...row, item])),
    [[]],
  ) as Lists[];
}

export function extentOf(shape: string): Extent {
  const [width, height, layers = 1] = shape.split('x').map(Number);
  return { width, height, layers };
}

/** A case whose input is raw texels. */
export function rawCase(
  name: string,
  job: Options,
  format: FormatName,
  shape: string,
  quick: boolean,
  bytesOf: (extent: Extent) => Uint8Array,
): Case {
  const extent = extentOf(shape);
  const { width, height, layers } = extent;
  return {
    name,
    quick,
    texels: width * height * layers,
    make: () => ({
      job: { rawFormat: format, rawWidth: width, rawHeight: height, rawLayers: layers, ...job },
      bytes: bytesOf(extent),
    }),
  };
}
