// What the decoders of blocks share.

/** Writes the texels of the block at byte `at`, in rows: the bits of each in a word, or in two if it has 64. */
export type BlockDecoder = (file: DataView, at: number, texels: Int32Array) => void;

export function rgba(red: number, green: number, blue: number, alpha: number): number {
  return red | (green << 8) | (blue << 16) | (alpha << 24);
}

/** A code of 4 to 8 bits at 8, by repeating its top bits. */
export function widened(code: number, bits: number): number {
  return (code << (8 - bits)) | (code >> (2 * bits - 8));
}

export function signExtended(code: number, bits: number): number {
  return (code << (32 - bits)) >> (32 - bits);
}

export function clamped(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

/** Replaces the alpha of each RGBA8 texel. */
export function setAlphas(texels: Int32Array, alphas: Int32Array): void {
  for (let texel = 0; texel < 16; texel++)
    texels[texel] = (texels[texel] & 0xff_ffff) | (alphas[texel] << 24);
}

/** A decoder of one channel, or of two whose blocks of 8 bytes lie side by side. */
export function channelsDecoder(decode: BlockDecoder, channels: number, bits: number): BlockDecoder {
  if (channels === 1) return decode;
  const greens = new Int32Array(16);
  const mask = (1 << bits) - 1;
  return (file, at, texels) => {
    decode(file, at, texels);
    decode(file, at + 8, greens);
    for (let texel = 0; texel < 16; texel++) texels[texel] = (texels[texel] & mask) | (greens[texel] << bits);
  };
}
