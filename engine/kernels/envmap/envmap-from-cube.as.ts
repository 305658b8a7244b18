// The texels of a cube under the texels of a turned cube or of an octahedral map.

import { mulAdd } from '../shared/float-lanes.as';
import {
  add,
  choose,
  div,
  Floats,
  greater,
  inAnyLane,
  isBelow,
  lesser,
  splat,
  sub,
} from '../shared/float-vector.as';
import { params, source } from '../shared/memory.as';
import { SkyProjectParams } from '../structs.as.generated';
import { Boxes } from './envmap-overlap.as';
import { project, queueCell, setCorner, SLACK, surfacePoint } from './envmap-project.as';
import { across, Direction, dot, DOWN, faceAxis, OUT, Points, RIGHT } from './envmap-sphere.as';

const TURNED_AXES = memory.data(18 * offsetof<Direction>());
const OUTLINE = memory.data(9 * offsetof<Points>(), 16);
const BOUNDS = memory.data(6 * offsetof<Boxes>(), 16);

/** An axis of a face of the input, among the output's directions. */
function turnedAxis(face: u32, axis: u32): Direction {
  return changetype<Direction>(TURNED_AXES + (3 * face + axis) * offsetof<Direction>());
}

function outlinePoint(index: u32): Points {
  return changetype<Points>(OUTLINE + index * offsetof<Points>());
}

function boundsOn(face: u32): Boxes {
  return changetype<Boxes>(BOUNDS + face * offsetof<Boxes>());
}

function between(low: Floats, high: Floats, halves: u32): Floats {
  return mulAdd(sub(high, low), splat(0.5 * <f32>halves), low);
}

/** An octahedral map folds only at these nine points of a texel. */
function findOutline(texels: Boxes): void {
  for (let at: u32 = 0; at < 9; at++) {
    const s = between(texels.left, texels.right, at % 3);
    const point = surfacePoint(s, between(texels.top, texels.bottom, at / 3));
    outlinePoint(at).x = point.x;
    outlinePoint(at).y = point.y;
    outlinePoint(at).z = point.z;
  }
}

/** A rectangle of a face that holds the outline. Only a `large` texel reaches from the face's horizon to the face. */
function findBounds(face: u32, large: bool): void {
  let left = splat(1);
  let top = splat(1);
  let right = splat(-1);
  let bottom = splat(-1);
  let nearest = splat(1);
  for (let at: u32 = 0; at < 9; at++) {
    const point = outlinePoint(at);
    const depth = dot(turnedAxis(face, OUT), point.x, point.y, point.z);
    nearest = lesser(nearest, depth);
    if (!inAnyLane(isBelow(splat(0), nearest))) break;
    const s = div(dot(turnedAxis(face, RIGHT), point.x, point.y, point.z), depth);
    const t = div(dot(turnedAxis(face, DOWN), point.x, point.y, point.z), depth);
    left = lesser(left, s);
    right = greater(right, s);
    top = lesser(top, t);
    bottom = greater(bottom, t);
  }
  const atHorizon = isBelow(nearest, splat(0.01));
  const start = splat(large ? -1 : 1);
  const end = splat(large ? 1 : -1);
  const bounds = boundsOn(face);
  bounds.left = choose(greater(sub(left, splat(SLACK)), splat(-1)), start, atHorizon);
  bounds.top = choose(greater(sub(top, splat(SLACK)), splat(-1)), start, atHorizon);
  bounds.right = choose(lesser(add(right, splat(SLACK)), splat(1)), end, atHorizon);
  bounds.bottom = choose(lesser(add(bottom, splat(SLACK)), splat(1)), end, atHorizon);
}

/** Where a line down a face meets one across it. `axes` is the address of the face's turned axes. */
function setCrossing(cell: usize, index: u32, axes: usize, s: f32, t: f32): void {
  const x = s * load<f32>(axes) + t * load<f32>(axes, 12) + load<f32>(axes, 24);
  const y = s * load<f32>(axes, 4) + t * load<f32>(axes, 16) + load<f32>(axes, 28);
  const z = s * load<f32>(axes, 8) + t * load<f32>(axes, 20) + load<f32>(axes, 32);
  setCorner(cell, index, x, y, z);
}

function texelAt(position: f32, side: u32): u32 {
  return min<u32>(<i32>((position + 1) * <f32>side * 0.5), side - 1);
}

function queueCells(options: SkyProjectParams, column: u32, lane: u32, face: u32): void {
  const side = options.sourceSize.x;
  const bounds = changetype<usize>(boundsOn(face)) + 4 * lane;
  const left = load<f32>(bounds, offsetof<Boxes>('left'));
  const right = load<f32>(bounds, offsetof<Boxes>('right'));
  const top = load<f32>(bounds, offsetof<Boxes>('top'));
  const bottom = load<f32>(bounds, offsetof<Boxes>('bottom'));
  if (left >= right || top >= bottom) return;

  const axes = changetype<usize>(turnedAxis(face, RIGHT));
  const firstColumn = texelAt(left, side);
  const lastColumn = texelAt(right, side);
  const lastRow = texelAt(bottom, side);
  for (let y = texelAt(top, side); y <= lastRow; y++) {
    const colors = source + 16 * options.rowPlaces[face * side + y] * side;
    const upper = across(<f32>y, side);
    const lower = across(<f32>(y + 1), side);
    for (let x = firstColumn; x <= lastColumn; x++) {
      const cell = inline.always(queueCell(column, colors + 16 * x));
      const start = across(<f32>x, side);
      const end = across(<f32>(x + 1), side);
      inline.always(setCrossing(cell, 0, axes, start, upper));
      inline.always(setCrossing(cell, 1, axes, end, upper));
      inline.always(setCrossing(cell, 2, axes, end, lower));
      inline.always(setCrossing(cell, 3, axes, start, lower));
    }
  }
}

function gather(texels: Boxes, x: u32, count: u32, _row: u32): void {
  const options = changetype<SkyProjectParams>(params);
  findOutline(texels);
  for (let face: u32 = 0; face < 6; face++) findBounds(face, options.side < 16);
  for (let lane: u32 = 0; lane < count; lane++) {
    for (let face: u32 = 0; face < 6; face++) queueCells(options, x + lane, lane, face);
  }
}

export function envmapFromCube(): void {
  const turn = changetype<SkyProjectParams>(params).turn;
  for (let at: u32 = 0; at < 18; at++) {
    const own = faceAxis(at / 3, at % 3);
    const turned = turnedAxis(at / 3, at % 3);
    turned.x = turn[0].x * own.x + turn[1].x * own.z;
    turned.y = own.y;
    turned.z = turn[0].y * own.x + turn[1].y * own.z;
  }
  project(gather);
}
