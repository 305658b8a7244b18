// One dispatch of the tile kernel, from a source, a reduction and some stores. Tiles and scalars are both made of it.

import { refuse } from '../../core/errors.ts';
import { FORMATS, isFloat, isInteger } from '../../core/formats.ts';
import { CHANNEL_REDUCTIONS, checkChannelReductions, type ChannelReduction } from '../../core/steps/tiles.ts';
import { levelSize, type Size } from '../../core/texture.ts';
import { PARTS } from '../kernels/shaders.ts';
import { pack } from '../kernels/shared/pack.ts';
import { formatConstant } from '../kernels/shared/pass.ts';
import { srgbFloatTable } from '../kernels/shared/srgb-tables.ts';
import { ReductionParams } from '../kernels/structs.generated.ts';
import {
  channelPrelude,
  tilingPrelude,
  tileWorkgroups,
  type Tiling,
} from '../kernels/tiles/tiles-prelude.ts';
import { isBufferPlace, rangeOf, type BufferPlace } from './buffers.ts';
import type { Hooks } from './compile.ts';
import { bufferBinding, type Binding, type WorkBuilder } from './work-builder.ts';
import { checkHooks, defines, withHooks } from './hooks.ts';
import { checkInteger } from './options.ts';
import { checkLoadable, formatOf, levelOf, loading, type TextureLevel } from './textures.ts';

/** What tiles and scalars share. A value is four float32, or eight. */
export interface ReductionOptions {
  /** A texture, a level of one, or a buffer of values. Without it, the hooks define `load`. */
  source?: GPUTexture | TextureLevel | BufferPlace;
  /** Needed for a buffer or a `load` hook. Of a texture, it takes the top left part. Height and layers default to 1. */
  size?: [width: number, height?: number, layers?: number];
  /** One for all channels, or one for each. Default: `average`, or the hooks' `combine`. */
  reduction?: 'sum' | 'average' | 'min' | 'max' | 'minmax' | ChannelReduction[];
  /** Default: 4, or 8 for a longer list of reductions. */
  channels?: 4 | 8;
  hooks?: Hooks;
}

export const REDUCTION_OPTIONS = {
  source: undefined,
  size: undefined,
  reduction: undefined,
  channels: [4, 8],
  hooks: undefined,
};

/** WGSL with what it binds. */
export interface ShaderPart {
  code: string[];
  bindings: Binding[];
}

export interface Source extends ShaderPart, Size {
  layers: number;
  texture?: GPUTexture;
}

export interface Reducer {
  code: string[];
  /** Of one value. */
  bytes: number;
  hooks?: Hooks;
}

/** `call` is a statement, which finds `level`, `block`, `layer` and `value`. */
export interface Store extends ShaderPart {
  call: string;
}

export interface Reduction {
  tiling: Tiling;
  source: Source;
  stores: Store[];
  /** The value at which each level, from 1 on, starts in a buffer. */
  starts?: number[];
  /** Where a whole image is reduced. */
  whole?: { texels: number; first: boolean; last: boolean };
}

/** As many as workgroups can span. */
const MAX_SIDE = 65535 * 16;

function reductionsOf(
  reduction: NonNullable<ReductionOptions['reduction']>,
  channels: number,
): ChannelReduction[] {
  const names = Array.isArray(reduction)
    ? reduction
    : reduction === 'minmax'
      ? (['min', 'max'] as const)
      : [reduction];
  if (
    names.length === 0 ||
    names.length > channels ||
    !names.every((name) => CHANNEL_REDUCTIONS.includes(name))
  )
    refuse(
      `reduction cannot be ${JSON.stringify(reduction)}; use minmax, or up to ${channels} of ${CHANNEL_REDUCTIONS.join(', ')}`,
    );
  const reductions = Array.from({ length: channels }, (_, channel) =>
    Array.isArray(reduction) ? (names[channel] ?? 'min') : names[channel % names.length],
  );
  checkChannelReductions(reductions);
  return reductions;
}

export function reducerOf({ reduction, channels: given, hooks }: ReductionOptions): Reducer {
  if (hooks) checkHooks(hooks);
  const channels = given ?? (Array.isArray(reduction) && reduction.length > 4 ? 8 : 4);
  const [type, inner, outer] =
    channels === 4 ? ['vec4f', 'value[0]', 'Value(value)'] : ['Value', 'value', 'value'];
  const code = [
    `fn for_hook(value: Value) -> ${type} { return ${inner}; }`,
    `fn from_hook(value: ${type}) -> Value { return ${outer}; }`,
  ];
  if (defines(hooks, 'combine')) {
    if (reduction) refuse('there is both a reduction and a combine hook; give one of the two');
    code.push(`const VECTORS = ${channels / 4}u;`, PARTS.reductionHook);
  } else {
    const renamed = PARTS.tilesReductions
      .replace('fn accumulator_of(', 'fn entered(')
      .replace('fn normalized(', 'fn finished(');
    code.push(channelPrelude(reductionsOf(reduction ?? 'average', channels)), renamed);
  }
  return { code, bytes: 4 * channels, hooks };
}

