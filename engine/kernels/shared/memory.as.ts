// Where the host has put a band in this instance's memory. Kernels allocate nothing.

export let params: usize = 0;
export let source: usize = 0;
export let dest: usize = 0;
/** As many bytes as the band asks for. */
export let scratch: usize = 0;
/** The pass's table comes first, at a fixed address, so that a look-up needs no addition. */
export const TABLE: usize = 65536;

export function bind(paramsAt: usize, destAt: usize, scratchAt: usize, sourceAt: usize): void {
  params = paramsAt;
  dest = destAt;
  scratch = scratchAt;
  source = sourceAt;
}

export function bindTable(at: usize, bytes: usize): void {
  memory.copy(TABLE, at, bytes);
}

export function word(start: usize, index: u32): u32 {
  return load<u32>(start + (index << 2));
}

export function lookUp(index: u32): u32 {
  return load<u32>(index << 2, TABLE);
}

// A bit for each thing that a texel can be found to hold, in the order of the counts that start `dest`.
export const NAN: u32 = 1;
export const INFINITE: u32 = 2;
export const CLAMPED: u32 = 4;

export function addCounts(found: u32): void {
  for (let kind: u32 = 0; found >> kind; kind++)
    store<u32>(dest + 4 * kind, word(dest, kind) + ((found >> kind) & 1));
}
