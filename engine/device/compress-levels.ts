// A texture's levels as blocks. Each band of rows is gathered into a buffer, goes through the service's passes as an image
// of its own, and is then padded for a copy. All bands use the same working buffers.

import { TexkilnError } from '../../core/errors.ts';
import { FORMATS } from '../../core/formats.ts';
import type { EncodeStep } from '../../core/steps/blocks.ts';
import { stepsFor } from '../../core/steps/step.ts';
import { imageBytes, levelSize, rowBytes, type Shape, type Size } from '../../core/texture.ts';
import { lower, NO_FUSION } from '../kernels/lower.ts';
import { pack } from '../kernels/shared/pack.ts';
import { alignUp, formatConstant, type Rows, type WgslPart } from '../kernels/shared/pass.ts';
import { BandParams, PadParams, RowsParams } from '../kernels/structs.generated.ts';
import { addBufferPass, destinationFor } from './buffer-pass.ts';
import { shaderOf } from './compile.ts';
import { pitchOf } from './texture-passes.ts';
import { canLoad, formatOf, loading, type TextureLevel } from './textures.ts';
import { bindingBytes, bufferBinding, type Binding, type WorkBuilder } from './work-builder.ts';

/** What `copyBufferToTexture` needs to put all the layers of a level into a compressed texture. */
export interface CompressedLevel {
  /** Of the source. */
  mipLevel: number;
  /** A row of blocks starts at a multiple of 256 bytes. */
  blocks: Required<GPUTexelCopyBufferInfo>;
  /** Rounded up to whole blocks. */
  size: [width: number, height: number, layers: number];
}

/** What all the bands share. */
interface Context {
  builder: WorkBuilder;
  stepFor: (size: Size) => EncodeStep;
  bandRows: number;
  /** Padded rows of a texture that cannot be bound. */
  copiedIn?: GPUBuffer;
  gathered: GPUBuffer;
  /** One for each pass. */
  destinations: GPUBuffer[];
}

/** Enough blocks to fill a large GPU. */
const BAND_BYTES = 16 << 20;

function uniform({ builder }: Context, binding: number, words: Uint32Array): Binding {
  return bufferBinding(binding, 'uniform', { buffer: builder.words(words) });
}

async function gather(context: Context, level: TextureLevel, layer: number, rows: Rows): Promise<void> {
  const { builder, copiedIn, gathered } = context;
  const format = formatOf(level.texture);
  const shape: Shape = { format: format.name, ...levelSize(level.texture, level.mipLevel!) };
  const size = [shape.width, rows.count];
  const pitch = pitchOf(shape);
  if (copiedIn) {
    const from = { ...level, origin: [0, rows.first, layer] };
    builder.copy((encoder) =>
      encoder.copyTextureToBuffer(from, { buffer: copiedIn, bytesPerRow: pitch }, size),
    );
  }
  const [load, source] = copiedIn
    ? ['', bufferBinding(1, 'read-only-storage', { buffer: copiedIn })]
    : loading(level, false);
  const reading: WgslPart = copiedIn ? 'textureCopiedIn' : 'textureLoad';
  const shader = shaderOf({
    name: 'gather',
    prelude: [load, formatConstant('TEXEL', format), 'const ROUNDS = vec4i(0);'].join('\n'),
    wgsl: ['texel', 'floatBits', 'textureRows', 'textureBand', 'textureTexel', reading, 'textureCopiedOut'],
  });
  const levels = [{ firstRow: 0, offset: 0, pitch: rowBytes(shape) }];
  const bindings = [
    source,
    bufferBinding(2, 'storage', { buffer: gathered }),
    uniform(context, 5, pack(RowsParams, { size })),
    uniform(context, 6, pack(BandParams, { layer, firstRow: rows.first, pitch, levels })),
  ];
  await builder.dispatch(
    shader,
    [bindings],
    size.map((length) => Math.ceil(length / 8)),
  );
}

