// The measuring set: 512×512 crops of the corpus, with their stored values.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readerFor } from '../../codecs/readers.ts';
import { FORMATS, type TexelFormatName } from '../../core/formats.ts';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { createImage, type Image } from '../../core/texture.ts';
import { highest, one, quantize } from '../../oracle/rounding.ts';
import { texelReader, texelWriter } from '../../oracle/texels.ts';
import { CORPUS } from '../../test/support/corpus.ts';

export const CROP_SIDE = 512;

interface Crop {
  file: string;
  origin: [x: number, y: number];
  /** The file's channels that it keeps, and that its PSNR is taken over. */
  channels: string;
  format: TexelFormatName;
}

const LEATHER = 'pbr/flighthelmet/FlightHelmet_Materials_LeatherPartsMat_';

const RGB = { channels: 'rgb', format: 'rgba8unorm' } as const;
const RGBA = { channels: 'rgba', format: 'rgba8unorm' } as const;
const RG = { channels: 'rg', format: 'rg8unorm' } as const;
const HDR = { channels: 'rgb', format: 'rgba16float' } as const;

export const CROPS = {
  photo: { file: 'jpeg/xmp_test.jpg', origin: [744, 280], ...RGB },
  bark: { file: 'pbr/bark/oak_color_1k.jpg', origin: [256, 256], ...RGB },
  leather: { file: `${LEATHER}BaseColor.png`, origin: [0, 0], ...RGB },
  orm: { file: `${LEATHER}OcclusionRoughMetal.png`, origin: [0, 0], ...RGB },
  leaf: { file: 'foliage/oak_color.png', origin: [256, 256], ...RGBA },
  decal: { file: 'pbr/khronos/ldr-rgba-base.png', origin: [512, 0], ...RGBA },
  ao: { file: 'pbr/bark/oak_ao_1k.jpg', origin: [256, 256], channels: 'r', format: 'r8unorm' },
  rough: { file: `${LEATHER}OcclusionRoughMetal.png`, origin: [0, 0], channels: 'g', format: 'r8unorm' },
  nbark: { file: 'pbr/bark/oak_normal_1k.jpg', origin: [256, 256], ...RG },
  nleather: { file: `${LEATHER}Normal.png`, origin: [0, 0], ...RG },
  venice: { file: 'hdr/venice_sunset_1k.hdr', origin: [384, 0], ...HDR },
  ilm: { file: 'exr/comp_dwaa_v2.exr', origin: [0, 0], ...HDR },
} satisfies Record<string, Crop>;

export type CropName = keyof typeof CROPS;

/** The files of these crops that the corpus lacks. */
export function missingFiles(names: CropName[]): string[] {
  return names.map((name) => CROPS[name].file).filter((file) => !existsSync(join(CORPUS, file)));
}

async function readImage(file: string): Promise<Image> {
  const bytes = readFileSync(join(CORPUS, file));
  const [reader, options] = [readerFor(bytes), { limits: DEFAULT_LIMITS }];
  const [[image]] = await reader.decode(bytes, await reader.inspect(bytes, options), options);
  return image;
}

/** Negative values become 0, and an alpha that is not kept is 1. */
export async function readCrop(name: CropName): Promise<Image> {
  const { file, origin, channels, format }: Crop = CROPS[name];
  const texels = FORMATS[format];
  const picks = channels.split('').map((channel) => 'rgba'.indexOf(channel));
  const crop = createImage({ format, width: CROP_SIDE, height: CROP_SIDE });
  const [read, write] = [texelReader(await readImage(file)), texelWriter(crop)];
  for (let y = 0; y < CROP_SIDE; y++) {
    for (let x = 0; x < CROP_SIDE; x++) {
      const texel = read(origin[0] + x, origin[1] + y);
      const kept = picks.map((pick) => Math.min(Math.max(texel[pick], 0), highest(texels, 0)));
      write(x, y, quantize(texels, kept.length === 3 ? [...kept, one(texels, 3)] : kept));
    }
  }
  return crop;
}
