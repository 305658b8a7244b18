import { checkLimit } from '../../core/limits.ts';
import type { ReadOptions } from '../codec.ts';
import { hasSignature } from '../file-bytes.ts';
import { joinTags, type Edits, type PictureTags, type PictureType } from '../pictures/picture-type.ts';
import { rangeTags, spaceTags, yCbCrConversion } from './color-tags.ts';
import { numberBytes, PHOTOMETRIC, readDirectory, TAG, type Directory } from './directory.ts';
import { EXTRA, LABEL, layoutOf, type Layout } from './layout.ts';
import { planesAsPages } from './planes.ts';

const UNSIGNED = 1;
const ALPHA_GUESSED = {
  code: 'alpha-guessed',
  message:
    'the file says that its extra channel is not alpha, but it is read as alpha; give inputAlpha=straight if it is alpha, role=data if it is data, or in mips alpha=opaque to drop it',
};

function overwritten(
  directory: Directory,
  tag: number,
  change: (value: number, index: number) => number,
): Edits['patches'] {
  const { offset = 0, size = 0 } = directory.fields.get(tag) ?? {};
  return directory
    .values(tag)
    .flatMap((value, index) =>
      change(value, index) === value
        ? []
        : { offset: offset + index * size, bytes: numberBytes(directory, change(value, index), size) },
    );
}

function alphaTags(
  directory: Directory,
  layout: Layout,
  { role = 'color', inputAlpha, alpha }: ReadOptions,
): PictureTags {
  const { extras, alphaIndex } = layout;
  const associated = extras[alphaIndex] === EXTRA.associated;
  // libvips divides associated alpha out, which loses precision and any colour under zero alpha. Only ink needs
  // that division, before it is converted.
  const divides = associated && layout.photometric === PHOTOMETRIC.cmyk;
  const patches = overwritten(directory, TAG.extraSamples, (kind, index) =>
    kind !== EXTRA.associated || (divides && index === alphaIndex) ? kind : EXTRA.unassociated,
  );
  const settled = role !== 'color' || inputAlpha !== undefined || alpha !== undefined;
  return joinTags(
    { alphaIndex, premultiplied: associated && !divides, patches },
    extras[alphaIndex] === EXTRA.unspecified && !settled && { warnings: [{ ...ALPHA_GUESSED }] },
    (alphaIndex > 0 || extras.includes(EXTRA.associated, 1)) && { revisions: ['tiff-extra-samples/1'] },
    divides && { revisions: ['tiff-cmyk-alpha/1'] },
  );
}

function sampleTags(bytes: Uint8Array, directory: Directory, layout: Layout): PictureTags {
  const { grey, tiled, planar } = layout;
  const halfFloat = layout.float && layout.bits === 16;
  // libvips converts YCbCr only where it is JPEG data of all three channels, or is subsampled.
  const yCbCr = layout.photometric === PHOTOMETRIC.yCbCr && !layout.subsampled && (planar || !layout.jpeg);
  return joinTags(
    { halfFloat },
    // sharp truncates grey halves to whole numbers. As integers, their bits come through.
    halfFloat && grey && { patches: overwritten(directory, TAG.sampleFormat, () => UNSIGNED) },
    yCbCr && { toRgb: yCbCrConversion(directory), revisions: ['tiff-ycbcr/1'] },
    planar && (tiled || grey || halfFloat || yCbCr) && { planes: planesAsPages(bytes, directory, layout) },
    planar && !tiled && (grey || halfFloat) && { revisions: ['tiff-planes/1'] },
  );
}

export const tiff: PictureType = {
  name: 'tiff',
  label: LABEL,
  // libtiff warns about harmless slips, such as a missing ExtraSamples field.
  failOn: 'error',
  // The cap refuses a large image that is stored as one strip.
  unlimited: true,
  recognises: (bytes) =>
    ['II*\0', 'MM\0*', 'II+\0', 'MM\0+'].some((signature) => hasSignature(bytes, signature)),
  readTags(bytes: Uint8Array, options: ReadOptions): PictureTags {
    const directory = readDirectory(bytes);
    const layout = layoutOf(directory);
    const [width, height] = [directory.value(TAG.width), directory.value(TAG.height)];
    // Channels that are left out are decoded too, and halves as float32.
    const texelBytes = layout.channels * (layout.float ? 4 : layout.bits / 8);
    if (layout.channels > 5)
      checkLimit(options.limits, 'maxDecodedBytes', 'inflated byte count', width * height * texelBytes);
    return joinTags(
      {
        size: { width, height },
        animated: directory.value(TAG.depth) > 1,
        // At any laxer setting, libvips passes over a damaged tile.
        failOn: layout.tiled ? 'warning' : undefined,
      },
      sampleTags(bytes, directory, layout),
      alphaTags(directory, layout, options),
      spaceTags(directory, layout, options),
      rangeTags(directory, layout, options),
    );
  },
};