/** From the gathered texels to padded rows of blocks at `offset`. */
async function encode(context: Context, step: EncodeStep, buffer: GPUBuffer, offset: number): Promise<void> {
  const { builder, gathered, destinations } = context;
  let result: GPUBufferBinding = { buffer: gathered };
  for (const [at, pass] of lower([step], NO_FUSION).entries())
    result = await addBufferPass(builder, pass, result, destinations[at]);
  const [rowWords, rows] = [rowBytes(step) / 4, Math.ceil(step.height / FORMATS[step.format].blockHeight)];
  const bindings = [
    bufferBinding(1, 'read-only-storage', result),
    bufferBinding(2, 'storage', { buffer, offset, size: rows * pitchOf(step) }),
    uniform(context, 5, pack(PadParams, { rowWords, pitchWords: pitchOf(step) / 4 })),
  ];
  await builder.dispatch(
    shaderOf({ name: 'pad', wgsl: ['padRows'] }),
    [bindings],
    [Math.ceil(rowWords / 128), rows],
  );
}

function checkFits({ limits }: GPUDevice, mipLevel: number, bytes: number): void {
  if (bytes <= limits.maxBufferSize) return;
  throw new TexkilnError(
    'over-limit',
    `the blocks of level ${mipLevel} take ${bytes} bytes, and this device's buffers hold at most ${limits.maxBufferSize}; request a larger maxBufferSize`,
  );
}

async function addLevel(context: Context, level: Required<TextureLevel>): Promise<CompressedLevel> {
  const { builder, stepFor, bandRows } = context;
  const { texture, mipLevel } = level;
  const { width, height } = levelSize(texture, mipLevel);
  const layers = texture.depthOrArrayLayers;
  const whole = stepFor({ width, height });
  const { blockWidth, blockHeight } = FORMATS[whole.format];
  const [bytesPerRow, rowsPerImage] = [pitchOf(whole), Math.ceil(height / blockHeight)];
  checkFits(builder.device, mipLevel, bytesPerRow * rowsPerImage * layers);
  const buffer = builder.storage(bytesPerRow * rowsPerImage * layers);
  for (let layer = 0; layer < layers; layer++) {
    for (let first = 0; first < height; first += bandRows) {
      const count = Math.min(bandRows, height - first);
      await gather(context, level, layer, { first, count });
      const offset = bytesPerRow * (layer * rowsPerImage + first / blockHeight);
      await encode(context, stepFor({ width, height: count }), buffer, offset);
    }
  }
  const blocks = { buffer, offset: 0, bytesPerRow, rowsPerImage };
  return { mipLevel, blocks, size: [alignUp(width, blockWidth), alignUp(height, blockHeight), layers] };
}

/** `levels` are of one texture, the largest first. `stepFor` says how to encode an image of its texels. */
export async function addCompression(
  builder: WorkBuilder,
  levels: Required<TextureLevel>[],
  stepFor: Context['stepFor'],
): Promise<CompressedLevel[]> {
  const [{ texture, mipLevel }] = levels;
  const { width, height } = levelSize(texture, mipLevel);
  const whole = stepFor({ width, height });
  const widestRow = Math.max(...stepsFor([whole]).map(pitchOf));
  const { blockHeight } = FORMATS[whole.format];
  // Half a binding leaves room for what a pass counts.
  const bandBytes = Math.min(bindingBytes(builder.device) / 2, BAND_BYTES);
  const bandRows = blockHeight * Math.max(1, Math.floor(bandBytes / widestRow / blockHeight));

  const largest = stepFor({ width, height: Math.min(height, bandRows) });
  const [texels] = stepsFor([largest]);
  const context = {
    builder,
    stepFor,
    bandRows,
    copiedIn: canLoad(texture) ? undefined : builder.storage(pitchOf(texels) * texels.height),
    gathered: builder.storage(imageBytes(texels)),
    destinations: lower([largest], NO_FUSION).map((pass) => destinationFor(builder, pass)),
  };
  const compressed = [];
  for (const level of levels) compressed.push(await addLevel(context, level));
  return compressed;
}