/** What turns texels of a format into finite values. Floats of any width load as float32. */
function texelParts(format = FORMATS.rgba32float): string[] {
  const constant = formatConstant('TEXEL', isFloat(format) ? FORMATS.rgba32float : format);
  return [constant, 'const ROUNDS = vec4i(0);', PARTS.texel, PARTS.floatBits, PARTS.textureTexel];
}

export function bufferSource(range: GPUBufferBinding): ShaderPart {
  return {
    code: [...texelParts(), PARTS.reductionBufferSource],
    bindings: [bufferBinding(1, 'storage', range)],
  };
}

export function bufferStore(range: GPUBufferBinding): Store {
  const call = 'store_in_buffer(level, block, layer, value);';
  return { code: [PARTS.reductionBufferOutput], bindings: [bufferBinding(2, 'storage', range)], call };
}

function sizeOf(
  size: ReductionOptions['size'],
  most = [MAX_SIDE, MAX_SIDE, 65535],
): Size & { layers: number } {
  if (!Array.isArray(size))
    refuse('a buffer or a load hook has no size of its own; give size: [width, height]');
  const [width, height, layers] = ['width', 'height', 'number of layers'].map((name, axis) =>
    checkInteger(`the ${name}`, size[axis] ?? (axis > 0 ? 1 : undefined), 1, most[axis]),
  );
  return { width, height, layers };
}

function textureSource(
  builder: WorkBuilder,
  level: Required<TextureLevel>,
  size: ReductionOptions['size'],
): Source {
  const { texture, mipLevel } = level;
  checkLoadable(texture);
  const format = formatOf(texture);
  if (isInteger(format)) refuse(`${texture.format} holds integers; turn them into floats in a load hook`);
  const { width, height } = levelSize(texture, mipLevel);
  const whole: [number, number, number] = [width, height, texture.depthOrArrayLayers];
  const [load, view] = loading(level, format.channels === 1);
  return {
    ...sizeOf(size ?? whole, whole),
    texture,
    code: [load, ...texelParts(format), PARTS.values, PARTS.textureLoad, PARTS.reductionTextureSource],
    bindings: [view, bufferBinding(3, 'read-only-storage', { buffer: builder.words(srgbFloatTable(1)) })],
  };
}

export function sourceOf(
  builder: WorkBuilder,
  { source, size, hooks }: ReductionOptions,
  { bytes }: Reducer,
): Source {
  if (defines(hooks, 'load') === Boolean(source)) refuse('give either a source, or hooks that define load');
  if (!source) {
    const load = 'fn load(texel: vec2u, layer: u32) -> Value { return from_hook(tool_load(texel, layer)); }';
    return { ...sizeOf(size), code: [...texelParts(), load], bindings: [] };
  }
  if (isBufferPlace(source)) {
    const { width, height, layers } = sizeOf(size);
    return {
      width,
      height,
      layers,
      ...bufferSource(rangeOf(builder.device, 'source', source, width * height * layers * bytes)),
    };
  }
  if (bytes > 16) refuse('a texture has at most four channels; load eight from a buffer, or in a load hook');
  return textureSource(builder, levelOf(source), size);
}

export function addReduction(
  builder: WorkBuilder,
  reducer: Reducer,
  { tiling, source, stores, starts = [], whole }: Reduction,
): Promise<void> {
  const code = [
    tilingPrelude(tiling),
    `const WHOLE = ${whole !== undefined};`,
    `const FIRST = ${whole?.first ?? true};`,
    `const LAST = ${whole?.last ?? true};`,
    PARTS.tiles,
    PARTS.reduction,
    ...[reducer, source, ...stores].flatMap((part) => part.code),
    'fn store(level: u32, block: vec2u, layer: u32, value: Value) {',
    ...stores.map(({ call }) => `  ${call}`),
    '}',
  ].join('\n');
  const params = pack(ReductionParams, {
    sourceSize: [source.width, source.height],
    texels: whole?.texels ?? 0,
    starts: starts.map((index) => ({ index })),
  });
  const bindings = [
    bufferBinding(5, 'uniform', { buffer: builder.words(params) }),
    ...[source, ...stores].flatMap((part) => part.bindings),
  ];
  const shader = withHooks({ name: whole ? 'scalar' : 'tiles', code }, reducer.hooks);
  return builder.dispatch(shader, [bindings], [...tileWorkgroups(tiling, source), source.layers]);
}
