// The decoders of ASTC and UASTC take only our own blocks, so they are tried on those. `best` uses every kind.

import { expect, test } from 'vitest';
import { viewOf } from '../../../../codecs/file-bytes.ts';
import { FORMATS } from '../../../../core/formats.ts';
import { CpuBackend } from '../../../../engine/backends/cpu/cpu-backend.ts';
import { astcDecoder } from '../../../../engine/kernels/decode/astc.ts';
import { uastcDecoder } from '../../../../engine/kernels/decode/uastc.ts';
import { blockPatternBytes } from '../../../../engine/verify/suite/block-patterns.ts';
import { blockDecoder } from '../../../../oracle/blocks/decode.ts';
import { execute, sourceOf, threads } from '../../../support/backends.ts';

const SIZE = { width: 120, height: 80 };
const cpu = new CpuBackend(threads);

test.for(['uastc-4x4-unorm', 'astc-4x4-unorm', 'astc-6x5-unorm-srgb', 'astc-12x10-unorm'] as const)(
  "our blocks of %s give the oracle's texels",
  async (name) => {
    const format = FORMATS[name];
    // Every fourth stripe is grey, which has modes of its own.
    const data = blockPatternBytes(format.texels, { ...SIZE, layers: 1 }, 'mixed', false).map(
      (code, at, all) => (at % 4 < 3 && (at >> 2) % 48 < 12 ? all[at & ~3] : code),
    );
    const input = { format: format.texels, ...SIZE, data };
    const step = { kind: 'encode', inputs: [sourceOf(input)], format: name, ...SIZE, effort: 'best' };
    const [blocks] = (await execute(cpu, [step], input)).results;

    const decode = format.codec === 'uastc' ? uastcDecoder() : astcDecoder(format);
    const byDefinition = blockDecoder(format, FORMATS[format.texels]);
    const texels = new Int32Array(format.blockWidth * format.blockHeight);
    for (let at = 0; at < blocks.data.length; at += 16) {
      decode(viewOf(blocks.data), at, texels);
      expect(new Uint8Array(texels.buffer).join()).toBe(
        byDefinition(blocks.data.subarray(at, at + 16)).join(),
      );
    }
  },
);
