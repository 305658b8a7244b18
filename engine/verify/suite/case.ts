// What a case of the suite is, and the means to list many.

import type { FormatName } from '../../../core/formats.ts';
import type { Engine } from '../../types.ts';
import { patternBytes, type Extent, type Pattern } from './patterns.ts';

export type Options = Record<string, unknown>;

/** An engine, or a client of a service. */
export type Subject = Pick<Engine, 'run' | 'verify' | 'capabilities'>;

export interface Trial {
  job: Options;
  /** The first input, of an operation that takes one. */
  bytes?: Uint8Array;
  /** Inputs after that one. */
  others?: Uint8Array[];
  parts?: Record<string, Uint8Array>;
}

export interface Case {
  /** Words joined by slashes. The first is the operation, or the kernels' family. */
  name: string;
  /** Also in the quick tier. */
  quick: boolean;
  /** Of its input, roughly. */
  texels: number;
  make(subject: Subject): Trial | Promise<Trial>;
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

/** A case whose input is a pattern. The shape and the pattern end its name. */
export function patternCase(
  name: string,
  job: Options,
  format: FormatName,
  shape: string,
  pattern: Pattern,
  quick: boolean,
): Case {
  return rawCase(`${name}/${shape}/${pattern}`, job, format, shape, quick, (extent) =>
    patternBytes(format, extent, pattern, job.op === 'hiz' ? 'depth' : 'any'),
  );
}

/** The same case, with more files. */
export function withFiles(
  entry: Case,
  filesOf: (subject: Subject) => Promise<Pick<Trial, 'others' | 'parts'>>,
): Case {
  return {
    ...entry,
    make: async (subject) => ({ ...(await entry.make(subject)), ...(await filesOf(subject)) }),
  };
}

/** The names of a table's rows. */
export function namesOf<Table extends object>(table: Table): (keyof Table & string)[] {
  return Object.keys(table) as (keyof Table & string)[];
}
