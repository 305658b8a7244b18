// A pass is one run of a kernel. `gpu` and `cpu` have kernels of the same names that read the same
// parameter words, so steps are lowered, fused and cut into bands once for both.

import type { Encoding, Format } from '../../../core/formats.ts';
import type { Step } from '../../../core/steps/step.ts';
import { rowBytes } from '../../../core/texture.ts';
import type * as wgsl from '../wgsl.generated.ts';

/** The name of a .wgsl file, in camel case. */
export type WgslPart = keyof typeof wgsl;

export interface Kernel {
  /** The function that the WASM module exports, where `cpu` has the kernel. */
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

/** One more dispatch on a band's buffers, in a submit of its own. */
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
  params: Uint32Array;
  /** By default, enough workgroups of 128 for one invocation a texel of the first output. They stride. */
  workgroups?: [x: number, y: number];
  /** Working memory of the WASM kernel, and of shaders that ask for it. */
  scratchBytes?: number;
  /** They follow the pass's own kernel, in order. Only `gpu` runs them. */
  laterStages?: Stage[];
}

export interface Pass {
  kernel: Kernel;
  inputs: Step[];
  outputs: Step[];
  /** Lookup tables, the same for every band. */
  table: Uint32Array;
  /** Source texels read for one texel of the first output. */
  cost: number;
  /** A band starts at a multiple of this many rows of the first output. */
  rowAlignment: number;
  band(rows: Rows): Band;
}

/** A destination starts with the counts: NaN, Inf and clamped counts, then the largest error as float32. */
export const COUNTS_BYTES = 16;

/** Regions start where a storage binding may, so that the next pass can read one in place. */
const REGION_ALIGNMENT = 256;

export const NO_TABLE = new Uint32Array(4);

export function alignUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

export function layOut(outputs: Step[], rows: Rows[]): Region[] {
  let end = COUNTS_BYTES;
  return outputs.map((output, index) => {
    const offset = alignUp(end, REGION_ALIGNMENT);
    end = offset + rows[index].count * rowBytes(output);
    return { ...rows[index], offset };
  });
}

export function destinationBytes({ outputs }: Pass, { regions }: Band): number {
  const last = outputs.length - 1;
  return alignUp(regions[last].offset + regions[last].count * rowBytes(outputs[last]), 16);
}

export function rowCount(runs: Rows[]): number {
  return runs.reduce((sum, { count }) => sum + count, 0);
}

const ENCODINGS: Encoding[] = [
  'unorm',
  'srgb',
  'snorm',
  'uint',
  'sint',
  'float',
  'ufloat',
  'shared-exponent',
];

/** The kernels' `Format` structure. A shared exponent is its fourth field. */
export function formatWords({ bits, offsets, encoding, bytes, channels }: Format): number[] {
  const [width, offset] = encoding === 'shared-exponent' ? [5, 27] : [0, 0];
  const padded = (values: readonly number[], filler: number): number[] =>
    [0, 1, 2, 3].map((c) => values[c] ?? filler);
  return [
    ...padded(bits, width),
    ...padded(offsets, offset),
    ENCODINGS.indexOf(encoding),
    bytes,
    channels,
    0,
  ];
}

export function floatBits(value: number): number {
  return new Uint32Array(Float32Array.of(value).buffer)[0];
}

/** A format as a WGSL constant, for a shader that is compiled for it alone. */
export function formatConstant(format: Format): string {
  const words = formatWords(format);
  return `const FORMAT = Format(vec4u(${words.slice(0, 4).join()}), vec4u(${words.slice(4, 8).join()}), ${words.slice(8, 11).join()});`;
}
