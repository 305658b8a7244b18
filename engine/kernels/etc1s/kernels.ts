// The host's side of block.as.ts and choices.as.ts, which work on one block a call. They have no WGSL.

import { etc1ModifierTable } from '../encode/uastc/etc-hints.ts';

/** `TABLE` of memory.as.ts. The address of each table stands there, and then that of free memory. */
const ADDRESSES = 65536;
const PAGE = 65536;

/** In the order of tables.as.ts, which says what each holds. */
const TABLES = [
  'modifiers',
  'texels',
  'settings',
  'recent',
  'endpoints',
  'palettes',
  'nearEndpoints',
  'deltaBits',
  'selectors',
  'selectorBits',
  'means',
  'members',
  'rowErrors',
  'endpointTallies',
  'selectorTallies',
] as const;

type TableName = (typeof TABLES)[number];

export interface Etc1sKernels {
  /** Replaces all tables. Each is given as its words, or as a number of words that start as 0. */
  load(tables: Partial<Record<TableName, ArrayLike<number> | number>>): Record<TableName, Int32Array>;
  fitEtc1sBlock(): number;
  startEtc1sPass(): void;
  chooseEtc1sEntries(
    endpoint: number,
    selector: number,
    before: number,
    above: number,
    flags: number,
  ): number;
}

export function instantiateEtc1s(module: WebAssembly.Module, memory: WebAssembly.Memory): Etc1sKernels {
  const { exports } = new WebAssembly.Instance(module, { env: { memory } });
  const load: Etc1sKernels['load'] = (given) => {
    const tables = { modifiers: etc1ModifierTable(), texels: 49, ...given };
    let end = ADDRESSES + 4 * (TABLES.length + 1);
    const views = TABLES.map((name) => {
      const words = tables[name] ?? 0;
      const length = typeof words === 'number' ? words : words.length;
      const start = 16 * Math.ceil(end / 16);
      end = start + 4 * length;
      memory.grow(Math.max(Math.ceil((end - memory.buffer.byteLength) / PAGE), 0));
      const view = new Int32Array(memory.buffer, start, length);
      if (typeof words === 'number') view.fill(0);
      else view.set(words);
      return [name, view] as const;
    });
    new Uint32Array(memory.buffer, ADDRESSES).set([...views.map(([, view]) => view.byteOffset), end]);
    return Object.fromEntries(views) as Record<TableName, Int32Array>;
  };
  return { ...(exports as unknown as Etc1sKernels), load };
}
