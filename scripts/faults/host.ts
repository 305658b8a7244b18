// Faults in the host steps, and on the way from a job's steps to its figures and its file.

import type { Fault } from './fault.ts';

export const HOST_FAULTS: Fault[] = [
  {
    name: 'a crop starts a texel early',
    file: 'engine/kernels/host/boxes.ts',
    right: 'rowBytes(stack) + box.x * bytes',
    wrong: 'rowBytes(stack) + Math.max(box.x - 1, 0) * bytes',
    suspects: 'update/',
  },
  {
    name: 'repeated bytes move alpha across the cutoff',
    file: 'engine/kernels/rdo/target.ts',
    right: 'const threshold = this.#step.alphaThreshold ?? 0;',
    wrong: 'const threshold = 0;',
    suspects: 'rdo/,/cutoff/',
  },
  {
    name: 'a block is copied whatever its error',
    file: 'engine/kernels/rdo/search.ts',
    right: 'error >= most || !target.keepsAlpha',
    wrong: '!target.keepsAlpha',
    suspects: 'rdo/60/',
  },
  {
    name: 'a flip leaves rows as they are',
    file: 'engine/kernels/host/moves.ts',
    right: '(step.mirrorY ? -count : count) * input.width',
    wrong: 'count * input.width',
    suspects: '/flipped/',
  },
  {
    name: 'merging skips the first texel',
    file: 'engine/kernels/host/moves.ts',
    right: 'for (let at = channel; at < to.length',
    wrong: 'for (let at = channel + 4; at < to.length',
    suspects: '/combined/',
  },
  {
    name: 'bleeding stops at a seam',
    file: 'engine/kernels/host/moves.ts',
    right: "wrap[0] === 'repeat' ? width - 1 : 0",
    wrong: '0',
    suspects: '/bleed/',
  },
  {
    name: 'coverage wants a texel too few',
    file: 'engine/kernels/host/coverage.ts',
    right: 'Math.round((baseCovered / baseTexels) * texels)',
    wrong: 'Math.floor((baseCovered / baseTexels) * texels)',
    suspects: 'mips/,/cutoff/',
  },
  {
    name: 'roughness gains half the variance',
    file: 'engine/kernels/host/roughness.ts',
    right: '(2 * (1 - NOISE - squared))',
    wrong: '(1 - NOISE - squared)',
    suspects: '/roughness/',
  },
  {
    name: "ETC1S writes a selector's rows from the bottom up",
    file: 'codecs/basis/etc1s-bitstream.ts',
    right: '[0, 8, 16, 24]',
    wrong: '[24, 16, 8, 0]',
    suspects: 'blocks/etc1s',
  },
  {
    name: 'a stats mean is halved in the final merge',
    file: 'engine/operations/stats/stats-figures.ts',
    right: 'moments.sum / moments.finite)',
    wrong: 'moments.sum / moments.finite / 2)',
    suspects: 'stats/,plain',
  },
  {
    name: "variance leaves out the gaps between tiles' means",
    file: 'engine/operations/stats/stats-merge.ts',
    right: 'count * variance + gap * gap * total.finite * share',
    wrong: 'count * variance',
    suspects: 'stats/,plain',
  },
  {
    name: "coverage is reported for the level's width alone",
    file: 'engine/operations/mips/cutouts.ts',
    right: 'level.width * level.height * layers',
    wrong: 'level.width * level.width * layers',
    suspects: 'mips/,/cutoff/',
  },
  {
    name: 'PSNR has the wrong peak',
    file: 'engine/planning/block-figures.ts',
    right: "2 ** bits - (encoding === 'snorm' ? 2 : 1)",
    wrong: '2 ** bits',
    suspects: 'blocks/bc4',
  },
  {
    name: 'a KTX2 file says that its first row is the bottom',
    file: 'codecs/ktx2/writer.ts',
    right: "texture.bottomUp ? 'ru' : 'rd'",
    wrong: "'ru'",
    suspects: 'mips/r8unorm/area/1x1',
  },
  {
    name: "a file's layers are in reverse order",
    file: 'engine/run/write.ts',
    right: 'format: images[0][0].format, images }',
    wrong: 'format: images[0][0].format, images: images.map((layers) => layers.toReversed()) }',
    suspects: 'mips/r8unorm/area/33x17x3',
  },
];

/** Their jobs run only on a GPU. */
export const SKY_FAULTS: Fault[] = [
  {
    name: 'an atlas tile is misplaced',
    file: 'engine/operations/envmap/atlas-grid.ts',
    right: 'const [x, y] = cornerOf(grid, index);',
    wrong: 'const [x, y] = cornerOf(grid, index === 4 ? 5 : index);',
    suspects: 'atlas/octahedral',
  },
  {
    name: "an atlas's index forgets the border",
    file: 'engine/operations/envmap/atlas-grid.ts',
    right: 'position + border)',
    wrong: 'position)',
    suspects: 'atlas/octahedral',
  },
  {
    name: 'the sum of harmonics leaves out a row',
    file: 'engine/operations/envmap/envmap-harmonics.ts',
    right: 'for (let y = 0; y < rows.height',
    wrong: 'for (let y = 1; y < rows.height',
    suspects: 'envmap/,/sh/',
  },
  {
    name: 'harmonics are mirrored in the wrong axis',
    file: 'engine/operations/envmap/envmap-harmonics.ts',
    right: 'world.turn === 0 ? ODD_IN_X : ODD_IN_Z',
    wrong: 'world.turn === 0 ? ODD_IN_Z : ODD_IN_X',
    suspects: 'envmap/,/sh/',
  },
];
