// What every encoder shares: taking the blocks in turn, and adding up what they lost.

import { dest, params, source, word } from '../shared/memory.as';
import {
  add,
  forgetVectors,
  loadVec,
  mul,
  storeVec,
  sub,
  and,
  shr,
  splat,
  vec4,
  w,
} from '../shared/vector.as';
import {
  BlockParams,
  COUNT_ANGLES,
  COUNT_CLAMPED,
  COUNT_COVERED,
  COUNT_ERRORS_HIGH,
  COUNT_ERRORS_LOW,
  COUNT_INFINITE,
  COUNT_MAX_ANGLE,
  COUNT_NAN,
  COUNT_TRANSLUCENT,
  FLOAT,
  MOST_BLOCK_TEXELS,
  SNORM,
  UNITS_A_DEGREE,
} from '../structs.as.generated';

/** A vector of codes for each texel. A channel that the block format lacks is 0. */
export const TEXELS = memory.data(16 * MOST_BLOCK_TEXELS, 16);
/** What they decode to, which the encoder fills in. */
export const DECODED = memory.data(16 * MOST_BLOCK_TEXELS, 16);
/** Of the block's part that lies in the image. Its other texels repeat the nearest one, and count for nothing. */
export let insideWidth: u32 = 0;
export let insideHeight: u32 = 0;
/** A bit for each texel of that part, in a 4×4 block. */
export let inside: u32 = 0;

const ERRORS = memory.data(32, 16);
const NORMALS = memory.data(32, 16);

/** An encoder's parameters start with these. */
export function blockParams(): BlockParams {
  return changetype<BlockParams>(params);
}

export function hasTexel(mask: u32, texel: u32): bool {
  return ((mask >> texel) & 1) === 1;
}

function count(which: u32, value: u32): void {
  store<u64>(dest + 8 * which, load<u64>(dest + 8 * which) + value);
}

function loadHalves(at: usize, into: usize, counted: bool): void {
  const least = blockParams().least;
  let nan = false;
  let infinite = false;
  let clamped = false;
  for (let channel: u32 = 0; channel < 3; channel++) {
    const half = <i32>load<u16>(at + 2 * channel);
    const size = half & 0x7fff;
    const code = half > 0x7fff ? -size : size;
    store<i32>(into + 4 * channel, size > 0x7c00 ? 0 : min(max(code, least), blockParams().most));
    nan = nan || size > 0x7c00;
    infinite = infinite || size === 0x7c00;
    clamped = clamped || (code < least && size < 0x7c00);
  }
  store<i32>(into, 0, 12);
  if (!counted) return;
  count(COUNT_NAN, u32(nan));
  count(COUNT_INFINITE, u32(infinite));
  count(COUNT_CLAMPED, u32(clamped));
}

function loadCodes(at: usize, into: usize): void {
  const format = blockParams().source;
  const bits = format.bits.x;
  const word = load<u32>(at);
  for (let channel: u32 = 0; channel < 4; channel++) {
    const top = channel < format.channels ? word << (32 - bits * (channel + 1)) : 0;
    const signed = max(<i32>top >> (32 - bits), blockParams().least);
    store<i32>(into + 4 * channel, format.encoding === SNORM ? signed : <i32>(top >> (32 - bits)));
  }
}

function loadBlock(left: u32, top: u32): void {
  const block = blockParams();
  const bytes = block.source.bytes;
  insideWidth = min(block.width - left, block.blockSize.x);
  insideHeight = min(block.height - top, block.blockSize.y);
  inside = (((1 << insideWidth) - 1) * 0x1111) & ((1 << (4 * insideHeight)) - 1);
  for (let y: u32 = 0, into = TEXELS; y < block.blockSize.y; y++) {
    const row = (top + min(y, insideHeight - 1)) * block.width + left;
    for (let x: u32 = 0; x < block.blockSize.x; x++, into += 16) {
      const at = source + bytes * (row + min(x, insideWidth - 1));
      if (block.source.encoding === FLOAT) loadHalves(at, into, x < insideWidth && y < insideHeight);
      else if (block.source.channels < 4) loadCodes(at, into);
      else storeVec(into, 0, vec4(load<u8>(at), load<u8>(at, 1), load<u8>(at, 2), load<u8>(at, 3)));
    }
  }
}

