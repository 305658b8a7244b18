// Transforms of a line of points, in place and by radix 4. `forward` decimates in frequency and `inverse` in time, so a
// spectrum stays in digit-reversed order. Neither transform scales. Each lane has a line of its own.
// Entry n + k of the table is e^(−2πik/n).

import {
  add,
  Floats,
  loadFloats,
  loadNextFloats,
  loadNextSplat,
  loadSplat,
  mul,
  storeFloats,
  storeNextFloats,
  sub,
  VECTOR_BYTES,
} from '../shared/float-vector.as';
import { TABLE } from '../shared/memory.as';

/** A point is a vector of real parts, and then one of imaginary parts. */
export const POINT_BYTES: u32 = 2 * VECTOR_BYTES;

export function real(point: usize): Floats {
  return loadFloats(point);
}

export function imaginary(point: usize): Floats {
  return loadNextFloats(point);
}

export function storePoint(point: usize, x: Floats, y: Floats): void {
  storeFloats(point, x);
  storeNextFloats(point, y);
}

/** Stores (x + iy) · (u + iv). */
export function storeProduct(point: usize, x: Floats, y: Floats, u: Floats, v: Floats): void {
  storePoint(point, sub(mul(x, u), mul(y, v)), add(mul(x, v), mul(y, u)));
}

function storeTurned(point: usize, x: Floats, y: Floats, twiddle: usize): void {
  storeProduct(point, x, y, loadSplat(twiddle), loadNextSplat(twiddle));
}

/** The real part of a point times a twiddle's conjugate. */
function realTurnedBack(point: usize, twiddle: usize): Floats {
  return add(mul(real(point), loadSplat(twiddle)), mul(imaginary(point), loadNextSplat(twiddle)));
}

function imaginaryTurnedBack(point: usize, twiddle: usize): Floats {
  return sub(mul(imaginary(point), loadSplat(twiddle)), mul(real(point), loadNextSplat(twiddle)));
}

/**
 * Its points lie `step` bytes apart. Its twiddles are entries k, 2k and 3k from `twiddles` on, and `turn` is 8k.
 * In the innermost level they are all 1, so it serves the inverse too, which only swaps the odd results.
 */
function butterfly(a: usize, step: u32, twiddles: usize, turn: u32, innermost: bool, forwards: bool): void {
  const b = a + step;
  const c = b + step;
  const d = c + step;
  const evenX = add(real(a), real(c));
  const restX = sub(real(a), real(c));
  const evenY = add(imaginary(a), imaginary(c));
  const restY = sub(imaginary(a), imaginary(c));
  const oddX = add(real(b), real(d));
  const turnedY = sub(real(d), real(b));
  const oddY = add(imaginary(b), imaginary(d));
  const turnedX = sub(imaginary(b), imaginary(d));
  storePoint(a, add(evenX, oddX), add(evenY, oddY));
  if (innermost) {
    storePoint(c, sub(evenX, oddX), sub(evenY, oddY));
    storePoint(forwards ? b : d, add(restX, turnedX), add(restY, turnedY));
    storePoint(forwards ? d : b, sub(restX, turnedX), sub(restY, turnedY));
  } else {
    storeTurned(c, sub(evenX, oddX), sub(evenY, oddY), twiddles + 2 * turn);
    storeTurned(b, add(restX, turnedX), add(restY, turnedY), twiddles + turn);
    storeTurned(d, sub(restX, turnedX), sub(restY, turnedY), twiddles + 3 * turn);
  }
}

function inverseButterfly(a: usize, step: u32, twiddles: usize, turn: u32): void {
  const b = a + step;
  const c = b + step;
  const d = c + step;
  const bX = realTurnedBack(b, twiddles + turn);
  const bY = imaginaryTurnedBack(b, twiddles + turn);
  const dX = realTurnedBack(d, twiddles + 3 * turn);
  const dY = imaginaryTurnedBack(d, twiddles + 3 * turn);
  const oddX = add(bX, dX);
  const oddY = add(bY, dY);
  const turnedX = sub(dY, bY);
  const turnedY = sub(bX, dX);
  const cX = realTurnedBack(c, twiddles + 2 * turn);
  const cY = imaginaryTurnedBack(c, twiddles + 2 * turn);
  const evenX = add(real(a), cX);
  const restX = sub(real(a), cX);
  const evenY = add(imaginary(a), cY);
  const restY = sub(imaginary(a), cY);
  storePoint(a, add(evenX, oddX), add(evenY, oddY));
  storePoint(c, sub(evenX, oddX), sub(evenY, oddY));
  storePoint(b, add(restX, turnedX), add(restY, turnedY));
  storePoint(d, sub(restX, turnedX), sub(restY, turnedY));
}

function innermostLevel(line: usize, length: u32, forwards: bool): void {
  const end = line + length * POINT_BYTES;
  let a = line;
  do inline.always(butterfly(a, POINT_BYTES, 0, 0, true, forwards));
  while ((a += 4 * POINT_BYTES) < end);
}

/** The outermost level of a length that is no power of four. */
function radix2(line: usize, length: u32, forwards: bool): void {
  const middle = line + (length / 2) * POINT_BYTES;
  for (let a = line, b = middle, twiddle = TABLE + 8 * length; a < middle; twiddle += 8) {
    const x = real(a);
    const y = imaginary(a);
    if (forwards) {
      storePoint(a, add(x, real(b)), add(y, imaginary(b)));
      storeTurned(b, sub(x, real(b)), sub(y, imaginary(b)), twiddle);
    } else {
      const u = realTurnedBack(b, twiddle);
      const v = imaginaryTurnedBack(b, twiddle);
      storePoint(a, add(x, u), add(y, v));
      storePoint(b, sub(x, u), sub(y, v));
    }
    a += POINT_BYTES;
    b += POINT_BYTES;
  }
}

/** Every butterfly of the line's parts of `n` points. V8 moves what is constant only out of a loop that tests last. */
function level(line: usize, length: u32, n: u32, forwards: bool): void {
  const step = (n / 4) * POINT_BYTES;
  const end = line + length * POINT_BYTES;
  const twiddles = TABLE + 8 * n;
  let k: u32 = 0;
  do {
    let a = line + k * POINT_BYTES;
    do {
      if (forwards) inline.always(butterfly(a, step, twiddles, 8 * k, false, true));
      else inline.always(inverseButterfly(a, step, twiddles, 8 * k));
    } while ((a += 4 * step) < end);
  } while (++k < n / 4);
}

function powerOfFourIn(length: u32): u32 {
  return 1 << (ctz(length) & ~1);
}

export function forward(line: usize, length: u32): void {
  if (powerOfFourIn(length) < length) inline.always(radix2(line, length, true));
  for (let n = powerOfFourIn(length); n > 4; n /= 4) inline.always(level(line, length, n, true));
  inline.always(innermostLevel(line, length, true));
}

export function inverse(line: usize, length: u32): void {
  inline.always(innermostLevel(line, length, false));
  for (let n: u32 = 16; n <= length; n *= 4) inline.always(level(line, length, n, false));
  if (powerOfFourIn(length) < length) inline.always(radix2(line, length, false));
}
