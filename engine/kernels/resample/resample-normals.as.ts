// The weighted mean of a normal map's vectors, at unit length again. Alpha is a plain mean.

import { add, Floats, loadFloats, mul, splat, storeFloats, VECTOR_BYTES } from '../shared/float-vector.as';
import { loadFloat, setValue } from '../shared/floats.as';
import { isFloatFormat, loadCode, scaleOf, storeValues } from '../shared/values.as';
import { Format, ResampleParams } from '../structs.as.generated';
import { resampleTile, unpackedRow } from './resample.as';
import { forEachTile, tapAt, Tile } from './tile.as';

const SUM = memory.data(16, 16);

function component(format: Format, texel: usize, channel: u32, signed: bool): f32 {
  const value = isFloatFormat(format)
    ? loadFloat(format, texel, channel)
    : <f32>inline.always(loadCode(format, texel, channel)) / <f32>scaleOf(format, channel);
  return min<f32>(max<f32>(signed ? value : 2 * value - 1, -1), 1);
}

function unpack(format: Format, options: ResampleParams, texel: usize, into: usize): void {
  const signed = options.normals.signedInput !== 0;
  const x = component(format, texel, 0, signed);
  const y = component(format, texel, 1, signed);
  store<f32>(into, x);
  store<f32>(into, options.normals.flipY ? -y : y, 4);
  store<f32>(
    into,
    options.normals.rebuildZ
      ? sqrt<f32>(max<f32>(0, 1 - (x * x + y * y)))
      : component(format, texel, 2, signed),
    8,
  );
  store<f32>(into, format.channels === 4 ? component(format, texel, 3, true) : 1, 12);
}

/** Of the components that start `lane` bytes into each texel. */
function sum(tile: Tile, columns: usize, rows: usize, scale: f32, lane: u32): Floats {
  const count = tile.columns.tapCount;
  let total = splat(0);
  for (let j: u32 = 0; j < tile.rows.tapCount; j++) {
    const rowWeight = tapAt(rows, j).weight;
    const row = unpackedRow(tile, tapAt(rows, j).index) + lane;
    for (let i: u32 = 0; i < count; i++) {
      const column = tapAt(columns, i);
      const weight = <f32>(rowWeight * column.weight) * scale;
      total = add(total, mul(splat(weight), loadFloats(row + (column.index << 4))));
    }
  }
  return total;
}

function reduce(options: ResampleParams, tile: Tile, columns: usize, rows: usize, out: usize): void {
  const format = options.dest;
  for (let lane: u32 = 0; lane < 16; lane += VECTOR_BYTES)
    storeFloats(SUM + lane, sum(tile, columns, rows, options.levels[0].inverseTotal, lane));
  let x = load<f32>(SUM);
  let y = load<f32>(SUM, 4);
  let z = load<f32>(SUM, 8);
  let length: f32 = options.normals.renormalize ? sqrt<f32>(x * x + y * y + z * z) : 1;
  // Normals that cancel out have no direction.
  if (length * 1024 < 1) {
    x = y = 0;
    z = length = 1;
  }
  const bias: f32 = options.normals.signedOutput ? 0 : 0.5;
  const scale: f32 = (1 - bias) / length;
  setValue(0, x * scale + bias);
  setValue(1, y * scale + bias);
  setValue(2, z * scale + bias);
  setValue(3, load<f32>(SUM, 12));
  storeValues(format, out, 0);
}

export function resampleNormals(): void {
  forEachTile((options, tile) => resampleTile(options, tile, unpack, reduce));
}
