// What an encoder is given. Apart from stored-as.ts, which would bring the service's schemas into a browser's bundle.

import { FORMATS, plainFormat, type Format } from '../../../core/formats.ts';

/** The texels to encode. BC4 and BC5 interpolate more finely than 8 bits, so a deep source gives them 16. */
export function texelsFor(format: Format, deep: boolean): Format {
  const { codec, encoding, channels, texels } = format;
  return deep && (codec === 'bc4' || codec === 'bc5') ? plainFormat(encoding, 16, channels) : FORMATS[texels];
}

/** The least alpha code that passes an alpha test, unless all do. */
export function alphaThresholdFor(cutoff: number): number | undefined {
  const codes = Array.from({ length: 256 }, (_, code) => code);
  return cutoff > 0 ? codes.find((code) => code / 255 >= cutoff) : undefined;
}
