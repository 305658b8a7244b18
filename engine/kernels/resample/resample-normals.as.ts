// The weighted mean of a normal map's vectors, at unit length again. Alpha is a plain mean.

import { loadFloat, setValue } from '../shared/floats.as';
import { isFloatFormat, loadCode, scaleOf, storeValues } from '../shared/values.as';
import { Format, ResampleParams } from '../structs.as.generated';
import { resample, tapAt, unpackedAt } from './resample.as';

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

function reduce(format: Format, options: ResampleParams, columns: usize, rows: usize, out: usize): void {
  let x: f32 = 0;
  let y: f32 = 0;
  let z: f32 = 0;
  let alpha: f32 = 0;
  for (let j: u32 = 0; j < options.levels[0].tapCounts.y; j++) {
    const row = tapAt(rows, j);
    for (let i: u32 = 0; i < options.levels[0].tapCounts.x; i++) {
      const column = tapAt(columns, i);
      const texel = unpackedAt(options, column, row);
      const weight = <f32>(row.weight * column.weight) * options.levels[0].inverseTotal;
      x += weight * load<f32>(texel);
      y += weight * load<f32>(texel, 4);
      z += weight * load<f32>(texel, 8);
      alpha += weight * load<f32>(texel, 12);
    }
  }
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
  setValue(3, alpha);
  storeValues(format, out, 0);
}

export function resampleNormals(): void {
  resample(unpack, reduce);
}
