// The pass of an `encode` step.

import {
  FORMATS,
  highestCode,
  isFloat,
  isSigned,
  reinterpreted,
  type EncodedCodec,
  type Format,
} from '../../../core/formats.ts';
import type { EncodeStep } from '../../../core/steps/blocks.ts';
import type { Counts } from '../../../core/steps/counts.ts';
import { formatConstant, formatFields, GENERAL_PARTS, stepPass, type Pass } from '../shared/pass.ts';
import * as shared from '../structs.generated.ts';
import { astcEncoder } from './astc/astc.ts';
import { bc1Encoder, bc3Encoder } from './bc1/bc1.ts';
import { bc4Encoder } from './bc4/bc4.ts';
import { bc6hEncoder } from './bc6h/bc6h.ts';
import { bc7Encoder } from './bc7/bc7.ts';
import type { Encoder } from './encoder.ts';
import { etc2Encoder } from './etc2/etc2.ts';
import { uastcEncoder } from './uastc/uastc.ts';

const ENCODERS: Record<EncodedCodec, (step: EncodeStep) => Encoder> = {
  astc: astcEncoder,
  bc1: bc1Encoder,
  bc3: bc3Encoder,
  bc4: bc4Encoder,
  bc5: bc4Encoder,
  bc6h: bc6hEncoder,
  bc7: bc7Encoder,
  eac: etc2Encoder,
  etc2: etc2Encoder,
  uastc: uastcEncoder,
};

/** A workgroup takes 8×8 blocks. */
const WORKGROUP_SIDE = 8;

function codeRange(source: Format, { name }: Format): { least: number; most: number } {
  const most = isFloat(source) ? shared.LARGEST_HALF : highestCode(source);
  return { least: isSigned(source) && name !== 'bc6h-rgb-ufloat' ? -most : 0, most };
}

function countsOf(
  { alphaThreshold, normalChannels }: EncodeStep,
  { buffer, byteOffset }: Uint8Array,
): Counts {
  const counts = Array.from(new BigUint64Array(buffer, byteOffset, shared.COUNT_MAX_ANGLE + 1), Number);
  const degrees = (which: number): number => counts[which] / shared.UNITS_A_DEGREE;
  return {
    nan: counts[shared.COUNT_NAN],
    infinite: counts[shared.COUNT_INFINITE],
    clamped: counts[shared.COUNT_CLAMPED],
    maxRelativeError: 0,
    translucent: counts[shared.COUNT_TRANSLUCENT],
    squaredErrors: [0, 1, 2, 3].map(
      (channel) =>
        counts[shared.COUNT_ERRORS_LOW + channel] + 2 ** 16 * counts[shared.COUNT_ERRORS_HIGH + channel],
    ),
    ...(alphaThreshold !== undefined && { covered: counts[shared.COUNT_COVERED] }),
    ...(normalChannels && {
      angles: { sum: degrees(shared.COUNT_ANGLES), max: degrees(shared.COUNT_MAX_ANGLE) },
    }),
  };
}

export function encodePass(step: EncodeStep): Pass {
  const { width, alphaThreshold = 0, normalChannels = [] } = step;
  const [stored, format] = [FORMATS[step.inputs[0].format], FORMATS[step.format]];
  // Codes are encoded as they are, so sRGB needs no shader of its own.
  const source = stored.encoding === 'srgb' ? reinterpreted(stored, 'unorm')! : stored;
  const { name, wgsl, cost, table, params } = ENCODERS[format.codec as EncodedCodec](step);
  const { blockWidth, blockHeight, bytes } = format;
  const prelude = `${formatConstant('SOURCE', source)}
    const BLOCK_SIZE = vec2u(${blockWidth}, ${blockHeight}); const BLOCK_WORDS = ${bytes / 4}u;`;
  const pass = stepPass(step, {
    kernel: { name, wgsl: [...GENERAL_PARTS, 'block', ...wgsl], prelude },
    cost,
    table,
    band: (rows, destOffset) => ({
      sourceRows: [rows],
      workgroups: [
        Math.ceil(width / blockWidth / WORKGROUP_SIDE),
        Math.ceil(rows.count / blockHeight / WORKGROUP_SIDE),
      ],
      params: params({
        source: formatFields(source),
        normalChannels,
        blockSize: [blockWidth, blockHeight],
        normalComponents: normalChannels.length,
        width,
        height: rows.count,
        destOffset,
        alphaThreshold,
        ...codeRange(source, format),
      }),
    }),
  });
  return { ...pass, rowAlignment: blockHeight, readCounts: (counts) => countsOf(step, counts) };
}
