// BC4 and BC5, and the alpha of BC3. Each value is the code nearest to the exact one.

import { isSigned, type Format } from '../../../core/formats.ts';
import { channelsDecoder, type BlockDecoder } from './block.ts';

/** `one` is the code that means 1, where codes have more than 8 bits. */
export function rampDecoder(signed: boolean, one = signed ? 127 : 255): BlockDecoder {
  const ramp = new Int32Array(8);
  const [least, most] = signed ? [-127, 127] : [0, 255];
  return (file, at, texels) => {
    const first = signed ? file.getInt8(at) : file.getUint8(at);
    const second = signed ? file.getInt8(at + 1) : file.getUint8(at + 1);
    const steps = first > second ? 7 : 5;
    const from = Math.max(first, least) * one;
    const to = Math.max(second, least) * one;
    ramp[0] = Math.round(from / most);
    ramp[1] = Math.round(to / most);
    ramp[6] = signed ? -one : 0;
    ramp[7] = one;
    for (let step = 1; step < steps; step++)
      ramp[step + 1] = Math.round((from * (steps - step) + to * step) / (steps * most));
    const upper = file.getUint32(at + 1, true) >>> 8;
    const lower = file.getUint32(at + 4, true) >>> 8;
    for (let texel = 0; texel < 8; texel++) {
      texels[texel] = ramp[(upper >> (3 * texel)) & 7];
      texels[texel + 8] = ramp[(lower >> (3 * texel)) & 7];
    }
  };
}

export function rgtcDecoder(format: Format): BlockDecoder {
  return channelsDecoder(rampDecoder(isSigned(format)), format.channels, 8);
}
