import { refuse } from '../../core/errors.ts';
import { tileLevelSize } from '../../core/steps/tiles.ts';
import type { Tiling } from '../kernels/tiles/tiles-prelude.ts';
import { checkBindable, rangeOf, type BufferPlace } from './buffers.ts';
import { WorkBuilder } from './work-builder.ts';
import { defines } from './hooks.ts';
import { checkOptions } from './options.ts';
import {
  addReduction,
  bufferSource,
  bufferStore,
  reducerOf,
  sourceOf,
  REDUCTION_OPTIONS,
  type Store,
  type ReductionOptions,
} from './reduction.ts';
import type { Work } from './work.ts';

export interface ScalarOptions extends ReductionOptions {
  /** It gets one value for each layer. Without it, the hooks define `finish`. */
  output?: BufferPlace;
}

/** Each dispatch shrinks both sides 64 times. */
const LEVEL = 6;
const TILING: Tiling = { levels: [LEVEL], edges: 'zero-weight' };
const FINISH: Store = { code: [], bindings: [], call: 'tool_finish(layer, for_hook(value));' };

/** Reduces each layer to one value, counting every texel once. */
export function prepareScalar(device: GPUDevice, options: ScalarOptions): Promise<Work> {
  return WorkBuilder.build(device, async (builder) => {
    checkOptions(options, { ...REDUCTION_OPTIONS, output: undefined });
    const reducer = reducerOf(options);
    let source = sourceOf(builder, options, reducer);
    const { layers } = source;
    const texels = source.width * source.height;
    const stores = defines(options.hooks, 'finish') ? [FINISH] : [];
    if (options.output)
      stores.push(bufferStore(rangeOf(device, 'output', options.output, layers * reducer.bytes)));
    if (stores.length === 0) refuse('the result goes nowhere; give an output, or hooks that define finish');

    let first = true;
    for (; Math.max(source.width, source.height) > 2 ** LEVEL; first = false) {
      const size = tileLevelSize(source, LEVEL, TILING.edges);
      const bytes = size.width * size.height * layers * reducer.bytes;
      checkBindable(device, 'buffer of partial results', bytes);
      const totals = { buffer: builder.storage(bytes) };
      await addReduction(builder, reducer, {
        tiling: TILING,
        source,
        stores: [bufferStore(totals)],
        whole: { texels, first, last: false },
      });
      source = { ...size, layers, ...bufferSource(totals) };
    }
    await addReduction(builder, reducer, {
      tiling: TILING,
      source,
      stores,
      whole: { texels, first, last: true },
    });
  });
}
