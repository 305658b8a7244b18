import { setImmediate as nextTurn } from 'node:timers/promises';

/** Texels between turns of the event loop: a few milliseconds of work. */
const SLICE = 1 << 19;

/** Works through `count` items of `texelsEach` texels, and lets the event loop run between slices. */
export async function inSlices(
  count: number,
  work: (start: number, end: number) => void,
  texelsEach = 1,
): Promise<void> {
  const step = Math.ceil(SLICE / texelsEach);
  for (let start = 0; start < count; start += step) {
    if (start > 0) await nextTurn();
    work(start, Math.min(count, start + step));
  }
}
