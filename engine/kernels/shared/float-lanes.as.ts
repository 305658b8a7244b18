// What follows from float-vector.as.ts, for both builds.

import { add, Floats, greater, lesser, loadFloats, mul, storeFloats } from './float-vector.as';

export function clamp(a: Floats, low: Floats, high: Floats): Floats {
  return lesser(greater(a, low), high);
}

/** a · b + c, rounded twice. */
export function mulAdd(a: Floats, b: Floats, c: Floats): Floats {
  return add(mul(a, b), c);
}

export function addTo(at: usize, term: Floats): void {
  storeFloats(at, add(loadFloats(at), term));
}
