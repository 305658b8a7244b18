// The part of a quadrilateral inside a box, by Green's theorem on its outline clamped to the box.
// Each lane has a quadrilateral and a box of its own.

import { addTo, clamp, mulAdd, saturate } from '../shared/float-lanes.as';
import {
  add,
  choose,
  div,
  Floats,
  greater,
  isBelow,
  lesser,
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

const CORNERS = memory.data(4 * offsetof<Corner>(), 16);
const SUMS = memory.data(offsetof<Overlap>(), 16);
const OVERLAP = changetype<Overlap>(SUMS);

/** Corners go round the quadrilateral, so the fifth is the first. */
export function cornerAt(index: u32): Corner {
  return changetype<Corner>(CORNERS + (index & 3) * offsetof<Corner>());
}

/** Adds ∫ x dy, ∫ x² dy and ∫ xy dy along a segment. */
function addSegment(x0: Floats, y0: Floats, x1: Floats, y1: Floats): void {
  const rise = sub(y1, y0);
  const sum = add(x0, x1);
  addTo(SUMS + offsetof<Overlap>('area'), mul(rise, sum));
  addTo(SUMS + offsetof<Overlap>('x'), mul(rise, sub(mul(sum, sum), mul(x0, x1))));
  addTo(SUMS + offsetof<Overlap>('y'), mul(rise, mulAdd(sum, add(y0, y1), mulAdd(x0, y0, mul(x1, y1)))));
}

function nonZero(run: Floats): Floats {
  return choose(run, splat(1e-20), isBelow(magnitude(run), splat(1e-20)));
}

/** An edge from (x, y) to (endX, endY), clamped to the box from 0 to `width` and `height`, is three segments. */
function addEdge(x: Floats, y: Floats, endX: Floats, endY: Floats, width: Floats, height: Floats): void {
  const zero = splat(0);
  const dx = sub(endX, x);
  const dy = sub(endY, y);
  const atTop = div(negated(y), nonZero(dy));
  const atBottom = div(sub(height, y), nonZero(dy));
  const first = saturate(lesser(atTop, atBottom));
  const last = saturate(greater(atTop, atBottom));
  const atLeft = div(negated(x), nonZero(dx));
  const atRight = div(sub(width, x), nonZero(dx));
  const enter = clamp(lesser(atLeft, atRight), first, last);
  const leave = clamp(greater(atLeft, atRight), first, last);

  const x1 = clamp(mulAdd(enter, dx, x), zero, width);
  const y1 = clamp(mulAdd(enter, dy, y), zero, height);
  inline.always(addSegment(clamp(mulAdd(first, dx, x), zero, width), clamp(y, zero, height), x1, y1));
  const x2 = clamp(mulAdd(leave, dx, x), zero, width);
  const y2 = clamp(mulAdd(leave, dy, y), zero, height);
  inline.always(addSegment(x1, y1, x2, y2));
  inline.always(addSegment(x2, y2, clamp(mulAdd(last, dx, x), zero, width), clamp(endY, zero, height)));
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
