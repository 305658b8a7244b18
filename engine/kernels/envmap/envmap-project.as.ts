// A row of a cube or an octahedral map, from the input's cells that overlap its texels. A texel has too few cells to
// fill the lanes, so the cells of a row wait in a queue, and are cut to their texels a vector at a time.

import { mulAdd } from '../shared/float-lanes.as';
import {
  add,
  choose,
  div,
  Floats,
  isBelow,
  laneNumbers,
  LANES,
  lesser,
  magnitude,
  mul,
  negated,
  splat,
  squareRoot,
  sub,
} from '../shared/float-vector.as';
import { dest, params } from '../shared/memory.as';
import { SkyProjectParams } from '../structs.as.generated';
import { Boxes, cornerAt, overlapWith } from './envmap-overlap.as';
import {
  across,
  addLight,
  dot,
  DOWN,
  faceAxis,
  fromFace,
  OUT,
  Points,
  RIGHT,
  startMean,
  storeMean,
} from './envmap-sphere.as';

/** Rounding cannot hide an overlap from a search that is this much wider. */
export const SLACK: f32 = 1e-5;

/** The queue holds these, each followed by the `Points` of its four corners. */
@unmanaged
class Cells {
  /** The column of the texel that a cell is cut to. */
  column: Floats;
  /** An address, as bits. */
  color: Floats;
  /** The solid angle of the cell's part in that texel. */
  weight: Floats;
}

const CELLS_BYTES = <u32>(offsetof<Cells>() + 4 * offsetof<Points>());
const QUEUE_LENGTH: u32 = 32;
const QUEUE = memory.data((QUEUE_LENGTH / LANES) * CELLS_BYTES, 16);

const BOX = changetype<Boxes>(memory.data(offsetof<Boxes>(), 16));
const POINT = changetype<Points>(memory.data(offsetof<Points>(), 16));

let face: u32 = 0;
let top: f32 = 0;
let bottom: f32 = 0;
/** Where the row's texels go. */
let out: usize = 0;
/** The column whose mean is being made. */
let column: f32 = 0;
let queued: u32 = 0;

function options(): SkyProjectParams {
  return changetype<SkyProjectParams>(params);
}

/** The row's texels in these columns. */
function placeBoxes(columns: Floats, into: Boxes): void {
  const side = splat(<f32>options().side);
  const twice = sub(add(columns, columns), side);
  into.left = div(twice, side);
  into.right = div(add(twice, splat(2)), side);
  into.top = splat(top);
  into.bottom = splat(bottom);
}

function withSignOf(size: Floats, sign: Floats): Floats {
  return choose(size, negated(size), isBelow(sign, splat(0)));
}

/** The point of the cube or the octahedron. Solid angle is area over the cube of its distance. */
export function surfacePoint(s: Floats, t: Floats): Points {
  if (!options().octahedral) {
    fromFace(face, s, t, splat(1), POINT);
    return POINT;
  }
  POINT.z = sub(sub(splat(1), magnitude(s)), magnitude(t));
  const fold = lesser(POINT.z, splat(0));
  POINT.x = add(s, withSignOf(fold, s));
  POINT.y = add(t, withSignOf(fold, t));
  return POINT;
}

function cornerOf(cells: usize, index: u32): Points {
  return changetype<Points>(cells + offsetof<Cells>() + index * offsetof<Points>());
}

/** Gives `cornerAt` the cells as they lie on the face, and returns the least depth of their corners. */
function drawOnFace(cells: usize): Floats {
  let nearest = splat(1);
  for (let index: u32 = 0; index < 4; index++) {
    const corner = cornerOf(cells, index);
    const depth = dot(faceAxis(face, OUT), corner.x, corner.y, corner.z);
    cornerAt(index).x = div(dot(faceAxis(face, RIGHT), corner.x, corner.y, corner.z), depth);
    cornerAt(index).y = div(dot(faceAxis(face, DOWN), corner.x, corner.y, corner.z), depth);
    nearest = lesser(nearest, depth);
  }
  return nearest;
}

