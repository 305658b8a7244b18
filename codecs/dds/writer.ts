import { FORMATS, storesAlpha } from '../../core/formats.ts';
import { recipeOptions } from '../../core/recipe-options.ts';
import type { LevelInfo } from '../../core/report.ts';
import { imageBytes, levelExtent, rowBytes, type Texture, type TextureHeader } from '../../core/texture.ts';
import type { EncodedFile, WriteOptions, Writer } from '../codec.ts';
import { RECIPE_KEY } from '../ktx2/container.ts';
import { colorCodesOf } from '../ktx2/dfd.ts';
import { DXGI_NUMBERS } from './dxgi-formats.ts';
import {
  ALPHA_MODE,
  CAPS,
  CAPS2,
  DIMENSION,
  FLAGS,
  FORMAT_FLAGS,
  MARK,
  MARKED_OPTIONS,
  MISC_CUBE,
  wordOf,
  writeHeader,
  type Header,
} from './header.ts';
import { legacyFields } from './legacy-formats.ts';

function alphaModeOf({ format, premultiplied }: TextureHeader): number {
  if (!storesAlpha(FORMATS[format])) return ALPHA_MODE.opaque;
  return premultiplied ? ALPHA_MODE.premultiplied : ALPHA_MODE.straight;
}

/** Old loaders know only the legacy header, so DX10's is for what that cannot say. */
function formatFields(texture: TextureHeader): Partial<Header> {
  const { format, layers, cube, depth, premultiplied } = texture;
  const arraySize = layers / (cube ? 6 : 1);
  return (
    (arraySize === 1 ? legacyFields(FORMATS[format], premultiplied) : undefined) ?? {
      formatFlags: FORMAT_FLAGS.fourCC,
      fourCC: wordOf('DX10'),
      dxgiFormat: DXGI_NUMBERS[format],
      dimension: depth ? DIMENSION.volume : DIMENSION.plane,
      miscFlags: cube ? MISC_CUBE : 0,
      arraySize,
      alphaMode: alphaModeOf(texture),
    }
  );
}

function markedRoleOf(options: Record<string, unknown> = {}): number {
  return MARKED_OPTIONS.findLastIndex((row) =>
    Object.entries(row).every(([name, value]) => options[name] === value),
  );
}

function headerOf(texture: TextureHeader, recipe: string | undefined): Uint8Array {
  const { width, height, depth = 0, levelCount, cube } = texture;
  const { codec, vkFormat } = FORMATS[texture.format];
  const { primaries, transfer } = colorCodesOf(texture);
  const hasLevels = levelCount > 1;
  return writeHeader({
    flags:
      FLAGS.required | FLAGS.levelCount | (codec ? FLAGS.linearSize : FLAGS.pitch) | (depth && FLAGS.depth),
    width,
    height,
    depth,
    levelCount,
    pitch: codec ? imageBytes(texture) : rowBytes(texture),
    caps: CAPS.texture | (hasLevels ? CAPS.levels : 0) | (hasLevels || cube || depth ? CAPS.complex : 0),
    caps2: cube ? CAPS2.cube | CAPS2.allFaces : depth && CAPS2.volume,
    ...formatFields(texture),
    ...MARK,
    markedFormat: vkFormat,
    markedColor: primaries | (transfer << 8) | (alphaModeOf(texture) << 16),
    markedRole: markedRoleOf(recipeOptions(recipe)),
  });
}

/** Each layer has all its levels before the next, so a level's `offset` is that of its first layer. */
export async function writeDds(texture: Texture, options?: WriteOptions): Promise<EncodedFile> {
  const { images, layers, depth } = texture;
  const head = headerOf(texture, options?.metadata[RECIPE_KEY]);
  const ordered = depth
    ? images.flat()
    : images[0].flatMap((_, layer) => images.map((level) => level[layer]));
  let offset = head.length;
  const levels = images.map((level, index): LevelInfo => {
    const byteLength = level.length * level[0].data.length;
    offset += byteLength / layers;
    return { ...levelExtent(texture, index), layers, offset: offset - byteLength / layers, byteLength };
  });
  return { pieces: [head, ...ordered.map(({ data }) => data)], levels };
}

export const writer: Writer = { blocking: false, write: writeDds };
