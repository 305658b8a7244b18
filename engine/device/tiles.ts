import { refuse } from '../../core/errors.ts';
import { TILE_EDGES, tileLevelSize, type TileEdges } from '../../core/steps/tiles.ts';
import { levelSize, type Size } from '../../core/texture.ts';
import { formatConstant } from '../kernels/shared/pass.ts';
import { rangeOf, type BufferPlace } from './buffers.ts';
import { WorkBuilder } from './work-builder.ts';
import { defines } from './hooks.ts';
import { checkOptions } from './options.ts';
import {
  bindsOneLevel,
  canStore,
  checkPlain,
  formatOf,
  levelOf,
  storing,
  type TextureLevel,
} from './textures.ts';
import {
  addReduction,
  bufferStore,
  reducerOf,
  sourceOf,
  REDUCTION_OPTIONS,
  type Store,
  type ReductionOptions,
} from './reduction.ts';
import type { Work } from './work.ts';

export interface TilesOptions extends ReductionOptions {
  /** Sides of the blocks, ascending: any of 2, 4, 8, 16, 32 and 64. */
  blocks: number[];
  /** Default: `zero-weight`. */
  edges?: TileEdges;
  /** A buffer for all sides, or a float storage texture for each. Without it, the hooks define `store`. */
  output?: BufferPlace | (GPUTexture | TextureLevel)[];
}

const SIDES = [2, 4, 8, 16, 32, 64];
const HOOK_STORE: Store = {
  code: [],
  bindings: [],
  call: 'tool_store(1u << level, block, layer, for_hook(value));',
};

function levelsOf(blocks: number[]): number[] {
  const ascending = SIDES.filter((side) => Array.isArray(blocks) && blocks.includes(side));
  if (ascending.length === 0 || ascending.join() !== blocks.join())
    refuse(`blocks cannot be ${JSON.stringify(blocks)}; list any of ${SIDES.join(', ')}, in that order`);
  return ascending.map(Math.log2);
}

function checkOutput({ texture, mipLevel }: Required<TextureLevel>, needed: Size, layers: number): void {
  checkPlain(texture);
  if (!canStore(texture) || formatOf(texture).encoding !== 'float')
    refuse(
      'an output texture needs STORAGE_BINDING usage and a 16- or 32-bit float format; use one, or a store hook',
    );
  const { width, height } = levelSize(texture, mipLevel);
  if (width < needed.width || height < needed.height || texture.depthOrArrayLayers < layers) {
    refuse(
      `an output is ${width}×${height}×${texture.depthOrArrayLayers} where its blocks take ${needed.width}×${needed.height}×${layers}; ` +
        'use a larger texture, or edges=clamp, whose sizes round down as mips do',
    );
  }
}

function textureStore(
  device: GPUDevice,
  outputs: TextureLevel[],
  levels: number[],
  source?: GPUTexture,
): Store {
  const { limits } = device;
  if (
    bindsOneLevel(device) &&
    new Set([source, ...outputs.map(({ texture }) => texture)]).size <= outputs.length
  )
    refuse(
      'in compatibility mode a dispatch binds one level of a texture; use a texture of its own for each side, or a buffer',
    );
  if (outputs.length > limits.maxStorageTexturesPerShaderStage)
    refuse(
      `this device writes ${limits.maxStorageTexturesPerShaderStage} textures at once; request preferredLimits, or use a buffer`,
    );
  if (outputs.some(({ texture }) => texture.format !== outputs[0].texture.format))
    refuse('the output textures differ in format; use one format');
  const [store, bindings] = storing(outputs);
  const code = [
    store,
    formatConstant('OUTPUT', formatOf(outputs[0].texture)),
    `const OUTPUT_OF = array(${Array.from({ length: 7 }, (_, level) => `${Math.max(levels.indexOf(level), 0)}u`).join()});`,
  ];
  // Devices round a half float either way, so it is rounded here first.
  const rounded = 'unpack_floats(OUTPUT, pack_floats(OUTPUT, bitcast<vec4u>(value[0]), vec4(TO_EVEN)))';
  return {
    code,
    bindings,
    call: `store_channels(OUTPUT_OF[level], block, layer, bitcast<vec4f>(${rounded}));`,
  };
}

/** Reduces square blocks of several sizes in one dispatch, with the values of a `tiles` job. */
export function prepareTiles(device: GPUDevice, options: TilesOptions): Promise<Work> {
  return WorkBuilder.build(device, async (builder) => {
    checkOptions(options, { ...REDUCTION_OPTIONS, blocks: undefined, edges: TILE_EDGES, output: undefined });
    const { edges = 'zero-weight', output, hooks } = options;
    const levels = levelsOf(options.blocks);
    const reducer = reducerOf(options);
    const source = sourceOf(builder, options, reducer);
    const stores = defines(hooks, 'store') ? [HOOK_STORE] : [];
    const starts = [0];
    for (let level = 1; level <= SIDES.length; level++) {
      const { width, height } = tileLevelSize(source, level, edges);
      starts.push(starts[level - 1] + (levels.includes(level) ? width * height * source.layers : 0));
    }
    const values = starts.pop()!;

    if (Array.isArray(output)) {
      if (reducer.bytes > 16)
        refuse('a texture has at most four channels; store eight in a buffer, or in a store hook');
      if (output.length !== levels.length)
        refuse(`there are ${output.length} outputs for ${levels.length} sides; give one for each`);
      const outputs = output.map(levelOf);
      for (const [at, level] of levels.entries())
        checkOutput(outputs[at], tileLevelSize(source, level, edges), source.layers);
      stores.push(textureStore(device, outputs, levels, source.texture));
    } else if (output) {
      stores.push(bufferStore(rangeOf(device, 'output', output, values * reducer.bytes)));
    }
    if (stores.length === 0) refuse('the results go nowhere; give an output, or hooks that define store');
    await addReduction(builder, reducer, { tiling: { levels, edges }, source, stores, starts });
  });
}