/** The same on an octahedral map, where no cell is out of sight. A cell lies in the octant of its middle. */
function drawOnOctahedron(cells: usize): Floats {
  const first = cornerOf(cells, 0);
  const opposite = cornerOf(cells, 2);
  const folded = isBelow(add(first.z, opposite.z), splat(0));
  for (let index: u32 = 0; index < 4; index++) {
    const corner = cornerOf(cells, index);
    const x = magnitude(corner.x);
    const y = magnitude(corner.y);
    const z = magnitude(corner.z);
    const fold = choose(splat(0), z, folded);
    const depth = add(add(x, y), z);
    cornerAt(index).x = withSignOf(div(add(x, fold), depth), add(first.x, opposite.x));
    cornerAt(index).y = withSignOf(div(add(y, fold), depth), add(first.y, opposite.y));
  }
  return splat(1);
}

function weigh(at: usize): void {
  const cells = changetype<Cells>(at);
  const depth = options().octahedral ? drawOnOctahedron(at) : drawOnFace(at);
  placeBoxes(cells.column, BOX);
  const piece = overlapWith(BOX);
  const point = surfacePoint(piece.x, piece.y);
  const squared = mulAdd(point.x, point.x, mulAdd(point.y, point.y, mul(point.z, point.z)));
  const weight = div(piece.area, mul(squared, squareRoot(squared)));
  // Cells are small, so one that comes near a face's horizon is far from the face.
  cells.weight = choose(weight, splat(0), isBelow(depth, splat(0.2)));
}

/** The address of a cell's own lane of the first field. */
function cellAt(index: u32): usize {
  return QUEUE + (index / LANES) * CELLS_BYTES + 4 * (index % LANES);
}

function endTexel(): void {
  inline.always(storeMean(out + 16 * <u32>column, true));
  inline.always(startMean());
}

function emptyQueue(): void {
  for (let index: u32 = 0; index < queued; index += LANES) weigh(cellAt(index));
  for (let index: u32 = 0; index < queued; index++) {
    const cell = cellAt(index);
    if (load<f32>(cell, offsetof<Cells>('column')) !== column) {
      endTexel();
      column++;
    }
    // An empty piece has no centroid, so its weight may be NaN.
    const weight = load<f32>(cell, offsetof<Cells>('weight'));
    if (weight > 0) inline.always(addLight(load<usize>(cell, offsetof<Cells>('color')), weight));
  }
  queued = 0;
}

/** Queues a cell for the texel in column `x`. The caller then sets its corners. */
export function queueCell(x: u32, color: usize): usize {
  if (queued === QUEUE_LENGTH) emptyQueue();
  const cell = cellAt(queued++);
  store<f32>(cell, <f32>x, offsetof<Cells>('column'));
  store<usize>(cell, color, offsetof<Cells>('color'));
  return cell;
}

export function setCorner(cell: usize, index: u32, x: f32, y: f32, z: f32): void {
  const corner = changetype<usize>(cornerOf(cell, index));
  store<f32>(corner, x, offsetof<Points>('x'));
  store<f32>(corner, y, offsetof<Points>('y'));
  store<f32>(corner, z, offsetof<Points>('z'));
}

const TEXELS = changetype<Boxes>(memory.data(offsetof<Boxes>(), 16));

/** `gather` queues the cells of `count` texels from column `x` on, in order. Their boxes are in its lanes. */
export function project(gather: (texels: Boxes, x: u32, count: u32, row: u32) => void): void {
  const side = options().side;
  startMean();
  for (let y: u32 = 0; y < options().rows; y++) {
    const row = options().firstRow + y;
    face = row / side;
    top = across(<f32>(row % side), side);
    bottom = across(<f32>((row % side) + 1), side);
    out = dest + options().offset + 16 * y * side;
    column = 0;
    for (let x: u32 = 0; x < side; x += LANES) {
      placeBoxes(add(splat(<f32>x), laneNumbers()), TEXELS);
      gather(TEXELS, x, min(LANES, side - x), row);
    }
    emptyQueue();
    endTexel();
  }
}
