// The energy and mean direction of each patch of a quadtree, straight from the cube's texels.

import { mulAdd } from '../shared/float-lanes.as';
import {
  add,
  div,
  greater,
  loadFloats,
  mul,
  splat,
  storeFloats,
  VECTOR_BYTES,
} from '../shared/float-vector.as';
import { dest, params, source } from '../shared/memory.as';
import { SkyWholeParams } from '../structs.as.generated';
import { across, fromFace, nearnessOf, Points, smallAngle } from './envmap-sphere.as';

export const PATCH_BYTES: u32 = 64;

const MOMENTS = changetype<Points>(memory.data(offsetof<Points>(), 16));

/** How many patches lie above a depth. */
export function patchesAbove(options: SkyWholeParams, depth: u32): u32 {
  return 2 * options.rootSide * options.rootSide * ((1 << (2 * depth)) - 1);
}

function evenBits(code: u32): u32 {
  let bits = code & 0x5555;
  bits = (bits | (bits >> 1)) & 0x3333;
  bits = (bits | (bits >> 2)) & 0x0f0f;
  return (bits | (bits >> 4)) & 0xff;
}

/** Lanes are channels. A cube that is summed has at least 32 texels a side, so they are small. */
function makePatch(options: SkyWholeParams, depth: u32, place: u32, out: usize): void {
  const side = options.sourceWidth;
  const size: f32 = 2 / <f32>side;
  const acrossFace = options.rootSide << depth;
  const face = place / (acrossFace * acrossFace);
  const code = place % (acrossFace * acrossFace);
  const span = side / acrossFace;
  const left = span * evenBits(code);
  const top = span * evenBits(code >> 1);
  // The side is a power of two, so steps from here are exact.
  const start = across(<f32>left + 0.5, side);

  for (let channels: u32 = 0; channels < 16; channels += VECTOR_BYTES) {
    let energy = splat(0);
    let right = splat(0);
    let down = splat(0);
    let outward = splat(0);
    for (let y = top; y < top + span; y++) {
      const t = across(<f32>y + 0.5, side);
      const row = source + 16 * ((face * side + y) * side + left) + channels;
      for (let x: u32 = 0, s = start; x < span; x++, s += size) {
        const nearness = nearnessOf(s, t);
        const angle = inline.always(smallAngle(s, t, size, size, nearness));
        const light = mul(loadFloats(row + 16 * x), splat(angle));
        const moment = mul(light, splat(nearness));
        energy = add(energy, light);
        right = mulAdd(moment, splat(s), right);
        down = mulAdd(moment, splat(t), down);
        outward = add(outward, moment);
      }
    }
    fromFace(face, right, down, outward, MOMENTS);
    const divisor = greater(energy, splat(options.faintest));
    storeFloats(out + channels, energy);
    storeFloats(out + channels + 16, div(MOMENTS.x, divisor));
    storeFloats(out + channels + 32, div(MOMENTS.y, divisor));
    storeFloats(out + channels + 48, div(MOMENTS.z, divisor));
  }
}

export function envmapPatches(): void {
  const options = changetype<SkyWholeParams>(params);
  for (let index: u32 = 0, depth: u32 = 0; index < options.count; index++) {
    const patch = options.first + index;
    while (patch >= patchesAbove(options, depth + 1)) depth++;
    makePatch(
      options,
      depth,
      patch - patchesAbove(options, depth),
      dest + options.offset + PATCH_BYTES * index,
    );
  }
}
