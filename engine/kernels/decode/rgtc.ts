// BC4 and BC5, and the alpha of BC3. Each value is the 8-bit code nearest to the exact one.

import { isSigned, type Format } from '../../../core/formats.ts';
import { channelsDecoder, type BlockDecoder } from './block.ts';

export function rampDecoder(signed: boolean): BlockDecoder {
  const ramp = new Int32Array(8);
  const [least, most] = signed ? [-127, 127] : [0, 255];
  return (file, at, texels) => {
    const first = signed ? file.getInt8(at) : file.getUint8(at);
    const second = signed ? file.getInt8(at + 1) : file.getUint8(at + 1);
    const steps = first > second ? 7 : 5;
    ramp[0] = Math.max(first, least);
    ramp[1] = Math.max(second, least);
    ramp[6] = least;
    ramp[7] = most;
    for (let step = 1; step < steps; step++)
      ramp[step + 1] = Math.round((ramp[0] * (steps - step) + ramp[1] * step) / steps);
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
