// The encoder's own search for UASTC's hints, called for one block at a time.

import { FORMATS } from '../../../core/formats.ts';
import { HINT_RENEWER } from '../../kernels/encode/uastc/uastc.ts';
import type { RenewHints } from '../../kernels/rdo/search.ts';
import { alignUp, formatFields, once } from '../../kernels/shared/pass.ts';
import { compiledKernels, createMemory, FREE_START, instantiate, memoryBytes } from './wasm.ts';

/** The build without SIMD keeps a block's vectors there. */
const SCRATCH_BYTES = 4 << 20;

const UNUSED_BLOCK_PARAMS = {
  source: formatFields(FORMATS.rgba8unorm),
  normalChannels: [],
  blockSize: [4, 4],
  normalComponents: 0,
  width: 4,
  height: 4,
  destOffset: 0,
  alphaThreshold: 0,
  least: 0,
  most: 255,
};

const instance = once((): RenewHints => {
  const [table, words] = [HINT_RENEWER.table!(), HINT_RENEWER.params(UNUSED_BLOCK_PARAMS)];
  const params = alignUp(FREE_START + table.byteLength, 64);
  const source = alignUp(params + words.byteLength, 64);
  const [dest, scratch] = [source + 256, source + 320];
  const wasm = createMemory();
  const memory = new Int32Array(memoryBytes(wasm, scratch + SCRATCH_BYTES).buffer);
  memory.set(table, FREE_START / 4);
  memory.set(words, params / 4);
  const run = instantiate(compiledKernels(), wasm);
  const call = { stages: [{ kernel: HINT_RENEWER.name, params }], dest, scratch, source };
  return (block, decoded, price) => {
    memory.set(decoded, source / 4);
    memory[dest / 4] = block.getInt32(0, true);
    memory[dest / 4 + 1] = price;
    run([call]);
    block.setInt32(0, memory[dest / 4], true);
  };
});

export const renewUastcHints: RenewHints = (block, decoded, price) => instance()(block, decoded, price);
