// The layouts of ASTC, whose indices are the weights of a grid that may be coarser than the block.

import type { AstcMode } from '../decode/astc.ts';
import { readSequence, writeSequence } from '../decode/astc-sequence.ts';
import { BitReader, reversed } from '../decode/bits.ts';
import { clamped } from '../decode/block.ts';
import { MOST_INDICES, ROW, type IndexLayout } from './index-layout.ts';

const MOST_TEXELS = 144;
/** The first round gives each point the mean of its texels, which is blurred, and the others sharpen that. */
const ROUNDS = 3;

const reader = new BitReader();
const samples = new Uint8Array(MOST_INDICES);
const decoded = new Int32Array(4 * MOST_TEXELS);
const direction = new Int32Array(4);
/** By texel: what the grid leaves of its ideal weight. */
const misses = new Float64Array(MOST_TEXELS);
const [grid, moves] = [new Float64Array(MOST_INDICES), new Float64Array(MOST_INDICES)];

function writeWeights(block: DataView, { range, planes, points }: AstcMode, indices: Uint8Array): void {
  let position = 0;
  // The weights run down from the block's last bit.
  const put = (value: number, bits: number): void => {
    if (bits === 0) return;
    const pair = 14 - (position >> 3);
    const shift = 16 + (position & 7);
    const mask = reversed((1 << bits) - 1) >>> shift;
    block.setUint16(pair, (block.getUint16(pair, true) & ~mask) | ((reversed(value) >>> shift) & mask), true);
    position += bits;
  };
  writeSequence(put, range, planes * points, indices);
}

export function astcLayout(mode: AstcMode, loneChannel: number, area: number): IndexLayout {
  const { range, planes, points, shares, weights, weightBits } = mode;
  /** By point: its shares of all texels, and the sum of their squares. */
  const [masses, energies] = [new Float64Array(points), new Float64Array(points)];
  for (let at = 0; at < shares.length; at += 3) {
    masses[shares[at + 1]] += shares[at + 2];
    energies[shares[at + 1]] += (shares[at + 2] * shares[at + 2]) / 256;
  }

  /** Fills `misses` with each texel's ideal weight. Returns the squared error of the texels that those would give. */
  function project(palette: Int32Array, texels: Int32Array, plane: number, squaredLength: number): number {
    let error = 0;
    for (let texel = 0; texel < area; texel++) {
      let along = 0;
      for (let channel = 0; channel < 4; channel++) {
        if ((channel === loneChannel) !== (plane === 1)) continue;
        const offset = texels[4 * texel + channel] - palette[channel];
        along += offset * direction[channel];
        error += offset * offset;
      }
      misses[texel] = (64 * along) / squaredLength;
      error -= (along * along) / squaredLength;
    }
    return error;
  }

  /** Returns the sum of the squared misses. */
  function fitGrid(): number {
    grid.fill(0);
    for (let round = 0; round < (points === area ? 1 : ROUNDS); round++) {
      moves.fill(0);
      for (let at = 0; at < shares.length; at += 3)
        moves[shares[at + 1]] += shares[at + 2] * misses[shares[at]];
      for (let point = 0; point < points; point++) {
        moves[point] = clamped(grid[point] + moves[point] / masses[point], 0, 64) - grid[point];
        grid[point] += moves[point];
      }
      for (let at = 0; at < shares.length; at += 3)
        misses[shares[at]] -= (shares[at + 2] * moves[shares[at + 1]]) / 16;
    }
    let sum = 0;
    for (let texel = 0; texel < area; texel++) sum += misses[texel] * misses[texel];
    return sum;
  }

  return {
    levels: new Uint8Array(planes * points).fill(range.levels),
    lineBytes: (128 - weightBits) >> 3,
    indexBytes: weightBits >> 3,
    loneChannel,
    anchored: false,
    farEnd: 1,
    write: (block, indices) => writeWeights(block, mode, indices),

    read(file, at, indices) {
      reader.startReversed(file, at);
      readSequence(reader, range, planes * points, indices);
    },

    paletteOf(block, decode) {
      const palette = new Int32Array(8);
      for (let end = 0; end < 2; end++) {
        writeWeights(block, mode, samples.fill(weights.indexOf(64 * end)));
        decode(block, 0, decoded);
        for (let channel = 0; channel < 4; channel++) palette[4 * end + channel] = decoded[channel];
      }
      return palette;
    },

    tabulate(palette, texels, errors) {
      for (let plane = 0; plane < planes; plane++) {
        let squaredLength = 0;
        for (let channel = 0; channel < 4; channel++) {
          const isOwn = (channel === loneChannel) === (plane === 1);
          direction[channel] = isOwn ? palette[4 + channel] - palette[channel] : 0;
          squaredLength += direction[channel] * direction[channel];
        }
        const scale = squaredLength / 4096;
        const least = (project(palette, texels, plane, squaredLength || 1) + scale * fitGrid()) / points;
        for (let point = 0; point < points; point++) {
          const row = ROW * (planes * point + plane);
          for (let code = 0; code < range.levels; code++) {
            const miss = weights[code] - grid[point];
            errors[row + code] = least + scale * energies[point] * miss * miss;
          }
        }
      }
    },
  };
}
