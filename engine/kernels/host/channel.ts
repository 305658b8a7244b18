import { FORMATS, type Format } from '../../../core/formats.ts';
import type { Image } from '../../../core/texture.ts';

/** One channel of an image, as whole-number fields that rise with their value from 0 up. */
export interface Channel {
  field(texel: number): number;
  setField(texel: number, field: number): void;
  valueOf(field: number): number;
  /** The field nearest to a value from 0 to 1. */
  fieldOf(value: number): number;
}

/** The formats whose channels `channelOf` reads. sRGB counts for its alpha. */
export function hasPlainChannels({ encoding }: Format): boolean {
  return encoding === 'unorm' || encoding === 'srgb' || encoding === 'float';
}

function nearestEven(value: number): number {
  const up = Math.round(value);
  return up - value === 0.5 ? up - (up % 2) : up;
}

const single = new Float32Array(1);
const singleBits = new Uint32Array(single.buffer);

const FLOAT32: Pick<Channel, 'valueOf' | 'fieldOf'> = {
  valueOf(field) {
    singleBits[0] = field;
    return single[0];
  },
  fieldOf(value) {
    single[0] = value;
    return singleBits[0];
  },
};

const FLOAT16: Pick<Channel, 'valueOf' | 'fieldOf'> = {
  valueOf(field) {
    const magnitude = field & 0x7fff;
    const rebiased = (magnitude << 13) + (magnitude >= 0x7c00 ? 224 << 23 : 112 << 23);
    return (field >> 15 ? -1 : 1) * (magnitude < 0x400 ? magnitude / 0x1000000 : FLOAT32.valueOf(rebiased));
  },
  fieldOf(value) {
    const exponent = Math.max((FLOAT32.fieldOf(value) >>> 23) - 113, 0);
    return exponent * 1024 + nearestEven((value * 0x1000000) / (1 << exponent));
  },
};

export function channelOf({ format, data }: Image, channel: number): Channel {
  const { bytes, bits, offsets, encoding } = FORMATS[format];
  const view = new DataView(data.buffer, data.byteOffset, data.byteLength);
  const [width, offset] = [bits[channel], offsets[channel]];
  const largest = 2 ** width - 1;
  const unorm = {
    valueOf: (field: number) => field / largest,
    fieldOf: (value: number) => nearestEven(value * largest),
  };
  const coding = encoding === 'float' ? (width === 16 ? FLOAT16 : FLOAT32) : unorm;
  const at = (texel: number): number => texel * bytes + (offset >> 3);
  if (width === 8) {
    return {
      ...coding,
      field: (texel) => data[at(texel)],
      setField: (texel, field) => view.setUint8(at(texel), field),
    };
  }
  if (width === 16) {
    return {
      ...coding,
      field: (texel) => view.getUint16(at(texel), true),
      setField: (texel, field) => view.setUint16(at(texel), field, true),
    };
  }
  const word = (texel: number): number => texel * bytes + 4 * (offset >> 5);
  const shift = offset & 31;
  return {
    ...coding,
    field: (texel) => ((view.getUint32(word(texel), true) >>> shift) & largest) >>> 0,
    setField: (texel, field) =>
      view.setUint32(
        word(texel),
        (view.getUint32(word(texel), true) & ~(largest << shift)) | (field << shift),
        true,
      ),
  };
}
