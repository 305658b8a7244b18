// Each row of a cube against the nine real spherical harmonics. Lanes are channels.

import { addTo } from '../shared/float-lanes.as';
import { loadFloats, mul, splat, VECTOR_BYTES } from '../shared/float-vector.as';
import { dest, params, source } from '../shared/memory.as';
import { SkyWholeParams } from '../structs.as.generated';
import { across, DOWN, faceAxis, nearnessOf, OUT, RIGHT, solidAngle } from './envmap-sphere.as';

function addTexel(sum: usize, texel: usize, weight: f32): void {
  for (let at: u32 = 0; at < 16; at += VECTOR_BYTES)
    addTo(sum + at, mul(loadFloats(texel + at), splat(weight)));
}

function sumRow(row: u32, side: u32, sums: usize): void {
  const right = faceAxis(row / side, RIGHT);
  const down = faceAxis(row / side, DOWN);
  const out = faceAxis(row / side, OUT);
  const size: f32 = 2 / <f32>side;
  const t = across(<f32>(row % side) + 0.5, side);
  for (let column: u32 = 0; column < side; column++) {
    const s = across(<f32>column + 0.5, side);
    const nearness = nearnessOf(s, t);
    const x = (s * right.x + t * down.x + out.x) * nearness;
    const y = (s * right.y + t * down.y + out.y) * nearness;
    const z = (s * right.z + t * down.z + out.z) * nearness;
    const angle = solidAngle(s - 0.5 * size, t - 0.5 * size, size, size);
    const texel = source + 16 * (row * side + column);
    addTexel(sums, texel, angle * 0.28209479177);
    addTexel(sums + 16, texel, angle * 0.4886025119 * y);
    addTexel(sums + 32, texel, angle * 0.4886025119 * z);
    addTexel(sums + 48, texel, angle * 0.4886025119 * x);
    addTexel(sums + 64, texel, angle * 1.09254843059 * x * y);
    addTexel(sums + 80, texel, angle * 1.09254843059 * y * z);
    addTexel(sums + 96, texel, angle * 0.31539156525 * (3 * z * z - 1));
    addTexel(sums + 112, texel, angle * 1.09254843059 * x * z);
    addTexel(sums + 128, texel, angle * 0.5462742153 * (x * x - y * y));
  }
}

export function envmapHarmonics(): void {
  const options = changetype<SkyWholeParams>(params);
  const out = dest + options.offset;
  memory.fill(out, 0, 16 * options.count);
  for (let index: u32 = 0; index < options.count; index += options.width)
    sumRow((options.first + index) / options.width, options.sourceWidth, out + 16 * index);
}
