// A pass is one run of a kernel. `gpu` and `cpu` have kernels that read the same parameters, so steps
// are lowered, fused and cut into bands once for both.

import { FORMATS, type Format, type FormatName } from '../../../core/formats.ts';
import type { Counts } from '../../../core/steps/counts.ts';
import type { Step } from '../../../core/steps/step.ts';
import { imageBytes } from '../../../core/texture.ts';
import { Format as FormatStruct } from '../structs.generated.ts';
import type * as wgsl from '../wgsl.generated.ts';
import { wgslValue } from './pack.ts';

/** The name of a .wgsl file, in camel case. */
export type WgslPart = keyof typeof wgsl;

export interface Kernel {
  /** On `cpu`, the function that the WASM module exports. */
  name: string;
  /** The files that are joined into its shader, whose entry point is `main`. */
  wgsl: WgslPart[];
  /** WGSL constants that specialize the shader. Each distinct text is compiled once. */
  prelude?: string;
  /** Its shader has the band's scratch storage, at `@group(1) @binding(0)`. */
  scratch?: boolean;
}

/** What the general kernels start from: texels of any format in buffers. */
export const GENERAL_PARTS: WgslPart[] = ['texel', 'floatBits', 'buffers'];

export interface Rows {
  first: number;
  count: number;
}

/** Rows of one output, and their byte offset in the kernel's destination. */
export interface Region extends Rows {
  offset: number;
}

/** One run of a kernel on a band's buffers. On a GPU, it is submitted on its own, in slices if it is long. */
export interface Stage {
  kernel: Kernel;
  params: Uint32Array;
  workgroups: [x: number, y: number];
}

export interface Band {
  /** The rows of each input that the kernel reads. It finds them packed together, in this order. */
  sourceRows: Rows[];
  /** One for each output. */
  regions: Region[];
  /** What `pack` makes of the kernel's struct. */
  params: Uint32Array;
  /** By default, enough workgroups of 128 for one invocation a texel of the first output. They stride. */
  workgroups?: [x: number, y: number];
  /** Working memory of the WASM kernel, and of shaders that ask for it. */
  scratchBytes?: number;
  /** Where it is not the band's share of the pass's cost. */
  cost?: number;
  /** They follow the pass's own kernel, in order. */
  laterStages?: Stage[];
}

/** Making a pass is cheap, so that a plan can be costed: what takes time is left to `table` and `band`. */
export interface Pass {
  kernel: Kernel;
  /** The other kernels that its later stages run. */
  laterKernels?: Kernel[];
  inputs: Step[];
  outputs: Step[];
  /**
   * The time that one texel of the first output takes. The unit is the time to read and unpack one RGBA texel, as
   * `statsRange` does in WASM. A figure is measured, to within a factor of about two there and five on a software GPU.
   */
  cost: number;
  /** Where results depend on the height of bands, they are cut by this cost instead. A change needs a new recipe id. */
  bandingCost?: number;
  /** How many times over its bands read the input, where that is far more than once. */
  rereads?: number;
  /** The most rows of the first output that one band may have. */
  maxRows?: number;
  /** A band starts at a multiple of this many rows of the first output. */
  rowAlignment: number;
  /** Of a twin whose bands cannot always fit a cache: the most memory that one takes. */
  bandBytes?: number;
  /** Of a twin that takes less time than copying its texels to a thread would: the event loop runs it. */
  inline?: boolean;
  /** Of a twin so quick that handing a band to a thread counts: how much it reads there, in place of a cache's worth. */
  handOverBytes?: number;
  /** What differs on `cpu`, where that is much quicker for its cost than the shader is, or needs other bands. */
  twin?: Partial<Pass>;
  /** Lookup tables. Every call gives the same array. */
  table: () => Uint32Array;
  band: (rows: Rows) => Band;
  /** By default they are the NaN, Inf and clamped counts, then the largest error as float32. */
  readCounts?: (bytes: Uint8Array) => Counts;
}

