import { TRANSFERS } from '../../core/color/curve.ts';
import { fusedMatrix, spaceOf, SPACES } from '../../core/color/space.ts';
import type { SourceInfo } from '../../core/source.ts';
import { createImage, type Image } from '../../core/texture.ts';
import { namePrimaries, sameChromaticities } from '../chromaticities.ts';
import type { Reader } from '../codec.ts';
import { textAt } from '../file-bytes.ts';
import { plainSource } from '../plain-source.ts';
import { brokenFile } from '../refusals.ts';
import { LABEL, readHeader, type RadianceHeader } from './header.ts';
import { scanlines } from './scanlines.ts';

/** Radiance's default, which every program takes for Rec. 709, and what some write when they know none. */
const UNTAGGED = [
  [0.64, 0.33, 0.29, 0.6, 0.15, 0.06, 1 / 3, 1 / 3],
  [0, 0, 0, 0, 0, 0, 0, 0],
];
/** Radiance's white is equal energy, X = Y = Z, and it is adapted to Rec. 709's. */
const XYZ_TO_BT709 = fusedMatrix(
  spaceOf([1, 0, 0, 1, 0, 0, 1 / 3, 1 / 3], TRANSFERS.linear),
  SPACES['srgb-linear'],
);
/** Past this many texels a byte, a file is checked to its end before its image is allocated. */
const DENSE = 4;

function describe({ width, height, xyz, exposure, correction, chromaticities }: RadianceHeader): SourceInfo {
  const tagged =
    !xyz && chromaticities && !UNTAGGED.some((usual) => sameChromaticities(usual, chromaticities));
  const info: SourceInfo = {
    ...plainSource('hdr', { format: 'rgba32float', width, height }),
    taggedTransfer: 'linear',
    ...(tagged ? namePrimaries(chromaticities) : {}),
  };
  if (xyz) {
    info.revisions = ['radiance-white/1'];
    info.warnings.push({
      code: 'xyz-converted',
      message: 'the file is CIE XYZ and was converted to linear Rec. 709',
    });
  }
  if (exposure !== 1) {
    const message = `the file has EXPOSURE ${exposure}; its stored values are used, and dividing by that gives the original radiance`;
    info.warnings.push({ code: 'exposure-ignored', message });
  }
  if (correction.some((factor) => factor !== 1)) {
    const message = `the file has COLORCORR ${correction.join(' ')}; its stored values are used, and dividing each channel by its factor gives the original radiance; give allow=exposure-ignored to keep them`;
    info.warnings.push({ code: 'exposure-ignored', message });
  }
  return info;
}

function xyzToRgb(texels: Float32Array): void {
  const [red, green, blue] = XYZ_TO_BT709;
  for (let at = 0; at < texels.length; at += 4) {
    const x = texels[at];
    const y = texels[at + 1];
    const z = texels[at + 2];
    texels[at] = red[0] * x + red[1] * y + red[2] * z;
    texels[at + 1] = green[0] * x + green[1] * y + green[2] * z;
    texels[at + 2] = blue[0] * x + blue[1] * y + blue[2] * z;
  }
}

function decodeImage(bytes: Uint8Array, info: SourceInfo): Image {
  const header = readHeader(bytes);
  const { major, minor } = header;
  if (info.width * info.height > DENSE * bytes.length) Array.from(scanlines(bytes, header));
  // As in OpenImageIO and stb_image, mantissas get no half step, so that 0 and powers of two are exact.
  const scales = Float64Array.from({ length: 256 }, (_, exponent) =>
    exponent === 0 ? 0 : 2 ** (exponent - 136),
  );
  const image = createImage(info);
  const texels = new Float32Array(image.data.buffer);
  let first = [major, minor].reduce((sum, { count, stride }) => sum + Math.max(0, -stride) * (count - 1), 0);
  for (const line of scanlines(bytes, header)) {
    for (let from = 0, to = 4 * first; from < line.length; from += 4, to += 4 * minor.stride) {
      const scale = scales[line[from + 3]];
      texels[to] = line[from] * scale;
      texels[to + 1] = line[from + 1] * scale;
      texels[to + 2] = line[from + 2] * scale;
      texels[to + 3] = 1;
    }
    first += major.stride;
  }
  if (header.xyz) xyzToRgb(texels);
  return image;
}

export const radianceReader: Reader = {
  blocking: true,
  // The name after `#?` is that of the program that wrote the file.
  recognises: (bytes) => /^#\?[A-Za-z]/.test(textAt(bytes, 0, 3)),
  async inspect(bytes: Uint8Array): Promise<SourceInfo> {
    const header = readHeader(bytes);
    if (bytes.length - header.dataOffset < 4 * header.major.count) {
      throw brokenFile(LABEL, `${bytes.length} bytes cannot hold ${header.width}x${header.height} texels`);
    }
    return describe(header);
  },
  decode: async (bytes, info) => [[decodeImage(bytes, info)]],
};
