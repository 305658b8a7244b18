// An image of float32 takes four times the memory of its 8-bit source, and filling new memory costs more than
// converting does. So the conversions around `convolve` and `tiles` run in their bands, where nobody wants those images.

import type { Step } from '../../../core/steps/step.ts';
import { countsNothing } from '../../kernels/convert/convert.ts';
import { passCost, rowCount, type Band, type Pass, type Rows } from '../../kernels/shared/pass.ts';

/** A pass that decides the bands, with the conversions of its input and of its result. */
export interface Joined {
  before?: Pass;
  main: Pass;
  after?: Pass;
}

export function passesOf({ before, main, after }: Joined): Pass[] {
  return [before, main, after].filter((pass) => pass !== undefined);
}

export function joinedCost(joined: Joined): number {
  return passesOf(joined).reduce((sum, pass) => sum + passCost(pass), 0);
}

/** A band for each pass. The first reads its rows of the inputs, and each of the others the result before it. */
export function joinedBands({ before, main, after }: Joined, rows: Rows): Band[] {
  const band = main.band(rows);
  const { sourceRows } = band;
  const first = before ? [{ ...before.band({ first: 0, count: rowCount(sourceRows) }), sourceRows }] : [];
  return [...first, band, ...(after ? [after.band(rows)] : [])];
}

export function joinPasses(passes: Pass[], wanted: Step[]): Joined[] {
  const onlyReader = (step: Step): Pass | undefined => {
    const readers = passes.filter(({ inputs }) => inputs.includes(step));
    return readers.length === 1 && !wanted.includes(step) ? readers[0] : undefined;
  };
  const taken = new Set<Pass | undefined>();
  const all = passes.map((main): Joined => {
    const [step] = main.outputs;
    const [input] = main.inputs;
    if (step.kind !== 'convolve' && step.kind !== 'tiles') return { main };
    // Bands overlap, so they would count some texels of the input twice.
    const joinsInput = input.kind === 'convert' && countsNothing(input) && onlyReader(input);
    const before = joinsInput ? passes.find(({ outputs }) => outputs[0] === input) : undefined;
    const reader = step.kind === 'convolve' ? onlyReader(step) : undefined;
    const after = reader?.outputs[0].kind === 'convert' ? reader : undefined;
    taken.add(before).add(after);
    return { before, main, after };
  });
  return all.filter(({ main }) => !taken.has(main));
}
