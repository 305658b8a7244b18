// The texels of a panorama under the texels of a cube.
// The table has the x and z of each meridian, already turned. Then it has the radius and height of each parallel.

import { clamp, mulAdd } from '../shared/float-lanes.as';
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
  squareRoot,
  sub,
} from '../shared/float-vector.as';
import { params, source, TABLE } from '../shared/memory.as';
import { SkyProjectParams } from '../structs.as.generated';
import { Boxes } from './envmap-overlap.as';
import { project, queueCell, setCorner, SLACK, surfacePoint } from './envmap-project.as';
import { Points } from './envmap-sphere.as';

const PI = <f32>Math.PI;

/** Longitudes from left to right, and angles from the top. */
const BOUNDS = changetype<Boxes>(memory.data(offsetof<Boxes>(), 16));

function halved(tangent: Floats): Floats {
  return div(tangent, add(splat(1), squareRoot(mulAdd(tangent, tangent, splat(1)))));
}

/** atan2. Three halvings bring the tangent below 0.2, where the series is off by 3e-7 of itself. */
function angleOf(y: Floats, x: Floats): Floats {
  const length = squareRoot(mulAdd(x, x, mul(y, y)));
  const t = halved(halved(div(y, greater(add(length, magnitude(x)), splat(1e-18)))));
  const s = mul(t, t);
  const series = mulAdd(s, mulAdd(s, mulAdd(s, splat(-8.0 / 7), splat(8.0 / 5)), splat(-8.0 / 3)), splat(8));
  const angle = mul(t, series);
  const behind = sub(choose(splat(PI), splat(-PI), isBelow(y, splat(0))), angle);
  return choose(angle, behind, isBelow(x, splat(0)));
}

/** The input's x (axis 0) or z (axis 1) of the output's points. */
function turnedBack(point: Points, axis: u32): Floats {
  const column = changetype<SkyProjectParams>(params).turn[axis];
  return mulAdd(point.x, splat(column.x), mul(point.z, splat(column.y)));
}

function placeIn(low: Floats, high: Floats, which: u32): Floats {
  if (which === 2) return clamp(splat(0), low, high);
  return which === 0 ? low : high;
}

function restOf(standIn: Floats): Floats {
  return sub(splat(1), magnitude(standIn));
}

/**
 * Both angles are extreme at a corner, or where the texel is nearest to an axis of its face. Points are compared by
 * stand-ins that rise with the angles, so only the extremes need an arctangent.
 */
function findBounds(texels: Boxes): void {
  const half = splat(0.5);
  const centre = surfacePoint(
    mul(add(texels.left, texels.right), half),
    mul(add(texels.top, texels.bottom), half),
  );
  const centreX = turnedBack(centre, 0);
  const centreZ = turnedBack(centre, 1);
  let left = splat(1);
  let top = splat(1);
  let right = splat(-1);
  let bottom = splat(-1);
  // No texel of an even side lies across an axis.
  const places: u32 = 2 + (changetype<SkyProjectParams>(params).side & 1);
  for (let at: u32 = 0; at < places * places; at++) {
    const s = placeIn(texels.left, texels.right, at % places);
    const point = surfacePoint(s, placeIn(texels.top, texels.bottom, at / places));
    const x = turnedBack(point, 0);
    const z = turnedBack(point, 1);
    const aside = sub(mul(x, centreZ), mul(z, centreX));
    const ahead = mulAdd(x, centreX, mul(z, centreZ));
    const sideways = div(aside, greater(add(magnitude(aside), magnitude(ahead)), splat(1e-18)));
    const downward = div(negated(point.y), add(magnitude(point.y), squareRoot(mulAdd(x, x, mul(z, z)))));
    left = lesser(left, sideways);
    right = greater(right, sideways);
    top = lesser(top, downward);
    bottom = greater(bottom, downward);
  }
  const longitude = angleOf(centreX, centreZ);
  BOUNDS.left = add(longitude, angleOf(left, restOf(left)));
  BOUNDS.right = add(longitude, angleOf(right, restOf(right)));
  BOUNDS.top = angleOf(restOf(top), negated(top));
  BOUNDS.bottom = angleOf(restOf(bottom), negated(bottom));
}

/** Where a meridian meets a parallel. Both are entries of the table. */
function setCrossing(cell: usize, index: u32, meridian: u32, parallel: u32): void {
  const radius = load<f32>(8 * parallel, TABLE);
  const x = radius * load<f32>(8 * meridian, TABLE);
  const z = radius * load<f32>(8 * meridian, TABLE + 4);
  inline.always(setCorner(cell, index, x, load<f32>(8 * parallel, TABLE + 4), z));
}

function queueCells(options: SkyProjectParams, column: u32, lane: u32, holdsPole: bool): void {
  const width = options.sourceSize.x;
  const bounds = changetype<usize>(BOUNDS) + 4 * lane;
  const perLongitude = <f32>width / (2 * PI);
  const perLatitude = <f32>options.sourceSize.y / PI;
  // The great circle between two corners bulges from their parallel.
  const bulge = SLACK + 0.25 / (perLongitude * perLongitude);
  const left = <i32>((load<f32>(bounds, offsetof<Boxes>('left')) + 3 * PI - SLACK) * perLongitude);
  const right = <i32>((load<f32>(bounds, offsetof<Boxes>('right')) + 3 * PI + SLACK) * perLongitude);
  const top = <i32>((load<f32>(bounds, offsetof<Boxes>('top')) - bulge) * perLatitude);
  const bottom = <i32>((load<f32>(bounds, offsetof<Boxes>('bottom')) + bulge) * perLatitude);
  const count = holdsPole ? width : min<u32>(right + 1 - left, width);
  const first = <u32>left % width;

  for (let y = <u32>max(top, 0); y < min<u32>(bottom + 1, options.sourceSize.y); y++) {
    const colors = source + 12 * options.rowPlaces[y] * width;
    const parallel = width + 1 + y;
    for (let at = first; at < first + count; at++) {
      const x = at < width ? at : at - width;
      const cell = inline.always(queueCell(column, colors + 12 * x));
      inline.always(setCrossing(cell, 0, x, parallel));
      inline.always(setCrossing(cell, 1, x + 1, parallel));
      inline.always(setCrossing(cell, 2, x + 1, parallel + 1));
      inline.always(setCrossing(cell, 3, x, parallel + 1));
    }
  }
}

function gather(texels: Boxes, x: u32, count: u32, row: u32): void {
  const options = changetype<SkyProjectParams>(params);
  const side = options.side;
  // A pole lies inside a texel at the middle of faces 2 and 3, if their side is odd.
  const crossesPole = 2 * row + 1 === 5 * side || 2 * row + 1 === 7 * side;
  findBounds(texels);
  for (let lane: u32 = 0; lane < count; lane++)
    queueCells(options, x + lane, lane, crossesPole && 2 * (x + lane) + 1 === side);
}

export function envmapFromPanorama(): void {
  project(gather);
}
