// The texels that one part of one block should decode to.

import { FORMATS } from '../../../core/formats.ts';
import type { RdoStep } from '../../../core/steps/blocks.ts';
import type { Part } from './parts.ts';

export class Target {
  readonly area: number;
  /** Four for each texel. A texel outside the image repeats the nearest one. */
  readonly codes: Int32Array;
  readonly sums = new Int32Array(4);
  readonly mean = new Float64Array(4);
  /** 4×4, of which the upper triangle is filled. */
  readonly covariance = new Float64Array(16);
  /** Summed over the channels. It is 0 only in a flat block. */
  variance = 0;
  readonly #step: RdoStep;
  readonly #strip: Int32Array;
  readonly #channels: Part['channels'];
  readonly #blockWidth: number;
  #insideWidth = 0;
  #insideHeight = 0;
  #hasBinaryAlpha = false;

  constructor(step: RdoStep, strip: Int32Array, { channels }: Part) {
    const { blockWidth, blockHeight } = FORMATS[step.format];
    this.area = blockWidth * blockHeight;
    this.codes = new Int32Array(4 * this.area);
    [this.#step, this.#strip, this.#channels, this.#blockWidth] = [step, strip, channels, blockWidth];
  }

  load(left: number, top: number): void {
    const { width, height, format } = this.#step;
    const { blockWidth, blockHeight, codec } = FORMATS[format];
    const [first, end] = this.#channels;
    const { codes } = this;
    this.#insideWidth = Math.min(blockWidth, width - left);
    this.#insideHeight = Math.min(blockHeight, height - top);
    for (let y = 0, to = 0; y < blockHeight; y++) {
      for (let x = 0; x < blockWidth; x++, to += 4) {
        const from = 4 * (Math.min(top + y, height - 1) * width + Math.min(left + x, width - 1));
        for (let channel = first; channel < end; channel++) codes[to + channel] = this.#strip[from + channel];
      }
    }
    if (codec === 'bc1') this.#cutOut();
    this.#hasBinaryAlpha = true;
    for (let at = 3; at < codes.length; at += 4) this.#hasBinaryAlpha &&= codes[at] % 255 === 0;
    this.#takeMoments();
  }

  /** A texel of BC1 is opaque, or clear and black. */
  #cutOut(): void {
    for (let at = 0; at < this.codes.length; at += 4) {
      if (this.codes[at + 3] < (this.#step.alphaThreshold ?? 0)) this.codes.fill(0, at, at + 4);
      else this.codes[at + 3] = 255;
    }
  }

  #takeMoments(): void {
    const { codes, area, mean, covariance } = this;
    const [first, end] = this.#channels;
    this.variance = 0;
    for (let row = end - 1; row >= first; row--) {
      let sum = 0;
      for (let at = row; at < codes.length; at += 4) sum += codes[at];
      this.sums[row] = sum;
      mean[row] = sum / area;
      for (let column = row; column < end; column++) {
        let products = 0;
        for (let at = 0; at < codes.length; at += 4) products += codes[at + row] * codes[at + column];
        covariance[4 * row + column] = products / area - mean[row] * mean[column];
      }
      this.variance += covariance[5 * row];
    }
  }

  /** The squared error of the texels in the image, for the codes from `first` on. It may stop once that is over `most`. */
  errorOf(decoded: Int32Array, first = 0, most = Infinity): number {
    const { codes } = this;
    let error = 0;
    for (let y = 0; y < this.#insideHeight && error <= most; y++) {
      for (let at = 4 * y * this.#blockWidth, end = at + 4 * this.#insideWidth; at < end; at++) {
        const miss = decoded[first + at] - codes[at];
        error += miss * miss;
      }
    }
    return error;
  }

  /** Alphas that are all 0 or 255 stay so, and none changes sides in the alpha test. */
  keepsAlpha(decoded: Int32Array, first = 0): boolean {
    const threshold = this.#step.alphaThreshold ?? 0;
    for (let at = 3; at < this.codes.length; at += 4) {
      const given = this.codes[at];
      const alpha = decoded[first + at];
      if (this.#hasBinaryAlpha ? alpha !== given : alpha < threshold !== given < threshold) return false;
    }
    return true;
  }
}
