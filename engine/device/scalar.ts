import { refuse } from '../../core/errors.ts';
import { tileLevelSize } from '../../core/steps/tiles.ts';
import type { TileWalk } from '../kernels/tiles/tiles-prelude.ts';
import { checkBindable, rangeOf, type BufferPlace } from './buffers.ts';
import { Draft } from './draft.ts';
import { defines } from './hooks.ts';
import { checkOptions } from './options.ts';
import {
  addStage,
  bufferSource,
  bufferStore,
  reducerOf,
  sourceOf,
  WALK_OPTIONS,
  type Store,
  type WalkOptions,
} from './walk.ts';
import type { Work } from './work.ts';

export interface ScalarOptions extends WalkOptions {
  /** It gets one value for each layer. Without it, the hooks define `finish`. */
  output?: BufferPlace;
}

/** Each dispatch shrinks both sides 64 times. */
const LEVEL = 6;
const WALK: TileWalk = { levels: [LEVEL], edges: 'zero-weight', side: 8 };
const FINISH: Store = { code: [], bindings: [], call: 'tool_finish(layer, for_hook(value));' };

/** Reduces each layer to one value, counting every texel once. */
export function prepareScalar(device: GPUDevice, options: ScalarOptions): Promise<Work> {
  return Draft.work(device, async (draft) => {
    checkOptions(options, { ...WALK_OPTIONS, output: undefined });
    const reducer = reducerOf(options);
    let source = sourceOf(draft, options, reducer);
    const { layers } = source;
    const texels = source.width * source.height;
    const stores = defines(options.hooks, 'finish') ? [FINISH] : [];
    if (options.output)
      stores.push(bufferStore(rangeOf(device, 'output', options.output, layers * reducer.bytes)));
    if (stores.length === 0) refuse('the result goes nowhere; give an output, or hooks that define finish');

    let first = true;
    for (; Math.max(source.width, source.height) > 2 ** LEVEL; first = false) {
      const size = tileLevelSize(source, LEVEL, WALK.edges);
      const bytes = size.width * size.height * layers * reducer.bytes;
      checkBindable(device, 'buffer of partial results', bytes);
      const totals = { buffer: draft.storage(bytes) };
      await addStage(draft, reducer, {
        walk: WALK,
        source,
        stores: [bufferStore(totals)],
        whole: { texels, first, last: false },
      });
      source = { ...size, layers, ...bufferSource(totals) };
    }
    await addStage(draft, reducer, { walk: WALK, source, stores, whole: { texels, first, last: true } });
  });
}
