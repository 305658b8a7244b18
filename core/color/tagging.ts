import { FORMATS } from '../formats.ts';
import type { TextureHeader } from '../texture.ts';
import { transferOf, type Transfer } from './curve.ts';

/** The transfer function that a KTX2 file may claim for these texels, if there is one. */
export function claimedTransfer({ format: name, space }: TextureHeader): Transfer | undefined {
  const format = FORMATS[name];
  if (format.encoding === 'srgb') return 'srgb';
  const transfer = space ? transferOf(space.curves) : 'linear';
  // KTX 2.0 keeps the sRGB transfer function from a format that has an sRGB variant, as every 8-bit one has.
  return transfer === 'srgb' && format.bits[0] === 8 ? undefined : transfer;
}
