import { readFileSync } from 'node:fs';
import { builtFile } from '../../runtime/built-file.ts';

const PAGE = 65536;
/** As in asconfig.json. The largest FFT of the widest image takes about half of this. */
const MAX_PAGES = 32768;
export const MAX_BYTES = MAX_PAGES * PAGE;

/** The first page holds the kernels' own static data. */
export const FREE_START = PAGE;

/** The kernels of one pass on a band, with the addresses that `bind` in memory.as.ts takes. */
export interface KernelCall {
  /** Where its table waits, if that is not in place already. */
  table?: { at: number; bytes: number };
  stages: { kernel: string; params: number }[];
  dest: number;
  scratch: number;
  source: number;
}

export type Build = 'simd' | 'scalar';

const modules: Partial<Record<Build, WebAssembly.Module>> = {};

function compile(build: Build): WebAssembly.Module {
  const bytes = readFileSync(builtFile(`wasm/${build}.wasm`));
  return build === 'scalar' || WebAssembly.validate(bytes)
    ? new WebAssembly.Module(bytes)
    : compile('scalar');
}

/** The kernels with SIMD, or the scalar build of the same source on a host that has none. Threads share them. */
export function compiledKernels(build: Build = 'simd'): WebAssembly.Module {
  return (modules[build] ??= compile(build));
}

/** Memory that the host fills and empties, and one thread computes in. */
export function createMemory(): WebAssembly.Memory {
  return new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared: true });
}

export function memoryBytes(memory: WebAssembly.Memory, bytes: number): Uint8Array {
  const missing = Math.ceil((bytes - memory.buffer.byteLength) / PAGE);
  if (missing > 0) memory.grow(missing);
  return new Uint8Array(memory.buffer);
}

export function instantiate(
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
): (calls: KernelCall[]) => void {
  const instance = new WebAssembly.Instance(module, { env: { memory } });
  const exported = instance.exports as Record<string, (...addresses: number[]) => void>;
  return (calls) => {
    for (const { table, stages, dest, scratch, source } of calls) {
      if (table) exported.bindTable(table.at, table.bytes);
      for (const { kernel, params } of stages) {
        exported.bind(params, dest, scratch, source);
        exported[kernel]();
      }
    }
  };
}
