// Light under a GGX lobe, from a traversal of the tree of patches. Each lane is a texel of a 2×2 block: neighbours
// divide nearly the same patches, so they go through the tree together, and each takes its own share of a patch.

import { addTo, mulAdd } from '../shared/float-lanes.as';
import {
  add,
  choose,
  div,
  Floats,
  greater,
  inAnyLane,
  isBelow,
  LANES,
  lesser,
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
/** Vectors that are loaded, because V8 would build constants anew in every turn of a loop. */
const WIDTH2 = memory.data(VECTOR_BYTES, 16);
const CORE2 = memory.data(VECTOR_BYTES, 16);
const TWO = memory.data<f32>([2]);

/** `channel` is the address of one channel of a patch's energy. Its direction follows, a texel for each axis. */
function cosineTo(channel: usize, x: Floats, y: Floats, z: Floats): Floats {
  return mulAdd(
    loadSplat(channel + 16),
    x,
    mulAdd(loadSplat(channel + 32), y, mul(loadSplat(channel + 48), z)),
  );
}

function distance2To(channel: usize, x: Floats, y: Floats, z: Floats): Floats {
  const dx = sub(loadSplat(channel + 16), x);
  const dy = sub(loadSplat(channel + 32), y);
  const dz = sub(loadSplat(channel + 48), z);
  return mulAdd(dx, dx, mulAdd(dy, dy, mul(dz, dz)));
}

/** The lobe is the cosine over (distance² + width²)². */
function addChannel(patch: usize, at: u32, x: Floats, y: Floats, z: Floats, share: Floats): void {
  const channel = patch + at;
  const root = add(distance2To(channel, x, y, z), loadFloats(WIDTH2));
  const lit = mul(greater(cosineTo(channel, x, y, z), splat(0)), share);
  addTo(SUMS + (at / 4) * VECTOR_BYTES, mul(loadSplat(channel), div(lit, mul(root, root))));
}

/** Adds `share` of each of `count` patches of one depth. A patch passes some of that on to its children. */
function addPatches(options: SkyWholeParams, first: u32, count: u32, acrossFace: i32, share: Floats): void {
  const x = loadFloats(NORMAL_X);
  const y = loadFloats(NORMAL_Y);
  const z = loadFloats(NORMAL_Z);
  const roots: u32 = 6 * options.rootSide * options.rootSide;
  const divides = (roots + 4 * first) * 4 < options.sourceWidth * options.sourceHeight;
  const detail = splat(divides ? 2 * options.detail : 0);
  // No part of a patch is further from its centre than its side, so one this far below the horizon is dark.
  const dark = splat(-2 / <f32>acrossFace);
  const two = loadSplat(TWO);
  let patch = source + PATCH_BYTES * first;
  let children = roots + 4 * first;
  do {
    const own = choose(splat(0), share, isBelow(dark, inline.always(cosineTo(patch + ALPHA, x, y, z))));
    const reach = add(inline.always(distance2To(patch + ALPHA, x, y, z)), loadFloats(CORE2));
    const open = greater(sub(div(mul(detail, loadSplat(patch + ALPHA)), reach), two), splat(0));
    const passed = lesser(mul(own, open), own);
    if (inAnyLane(isBelow(passed, own))) {
      const kept = sub(own, passed);
      inline.always(addChannel(patch, ALPHA, x, y, z, kept));
      inline.always(addChannel(patch, 0, x, y, z, kept));
      inline.always(addChannel(patch, 4, x, y, z, kept));
      inline.always(addChannel(patch, 8, x, y, z, kept));
    }
    if (inAnyLane(isBelow(splat(0), passed))) addPatches(options, children, 4, 2 * acrossFace, passed);
    patch += PATCH_BYTES;
    children += 4;
  } while (--count);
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
  memory.fill(SUMS, 0, 4 * VECTOR_BYTES);
  // This share makes the lobe 1 on its axis.
  const whole = mul(loadFloats(WIDTH2), loadFloats(WIDTH2));
  addPatches(options, 0, patchesAbove(options, 1), options.rootSide, whole);
  for (let lane: u32 = 0; lane < LANES; lane++) {
    const y = min(top + lane / 2, lastRow);
    storeLane(lane, dest + options.offset + 16 * (y * side + min(left + (lane % 2), side - 1)));
  }
}

export function envmapFilter(): void {
  const options = changetype<SkyWholeParams>(params);
  const alpha2 = options.alpha * options.alpha;
  // The cosine lobe has no width. One so large that distances are lost beside it gives the same.
  storeFloats(WIDTH2, splat(min<f32>((4 * alpha2) / (1 - alpha2), 1e9)));
  storeFloats(CORE2, splat(min<f32>(4 * alpha2, 0.25)));
  for (let y: u32 = 0; y < options.count / options.width; y += BLOCK_SIDE) {
    for (let x: u32 = 0; x < options.width; x += BLOCK_SIDE) filterBlock(options, x, y);
  }
}
