// From texels to the blocks of a compressed format, and back.

import type { Shape } from '../texture.ts';
import type { Step } from './step.ts';

/** How far an encoder searches. */
export const EFFORTS = ['fast', 'normal', 'best'] as const;

export type Effort = (typeof EFFORTS)[number];

/** The default `quality` of ETC1S. */
export const ETC1S_QUALITY = 50;

/**
 * The input in the step's format, a block format. It counts what that loses. The input has the format's own texels, or
 * for BC4 and BC5 their 16-bit kind, and the blocks are judged as decoded to the input's format.
 *
 * - BC1 is opaque unless `alphaThreshold` is given. Then a texel below it is clear, and its colour does not count.
 * - In BC3, BC7, ETC2 with alpha, ASTC and UASTC, a block whose alphas are all 0 or 255 keeps them.
 * - An ASTC block of over 64 texels has fewer weights than texels, so it keeps neither those alphas nor their sides.
 * - ETC1S keeps only the alphas of a block that is wholly clear or wholly opaque, and texels may cross its threshold.
 * - BC6H has no alpha, NaN or Inf. It takes NaN as 0, Inf as the largest half, and a negative value as 0 if it is unsigned.
 *   Its codes are the halves' bits as sign and magnitude.
 */
export interface EncodeStep extends Shape {
  kind: 'encode';
  inputs: [Step];
  effort: Effort;
  /** The least alpha code, from 1 to 255, that passes the alpha test. No texel changes sides. */
  alphaThreshold?: number;
  /** Of a normal map: the channels that hold x, y and, unless it is derived from those, z. */
  normalChannels?: number[];
}

export const RDO_CODECS = ['bc1', 'bc3', 'bc4', 'bc5', 'bc6h', 'bc7', 'astc', 'uastc'] as const;

export type RdoCodec = (typeof RDO_CODECS)[number];

/**
 * Rate-distortion optimization: the blocks of an `encode` step, changed to repeat the bytes of earlier blocks, so that a
 * compressor shrinks them more. It keeps that step's promises, leaves flat blocks alone, and counts what is lost in all.
 */
export interface RdoStep extends Omit<EncodeStep, 'kind' | 'inputs'> {
  kind: 'rdo';
  inputs: [texels: Step, blocks: EncodeStep];
  /** The most that a block's squared error may grow for each bit that it saves, in the codes of the texels. */
  lambda: number;
}

/** What makes the blocks of a level. */
export type BlockStep = EncodeStep | RdoStep;

export function makesBlocks(step: Step): step is BlockStep {
  return step.kind === 'encode' || step.kind === 'rdo';
}

/** The texels that blocks stand for. */
export interface DecodeStep extends Shape {
  kind: 'decode';
  inputs: [Step];
}

declare module './step.ts' {
  interface StepKinds {
    encode: EncodeStep;
  }
}