function storeNormal(codes: usize, into: usize): void {
  const block = blockParams();
  for (let axis: u32 = 0; axis < 3; axis++) {
    const scaled = <f32>(<i32>word(codes, block.normalChannels[axis])) / <f32>block.most;
    store<f32>(into + 4 * axis, block.least < 0 ? scaled : 2 * scaled - 1);
  }
  const x = load<f32>(into);
  const y = load<f32>(into, 4);
  if (block.normalComponents === 2) store<f32>(into, sqrt<f32>(max<f32>(0, 1 - x * x - y * y)), 8);
}

function countAngle(texel: u32): void {
  storeNormal(TEXELS + 16 * texel, NORMALS);
  storeNormal(DECODED + 16 * texel, NORMALS + 16);
  let sines: f32 = 0;
  let cosine: f32 = 0;
  for (let axis: u32 = 0; axis < 3; axis++) {
    const at = NORMALS + 4 * axis;
    const next = NORMALS + 4 * ((axis + 1) % 3);
    const crossed = load<f32>(at) * load<f32>(next, 16) - load<f32>(next) * load<f32>(at, 16);
    sines += crossed * crossed;
    cosine += load<f32>(at) * load<f32>(at, 16);
  }
  const angle = <u32>(Mathf.atan2(sqrt(sines), cosine) * ((180 * <f32>UNITS_A_DEGREE) / Mathf.PI) + 0.5);
  count(COUNT_ANGLES, angle);
  store<u32>(dest + 8 * COUNT_MAX_ANGLE, max(angle, word(dest, 2 * COUNT_MAX_ANGLE)));
}

function measure(): void {
  const block = blockParams();
  const hasAlpha = block.source.channels === 4 && block.source.encoding !== FLOAT;
  let low = splat(0);
  let high = splat(0);
  let translucent: u32 = 0;
  let covered: u32 = 0;
  for (let y: u32 = 0; y < insideHeight; y++) {
    for (let texel = y * block.blockSize.x, end = texel + insideWidth; texel < end; texel++) {
      const original = loadVec(TEXELS, texel);
      const decoded = loadVec(DECODED, texel);
      const squares = mul(sub(decoded, original), sub(decoded, original));
      low = add(low, and(squares, splat(0xffff)));
      high = add(high, and(shr(squares, 16), splat(0xffff)));
      translucent += u32(w(original) < 255);
      covered += u32(w(decoded) >= block.alphaThreshold);
      if (block.normalComponents > 0) countAngle(texel);
    }
  }
  storeVec(ERRORS, 0, low);
  storeVec(ERRORS, 1, high);
  for (let channel: u32 = 0; channel < 4; channel++) {
    count(COUNT_ERRORS_LOW + channel, word(ERRORS, channel));
    count(COUNT_ERRORS_HIGH + channel, word(ERRORS, 4 + channel));
  }
  if (!hasAlpha) return;
  count(COUNT_TRANSLUCENT, translucent);
  count(COUNT_COVERED, covered);
}

/** Appends the low `bits` of a value, at most 31, to a block of 16 bytes. They are in place once 128 have been put. */
export function put(block: usize, value: u32, bits: u32): void {
  if (bits === 0) return;
  const high = load<u64>(block, 8);
  store<u64>(block, (load<u64>(block) >> bits) | (high << (64 - bits)));
  store<u64>(block, (high >> bits) | ((<u64>value) << (64 - bits)), 8);
}

/** Call it only where no variable holds a vector. The source comes last in memory. */
export function forgetAllVectors(): void {
  const block = blockParams();
  forgetVectors(source + block.width * block.height * block.source.bytes + 4);
}

/** `encodeBlock` reads `TEXELS`, writes the block's bytes at the address that it is given, and fills `DECODED`. */
export function encodeBlocks(blockBytes: u32, encodeBlock: (block: usize) => void): void {
  const block = blockParams();
  let out = dest + block.destOffset;
  for (let top: u32 = 0; top < block.height; top += block.blockSize.y) {
    for (let left: u32 = 0; left < block.width; left += block.blockSize.x, out += blockBytes) {
      forgetAllVectors();
      loadBlock(left, top);
      encodeBlock(out);
      measure();
    }
  }
}