/** A pass that makes one step, in bands of any height. `offset` is that of a band's texels in its destination. */
interface StepPass extends Pick<
  Pass,
  'kernel' | 'laterKernels' | 'cost' | 'bandingCost' | 'rereads' | 'maxRows' | 'bandBytes' | 'twin'
> {
  table?: () => Uint32Array;
  band: (rows: Rows, offset: number) => Omit<Band, 'regions'>;
}

/** A destination starts with the counts, which start at zero. */
export const COUNTS_BYTES = 128;

/** Regions start where a storage binding may, so that the next pass can read one in place. */
const REGION_ALIGNMENT = 256;

const NO_TABLE = new Uint32Array(4);

export function noTable(): Uint32Array {
  return NO_TABLE;
}

/** Calls `make` when its value is first needed, and keeps that. */
export function once<Value extends object>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}

const KEPT_TABLES = 16;

/** A table takes milliseconds to make, and one job after another wants the same ones. */
export function remembered<Given extends unknown[], Table>(
  make: (...given: Given) => Table,
): (...given: Given) => Table {
  const kept = new Map<string, Table>();
  return (...given) => {
    const key = JSON.stringify(given);
    if (!kept.has(key)) {
      if (kept.size === KEPT_TABLES) kept.clear();
      kept.set(key, make(...given));
    }
    return kept.get(key)!;
  };
}

export function passCost({ outputs: [{ width, height }], cost }: Pass): number {
  return width * height * cost;
}

export function bandCost({ outputs: [{ width }], cost }: Pass, band: Band): number {
  return band.cost ?? width * band.regions[0].count * cost;
}

export function alignUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

export function layOut(outputs: Step[], rows: Rows[]): Region[] {
  let end = COUNTS_BYTES;
  return outputs.map((output, index) => {
    const offset = alignUp(end, REGION_ALIGNMENT);
    end = offset + imageBytes({ ...output, height: rows[index].count });
    return { ...rows[index], offset };
  });
}

export function stepPass(step: Step, { table = noTable, band, ...rest }: StepPass): Pass {
  return {
    ...rest,
    inputs: step.inputs,
    outputs: [step],
    rowAlignment: 1,
    table: once(table),
    band(rows) {
      const regions = layOut([step], [rows]);
      return { ...band(rows, regions[0].offset), regions };
    },
  };
}

export function destinationBytes({ outputs }: Pass, { regions }: Band): number {
  const last = outputs.length - 1;
  return alignUp(regions[last].offset + imageBytes({ ...outputs[last], height: regions[last].count }), 16);
}

export function rowCount(runs: Rows[]): number {
  return runs.reduce((sum, { count }) => sum + count, 0);
}

/** To a kernel, a shared exponent is a fourth field. */
export function formatFields(format: Format): FormatStruct {
  if (format.encoding !== 'shared-exponent') return format;
  return { ...format, bits: [...format.bits, 5], offsets: [...format.offsets, 27] };
}

const formatValue = remembered((name: FormatName) => wgslValue(FormatStruct, formatFields(FORMATS[name])));

/** A format as a WGSL constant, for a shader that is compiled for it alone. */
export function formatConstant(name: string, format: Format): string {
  return `const ${name} = ${formatValue(format.name)};`;
}

export function floatBits(value: number): number {
  return new Uint32Array(Float32Array.of(value).buffer)[0];
}

/** Tables one after the other, and the word at which each starts. A table that is given twice is stored once. */
export function joinTables(tables: (Uint32Array | Int32Array)[]): { words: Uint32Array; starts: number[] } {
  const starts = new Map<Uint32Array | Int32Array, number>();
  let length = 0;
  for (const table of new Set(tables)) {
    starts.set(table, length);
    length += table.length;
  }
  const words = new Uint32Array(Math.max(length, NO_TABLE.length));
  for (const [table, start] of starts) words.set(table, start);
  return { words, starts: tables.map((table) => starts.get(table)!) };
}
