// What a caller's texture allows, and the WGSL and bindings that reach it.

import { refuse } from '../../core/errors.ts';
import { FORMATS, type Format, type FormatName } from '../../core/formats.ts';
import type { Binding } from './work-builder.ts';
import { TEXTURE_USAGE } from '../kernels/shared/webgpu-flags.ts';
import { checkInteger } from './options.ts';

export interface TextureLevel {
  texture: GPUTexture;
  mipLevel?: number;
}

const SOURCE_BINDING = 7;
const FIRST_STORAGE_BINDING = 8;

export function levelOf(given: GPUTexture | TextureLevel): Required<TextureLevel> {
  const { texture, mipLevel = 0 } = 'texture' in given ? given : { texture: given };
  return { texture, mipLevel: checkInteger('mipLevel', mipLevel, 0, texture.mipLevelCount - 1) };
}

/** Depth counts as what it loads as. */
export function formatOf({ format }: GPUTexture): Format {
  if (format.startsWith('depth')) return FORMATS.r32float;
  const known = FORMATS[format as FormatName];
  if (known && !known.codec) return known;
  return refuse(`${format} has no texels that can be read one by one; use an uncompressed colour format`);
}

export function checkPlain(texture: GPUTexture): void {
  const { dimension, sampleCount } = texture;
  if (dimension !== '2d') refuse(`the texture is ${dimension}; use a 2d texture, an array or a cube`);
  if (sampleCount > 1) refuse(`the texture has ${sampleCount} samples a texel; resolve it first`);
  formatOf(texture);
}

/** In compatibility mode a texture is bound in one way only, and a cube has no loads or stores. */
function viewDimension(texture: GPUTexture): GPUTextureViewDimension {
  return texture.textureBindingViewDimension ?? (texture.depthOrArrayLayers > 1 ? '2d-array' : '2d');
}

/** In compatibility mode, one dispatch cannot have two views of a texture. */
export function bindsOneLevel({ features }: GPUDevice): boolean {
  return !features.has('core-features-and-limits');
}

function binds(texture: GPUTexture, usage: number): boolean {
  return (texture.usage & usage) !== 0 && viewDimension(texture) !== 'cube';
}

export function canLoad(texture: GPUTexture): boolean {
  return binds(texture, TEXTURE_USAGE.TEXTURE_BINDING);
}

export function canStore(texture: GPUTexture): boolean {
  return binds(texture, TEXTURE_USAGE.STORAGE_BINDING);
}

function refuseUsage(texture: GPUTexture, action: string, binding: string, copy: string): never {
  if (viewDimension(texture) === 'cube')
    refuse(`in compatibility mode a cube can only be ${action} by copies; create it with ${copy} usage`);
  refuse(`the texture cannot be ${action}; create it with ${binding} or ${copy} usage`);
}

export function checkReadable(texture: GPUTexture): void {
  if (!canLoad(texture) && !(texture.usage & TEXTURE_USAGE.COPY_SRC))
    refuseUsage(texture, 'read', 'TEXTURE_BINDING', 'COPY_SRC');
}

export function checkLoadable(texture: GPUTexture): void {
  checkPlain(texture);
  if (viewDimension(texture) === 'cube')
    refuse("in compatibility mode a cube's texels cannot be loaded; create the source as a 2d-array");
  if (!canLoad(texture)) refuse('the source cannot be read; create it with TEXTURE_BINDING usage');
}

export function checkWritable(texture: GPUTexture): void {
  checkPlain(texture);
  if (texture.format.startsWith('depth'))
    refuse(
      `${texture.format} cannot be written by a kernel; make a Hi-Z pyramid of it in an r32float texture`,
    );
  if (!canStore(texture) && !(texture.usage & TEXTURE_USAGE.COPY_DST))
    refuseUsage(texture, 'written', 'STORAGE_BINDING', 'COPY_DST');
}

function channelType({ encoding }: Format): string {
  return { uint: 'u32', sint: 'i32' }[encoding as string] ?? 'f32';
}

function viewOf({ texture, mipLevel }: TextureLevel): GPUTextureView {
  return texture.createView({
    dimension: viewDimension(texture),
    baseMipLevel: mipLevel,
    mipLevelCount: 1,
    aspect: texture.format.startsWith('depth') ? 'depth-only' : 'all',
  });
}

/** The end of its type's name, and the arguments that name a texel. */
function addressing(texture: GPUTexture): [string, string] {
  return viewDimension(texture) === '2d' ? ['2d', 'xy'] : ['2d_array', 'xy, layer'];
}

/** Defines `load_channels`. A `grey` source gives its first channel in all four. */
export function loading(level: TextureLevel, grey: boolean): [string, Binding] {
  const format = formatOf(level.texture);
  const channel = channelType(format);
  const [shape, at] = addressing(level.texture);
  const code = [
    `@group(0) @binding(${SOURCE_BINDING}) var source_texture: texture_${shape}<${channel}>;`,
    `fn load_channels(xy: vec2u, layer: u32) -> vec4<${channel}> {`,
    `  return textureLoad(source_texture, ${at}, 0).${grey ? 'rrrr' : 'rgba'};`,
    '}',
  ];
  const sampleType = channel === 'f32' ? 'unfilterable-float' : (format.encoding as GPUTextureSampleType);
  const texture = { sampleType, viewDimension: viewDimension(level.texture) };
  return [code.join('\n'), { binding: SOURCE_BINDING, texture, resource: viewOf(level) }];
}

/** Defines `store_channels`, whose first argument is an index into `levels`. */
export function storing(levels: TextureLevel[]): [string, Binding[]] {
  const code = [
    ...levels.map(({ texture }, index) => {
      const type = `texture_storage_${addressing(texture)[0]}<${texture.format}, write>`;
      return `@group(0) @binding(${FIRST_STORAGE_BINDING + index}) var level_${index}: ${type};`;
    }),
    `alias Channel = ${channelType(formatOf(levels[0].texture))};`,
    'fn store_channels(level: u32, xy: vec2u, layer: u32, channels: vec4<Channel>) {',
    ...levels.map(
      ({ texture }, index) =>
        `  if level == ${index}u { textureStore(level_${index}, ${addressing(texture)[1]}, channels); }`,
    ),
    '}',
  ];
  const bindings = levels.map((level, index) => ({
    binding: FIRST_STORAGE_BINDING + index,
    storageTexture: { format: level.texture.format, viewDimension: viewDimension(level.texture) },
    resource: viewOf(level),
  }));
  return [code.join('\n'), bindings];
}
