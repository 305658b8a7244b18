// How a TIFF's samples are stored, and which ways of storing them are not read.

import type { TexkilnError } from '../../core/errors.ts';
import { brokenFile, unsupportedFile } from '../refusals.ts';
import { PHOTOMETRIC, TAG, type Directory } from './directory.ts';

export const LABEL = 'TIFF';
export const EXTRA = { unspecified: 0, associated: 1, unassociated: 2 };
const SAMPLE_FORMATS: Partial<Record<number, string>> = {
  1: 'unsigned',
  2: 'signed',
  3: 'float',
  4: 'unsigned',
};
const READABLE_SAMPLES = /^((1|2|4|8|16)-bit unsigned|(16|32)-bit float)$/;
const JPEG_COMPRESSIONS = [6, 7];
const FLOAT_PREDICTOR = 3;
const SEPARATE = 2;
const CMYK_INKS = 1;

export interface Layout {
  photometric: number;
  bits: number;
  float: boolean;
  channels: number;
  colorChannels: number;
  /** What each channel after the colour is, as far as the file says. */
  extras: number[];
  /** Which of those is read as alpha: the first that is called alpha, or else the first. */
  alphaIndex: number;
  grey: boolean;
  tiled: boolean;
  /** Each channel is stored apart. */
  planar: boolean;
  jpeg: boolean;
  subsampled: boolean;
}

function colorChannelsOf(photometric: number): number {
  if (photometric === PHOTOMETRIC.cmyk) return 4;
  return photometric === PHOTOMETRIC.rgb || photometric === PHOTOMETRIC.yCbCr ? 3 : 1;
}

function unsupported(
  what: string,
  remedy = 'save it as grey or RGB with 8- or 16-bit unsigned or 16- or 32-bit float samples',
): TexkilnError {
  return unsupportedFile(LABEL, `has ${what}`, remedy);
}

function checkSamples({ value, values }: Directory, { bits, channels, photometric }: Layout): void {
  const samples = `${bits}-bit ${SAMPLE_FORMATS[value(TAG.sampleFormat)] ?? 'complex'}`;
  if (
    values(TAG.bits)
      .slice(0, channels)
      .some((other) => other !== bits)
  )
    throw unsupported('channels of different depths');
  if (!READABLE_SAMPLES.test(samples)) throw unsupported(`${samples} samples`);
  if (!Object.values(PHOTOMETRIC).includes(photometric))
    throw unsupported(`Lab, LogLuv, mask or camera raw colour (photometric interpretation ${photometric})`);
  if (bits < 8 && channels > 1 && photometric !== PHOTOMETRIC.palette)
    throw unsupported(`${bits}-bit samples in several channels`);
}

function checkColor({ value }: Directory, layout: Layout): void {
  const { photometric, bits, float, channels } = layout;
  if (photometric === PHOTOMETRIC.cmyk) {
    if (channels < 4 || value(TAG.inkSet) !== CMYK_INKS) throw unsupported('inks other than CMYK');
    if (float) throw unsupported('float CMYK');
    if (bits > 8 && channels > 4) throw unsupported('16-bit CMYK with alpha');
  }
  if (photometric === PHOTOMETRIC.yCbCr && bits !== 8) throw unsupported(`${bits}-bit YCbCr`);
  if (layout.grey && channels > 2)
    throw unsupported('grey with several extra channels', 'save it as RGB, or with one extra channel');
  if (photometric === PHOTOMETRIC.whiteIsZero && (float || layout.extras[0] === EXTRA.associated))
    throw unsupported(
      float ? 'inverted float grey' : 'inverted grey with associated alpha',
      'save it with black as zero',
    );
}

function checkStorage({ value }: Directory, layout: Layout): void {
  const { photometric, planar } = layout;
  const interleave = 'save it with interleaved channels';
  if (planar && layout.subsampled) throw unsupported('subsampled YCbCr in separate planes', interleave);
  if (planar && photometric === PHOTOMETRIC.palette)
    throw unsupported('a palette and alpha in separate planes', interleave);
  if (planar && layout.tiled && photometric === PHOTOMETRIC.cmyk)
    throw unsupported('tiled CMYK in separate planes', interleave);
  if (
    (layout.grey || planar) &&
    layout.float &&
    layout.bits === 16 &&
    value(TAG.predictor) === FLOAT_PREDICTOR
  )
    throw unsupported(
      `16-bit float ${layout.grey ? 'grey' : 'planes'} with a predictor`,
      'save it with no predictor, or as 32-bit float',
    );
}

/** Refuses what libvips would misread. */
export function layoutOf(directory: Directory): Layout {
  const { fields, value, values } = directory;
  if (!fields.has(TAG.width)) throw brokenFile(LABEL, 'it gives no width');
  if (fields.has(TAG.subfileType) && value(TAG.subfileType) & 1 && fields.has(TAG.subdirectories))
    throw unsupported(
      'a preview in place of its picture, as camera raw files do',
      'develop it, and save it as RGB',
    );
  const [photometric, channels] = [value(TAG.photometric), value(TAG.channels)];
  const colorChannels = colorChannelsOf(photometric);
  const extras = values(TAG.extraSamples).slice(0, Math.max(channels - colorChannels, 0));
  const [across = 2, down = 2] = values(TAG.subsampling);
  const layout = {
    photometric,
    bits: value(TAG.bits),
    float: SAMPLE_FORMATS[value(TAG.sampleFormat)] === 'float',
    channels,
    colorChannels,
    extras,
    alphaIndex: Math.max(
      extras.findIndex((kind) => kind !== EXTRA.unspecified),
      0,
    ),
    grey: photometric <= PHOTOMETRIC.blackIsZero,
    tiled: fields.has(TAG.tileWidth),
    planar: channels > 1 && value(TAG.planarConfiguration) === SEPARATE,
    jpeg: JPEG_COMPRESSIONS.includes(value(TAG.compression)),
    subsampled: photometric === PHOTOMETRIC.yCbCr && across * down > 1,
  };
  checkSamples(directory, layout);
  checkColor(directory, layout);
  checkStorage(directory, layout);
  return layout;
}
