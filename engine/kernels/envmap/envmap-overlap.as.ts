// The part of a quadrilateral inside a box, by Green's theorem on its outline clamped to the box.
// Each lane has a quadrilateral and a box of its own.

import { addTo, clamp, mulAdd } from '../shared/float-lanes.as';
import {
  add,
  choose,
  div,
  Floats,
  greater,
  isBelow,
  lesser,
  loadSplat,
  magnitude,
  mul,
  negated,
  splat,
  sub,
} from '../shared/float-vector.as';

/** A rectangle in each lane. */
@unmanaged
export class Boxes {
  left: Floats;
  top: Floats;
  right: Floats;
  bottom: Floats;
}

@unmanaged
class Corner {
  x: Floats;
  y: Floats;
}

/** An area and its centroid. On the way there, twice the area and six times its two moments. */
@unmanaged
export class Overlap {
  area: Floats;
  x: Floats;
  y: Floats;
}

/** Vectors that are loaded, because V8 would build constants anew at every use. */
const CONSTANTS = memory.data<f32>([1, 3, 1e-20]);
const CORNERS = memory.data(4 * offsetof<Corner>(), 16);
const SUMS = memory.data(offsetof<Overlap>(), 16);
const OVERLAP = changetype<Overlap>(SUMS);

/** Corners go round the quadrilateral, so the fifth is the first. */
export function cornerAt(index: u32): Corner {
  return changetype<Corner>(CORNERS + (index & 3) * offsetof<Corner>());
}

function nonZero(run: Floats): Floats {
  const least = loadSplat(CONSTANTS + 8);
  return choose(run, least, isBelow(magnitude(run), least));
}

/** Clamped to the box from 0 to `width` and `height`, an edge runs along a side, across, and along a side again. */
function addEdge(x: Floats, y: Floats, endX: Floats, endY: Floats, width: Floats, height: Floats): void {
  const zero = splat(0);
  const one = loadSplat(CONSTANTS);
  const three = loadSplat(CONSTANTS + 4);
  const dx = sub(endX, x);
  const dy = sub(endY, y);
  const atTop = div(negated(y), nonZero(dy));
  const atBottom = div(sub(height, y), nonZero(dy));
  const first = clamp(lesser(atTop, atBottom), zero, one);
  const last = clamp(greater(atTop, atBottom), zero, one);
  const atLeft = div(negated(x), nonZero(dx));
  const atRight = div(sub(width, x), nonZero(dx));
  const enter = clamp(lesser(atLeft, atRight), first, last);
  const leave = clamp(greater(atLeft, atRight), first, last);

  const x1 = clamp(mulAdd(enter, dx, x), zero, width);
  const x2 = clamp(mulAdd(leave, dx, x), zero, width);
  const y0 = clamp(y, zero, height);
  const y1 = clamp(mulAdd(enter, dy, y), zero, height);
  const y2 = clamp(mulAdd(leave, dy, y), zero, height);
  const y3 = clamp(endY, zero, height);

  // ∫ x dy, ∫ x² dy and ∫ xy dy.
  const rise = sub(y2, y1);
  const before = mul(x1, sub(y1, y0));
  const after = mul(x2, sub(y3, y2));
  const across = mul(rise, add(x1, x2));
  const upright = add(before, after);
  addTo(SUMS + offsetof<Overlap>('area'), add(add(upright, upright), across));
  const slantX = mulAdd(across, x1, mul(rise, mul(x2, x2)));
  addTo(SUMS + offsetof<Overlap>('x'), mulAdd(mulAdd(before, x1, mul(after, x2)), three, slantX));
  const slantY = mulAdd(across, add(y1, y2), mul(rise, mulAdd(x1, y1, mul(x2, y2))));
  const uprightY = mulAdd(before, add(y0, y1), mul(after, add(y2, y3)));
  addTo(SUMS + offsetof<Overlap>('y'), mulAdd(uprightY, three, slantY));
}

/** Of the quadrilaterals whose corners `cornerAt` was given. */
export function overlapWith(box: Boxes): Overlap {
  const a = cornerAt(0);
  const b = cornerAt(1);
  const c = cornerAt(2);
  const d = cornerAt(3);
  // Working inside both bounding boxes makes rounding errors scale with the smaller one.
  const left = greater(box.left, lesser(lesser(a.x, b.x), lesser(c.x, d.x)));
  const top = greater(box.top, lesser(lesser(a.y, b.y), lesser(c.y, d.y)));
  const width = sub(lesser(box.right, greater(greater(a.x, b.x), greater(c.x, d.x))), left);
  const height = sub(lesser(box.bottom, greater(greater(a.y, b.y), greater(c.y, d.y))), top);

  const zero = splat(0);
  OVERLAP.area = zero;
  OVERLAP.x = zero;
  OVERLAP.y = zero;
  for (let edge: u32 = 0; edge < 4; edge++) {
    const start = cornerAt(edge);
    const end = cornerAt(edge + 1);
    addEdge(sub(start.x, left), sub(start.y, top), sub(end.x, left), sub(end.y, top), width, height);
  }
  const sixfold = mul(OVERLAP.area, splat(3));
  OVERLAP.x = add(left, clamp(div(OVERLAP.x, sixfold), zero, width));
  OVERLAP.y = add(top, clamp(div(OVERLAP.y, sixfold), zero, height));
  const area = mul(magnitude(OVERLAP.area), splat(0.5));
  // An outline that misses the box still leaves its rounding errors.
  const real = choose(zero, area, isBelow(mul(mul(width, height), splat(5e-7)), area));
  OVERLAP.area = choose(zero, real, isBelow(zero, lesser(width, height)));
  return OVERLAP;
}
