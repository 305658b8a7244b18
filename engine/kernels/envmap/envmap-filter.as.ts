// Light under a GGX lobe, from a traversal of the tree of patches. Each lane is a texel of a 2×2 block: neighbours
// divide nearly the same patches, so they go through the tree together, and each takes its own share of a patch.

import { addTo, mulAdd, saturate } from '../shared/float-lanes.as';
import {
  add,
  choose,
  div,
  Floats,
  greater,
  inAnyLane,
  isBelow,
  LANES,
  loadFloats,
  loadSplat,
  mul,
  splat,
  storeFloats,
  sub,
  VECTOR_BYTES,
} from '../shared/float-vector.as';
import { dest, params, source } from '../shared/memory.as';
import { SkyWholeParams } from '../structs.as.generated';
import { PATCH_BYTES, patchesAbove } from './envmap-patches.as';
import { across, DOWN, faceAxis, nearnessOf, OUT, RIGHT } from './envmap-sphere.as';

const BLOCK_SIDE: u32 = LANES === 4 ? 2 : 1;
const ALPHA: u32 = 12;

const NORMAL_X = memory.data(VECTOR_BYTES, 16);
const NORMAL_Y = memory.data(VECTOR_BYTES, 16);
const NORMAL_Z = memory.data(VECTOR_BYTES, 16);
/** A vector for each channel. */
const SUMS = memory.data(4 * VECTOR_BYTES, 16);
/** What the patches above leave to each depth. */
const SHARES = memory.data(8 * VECTOR_BYTES, 16);

/** `channel` is the address of one channel of a patch's energy. Its direction follows, a texel for each axis. */
function cosineTo(channel: usize): Floats {
  const along = mulAdd(
    loadSplat(channel + 32),
    loadFloats(NORMAL_Y),
    mul(loadSplat(channel + 48), loadFloats(NORMAL_Z)),
  );
  return mulAdd(loadSplat(channel + 16), loadFloats(NORMAL_X), along);
}

function distance2To(channel: usize): Floats {
  const x = sub(loadSplat(channel + 16), loadFloats(NORMAL_X));
  const y = sub(loadSplat(channel + 32), loadFloats(NORMAL_Y));
  const z = sub(loadSplat(channel + 48), loadFloats(NORMAL_Z));
  return mulAdd(x, x, mulAdd(y, y, mul(z, z)));
}

/** The lobe is 1 / (1 + falloff · distance²)², times the cosine. */
function addChannel(patch: usize, channel: u32, share: Floats, falloff: Floats): void {
  const at = patch + 4 * channel;
  const root = mulAdd(inline.always(distance2To(at)), falloff, splat(1));
  const lit = mul(greater(inline.always(cosineTo(at)), splat(0)), share);
  addTo(SUMS + channel * VECTOR_BYTES, mul(loadSplat(at), div(lit, mul(root, root))));
}

function sumPatches(options: SkyWholeParams): void {
  const alpha2 = options.alpha * options.alpha;
  const falloff = splat((1 - alpha2) / (4 * alpha2));
  const core2 = splat(min<f32>(4 * alpha2, 0.25));
  const roots = patchesAbove(options, 1);
  const patches = (options.sourceWidth * options.sourceHeight) / 4;

  memory.fill(SUMS, 0, 4 * VECTOR_BYTES);
  storeFloats(SHARES, splat(1));
  let depth: u32 = 0;
  let at: u32 = 0;
  while (depth > 0 || at < roots) {
    const patch = source + PATCH_BYTES * at;
    // No part of a patch is further from its centre than its side, so one this far below the horizon is dark.
    const height = mul(
      inline.always(cosineTo(patch + ALPHA)),
      splat(<f32>(<i32>(options.rootSide << depth))),
    );
    const share = choose(splat(0), loadFloats(SHARES + depth * VECTOR_BYTES), isBelow(splat(-2), height));
    const size = mul(splat(roots + 4 * at < patches ? 2 * options.detail : 0), loadSplat(patch + ALPHA));
    const nearness = div(size, add(inline.always(distance2To(patch + ALPHA)), core2));
    const passed = mul(share, saturate(sub(nearness, splat(2))));
    const kept = sub(share, passed);

    if (inAnyLane(isBelow(splat(0), kept))) {
      inline.always(addChannel(patch, 0, kept, falloff));
      inline.always(addChannel(patch, 1, kept, falloff));
      inline.always(addChannel(patch, 2, kept, falloff));
      inline.always(addChannel(patch, 3, kept, falloff));
    }
    if (inAnyLane(isBelow(splat(0), passed))) {
      storeFloats(SHARES + ++depth * VECTOR_BYTES, passed);
      at = roots + 4 * at;
    } else {
      for (; depth > 0 && at % 4 === 3; depth--) at = (at - roots) / 4;
      at++;
    }
  }
}

function setNormal(lane: u32, x: u32, row: u32, side: u32): void {
  const s = across(<f32>x + 0.5, side);
  const t = across(<f32>(row % side) + 0.5, side);
  const right = faceAxis(row / side, RIGHT);
  const down = faceAxis(row / side, DOWN);
  const out = faceAxis(row / side, OUT);
  store<f32>(NORMAL_X + 4 * lane, (s * right.x + t * down.x + out.x) * nearnessOf(s, t));
  store<f32>(NORMAL_Y + 4 * lane, (s * right.y + t * down.y + out.y) * nearnessOf(s, t));
  store<f32>(NORMAL_Z + 4 * lane, (s * right.z + t * down.z + out.z) * nearnessOf(s, t));
}

function storeLane(lane: u32, texel: usize): void {
  const sums = SUMS + 4 * lane;
  for (let channel: u32 = 0; channel < 4; channel++)
    store<f32>(
      texel + 4 * channel,
      load<f32>(sums + channel * VECTOR_BYTES) / load<f32>(sums, 3 * VECTOR_BYTES),
    );
}

/** Lanes past the band's last row or column repeat it. */
function filterBlock(options: SkyWholeParams, left: u32, top: u32): void {
  const side = options.width;
  const lastRow = options.count / side - 1;
  for (let lane: u32 = 0; lane < LANES; lane++) {
    const y = min(top + lane / 2, lastRow);
    setNormal(lane, min(left + (lane % 2), side - 1), options.first / side + y, side);
  }
  sumPatches(options);
  for (let lane: u32 = 0; lane < LANES; lane++) {
    const y = min(top + lane / 2, lastRow);
    storeLane(lane, dest + options.offset + 16 * (y * side + min(left + (lane % 2), side - 1)));
  }
}

export function envmapFilter(): void {
  const options = changetype<SkyWholeParams>(params);
  for (let y: u32 = 0; y < options.count / options.width; y += BLOCK_SIDE) {
    for (let x: u32 = 0; x < options.width; x += BLOCK_SIDE) filterBlock(options, x, y);
  }
}
